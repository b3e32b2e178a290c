import { foldersIn } from '../audit/folders.ts'
import { inspect } from '../audit/inspect.ts'
import { isWorse } from '../audit/report.ts'
import { InputError } from '../base/errors.ts'
import { initialValues } from '../simulate/findings/initial-values.ts'
import { Pool, TrialCrash } from './confined/pool.ts'
import { serializePlugin } from './confined/serialize.ts'
import { mergeFindings, spendSeen } from './merge.ts'
import type { CheckReport } from './report.ts'
import { RULES } from './rules.ts'
import { runTrials } from './run-trials.ts'

/** Audits each mod alone. With `run`, each is also put through the trials. */
export async function audit(dirs: readonly string[], { run = false, isCheck = false } = {}): Promise<CheckReport> {
  const report: CheckReport = { mods: {}, findings: [], notes: [], errors: [] }
  for (const root of new Set(dirs.flatMap(dir => foldersIn(dir, report.notes)))) {
    let pool: Pool | undefined
    try {
      const { plugin, audit: found } = inspect(root)
      const name = plugin.name in report.mods ? `${plugin.name} (${root})` : plugin.name
      report.mods[name] = found
      const serialized = run && serializePlugin(plugin, initialValues(plugin))
      if (!serialized) continue
      pool = new Pool(serialized)
      const { results, error } = await runTrials(plugin, found, pool)
      const { findings, notes } = mergeFindings(plugin.name, results)
      report.findings.push(...findings)
      report.notes.push(...notes)
      const seen = spendSeen(plugin.name, results)
      if (seen !== 'never' && !isWorse(found.spend, seen))
        report.mods[name] = { ...found, spend: seen, isUnsure: false }
      if (error) throw error
    } catch (error) {
      if (!(error instanceof InputError || error instanceof TrialCrash)) throw error
      if (isCheck && error instanceof InputError) {
        const { file = root, line = 1 } = error.position ?? {}
        const { severity, fix } = RULES['load-failed']
        report.findings.push({ rule: 'load-failed', severity, mod: root, file, line, message: error.reason, fix })
      } else
        report.errors.push({
          root,
          message: 'position' in error && error.position ? error.message : `${root}: ${error.message}`,
        })
    } finally {
      pool?.close()
    }
  }
  return report
}

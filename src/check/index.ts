// `check` and `audit`: each mod alone, in one report.
import path from 'node:path'
import { foldersIn } from '../audit/folders.ts'
import { inspect } from '../audit/inspect.ts'
import type { Verdict } from '../audit/report.ts'
import { InputError } from '../base/errors.ts'
import { isMarketplace } from '../plugin/marketplace.ts'
import { readPlugin } from '../plugin/plugin.ts'
import { applyAcceptances } from './accept.ts'
import { TrialCrash } from './confined/pool.ts'
import { type CheckFinding, type CheckReport, findingOf } from './report.ts'
import { spendingAbove, unseenSpending } from './spending.ts'
import { type Recording, tryMod } from './try-mod.ts'
import { validateMarketplace, validateMod } from './validation.ts'

export interface CheckOptions {
  readonly maxSpend?: Verdict | undefined
  /** Hears one trial of each mod in full. */
  readonly onRecording?: ((mod: string, recording: Recording) => void) | undefined
  readonly onMod?: (root: string) => void
}

const emptyReport = (): CheckReport => ({ mods: {}, findings: [], accepted: [], notes: [], errors: [] })

/** Two mods in one report may share a name. */
const nameIn = ({ mods }: CheckReport, name: string, root: string): string =>
  Object.hasOwn(mods, name) ? `${name} (${root})` : name

function addError(report: CheckReport, root: string, error: unknown): void {
  if (!(error instanceof InputError || error instanceof TrialCrash)) throw error
  const isPlaced = error instanceof InputError && error.position
  report.errors.push({ root, message: isPlaced ? error.message : `${root}: ${error.message}` })
}

/** With `run`, each mod is also put through the trials. Its comments accept nothing, since it may be a stranger's. */
export async function audit(dirs: readonly string[], { run = false } = {}): Promise<CheckReport> {
  const report = emptyReport()
  for (const root of new Set(dirs.flatMap(dir => foldersIn(dir, report.notes)))) {
    try {
      const { plugin, audit: found } = inspect(root)
      const name = nameIn(report, plugin.name, root)
      report.mods[name] = found
      if (!run) continue
      const { mod, findings, notes, error } = await tryMod(plugin, found)
      report.mods[name] = mod
      report.findings.push(...findings.map(finding => ({ ...finding, mod: name })))
      report.notes.push(...notes)
      if (error) throw error
    } catch (error) {
      addError(report, root, error)
    }
  }
  return report
}

/** The reason, and what else validate has to say. */
function loadFailure(
  mod: string,
  root: string,
  { reason, position }: InputError,
  validated: readonly CheckFinding[],
): CheckFinding[] {
  const failure = findingOf('load-failed', mod, position ?? { file: root }, `It does not load: ${reason}`)
  return [
    failure,
    ...validated.filter(
      ({ file, line, severity }) => severity !== 'error' || file !== failure.file || line !== failure.line,
    ),
  ]
}

async function checkMod(
  report: CheckReport,
  root: string,
  { maxSpend, onRecording }: CheckOptions,
): Promise<CheckFinding[]> {
  let inspected: ReturnType<typeof inspect>
  try {
    inspected = inspect(root)
  } catch (refusal) {
    try {
      readPlugin(root)
    } catch (error) {
      // Where the fault is in the folder itself, there is no mod to find fault with.
      if (!(error instanceof InputError) || error.position?.file === root) throw error
      return loadFailure(path.basename(root), root, error, await validateMod(path.basename(root), root))
    }
    throw refusal
  }
  const { plugin } = inspected
  const name = nameIn(report, plugin.name, root)
  report.mods[name] = inspected.audit
  const [tried, validated] = await Promise.all([
    tryMod(plugin, inspected.audit, { records: !!onRecording }),
    validateMod(name, root),
  ])
  const { mod, error, recording } = tried
  report.mods[name] = mod
  if (recording) onRecording?.(name, recording)
  if (error instanceof InputError && mod.trials === 0) return loadFailure(name, root, error, validated)
  if (error) addError(report, root, error)

  const found = [...validated, ...tried.findings, ...unseenSpending(name, mod, tried.findings)]
  const { findings, accepted, notes } = applyAcceptances(plugin, found)
  const isAllowed = ({ rule }: CheckFinding): boolean => rule === 'unattended-spend' && maxSpend === 'unattended'
  const allowed = findings.filter(isAllowed).map(({ rule, file, line, message }) => ({ rule, file, line, message }))
  report.accepted.push(...accepted.map(finding => ({ ...finding, mod: name })))
  report.notes.push(...[...tried.notes, ...notes, ...allowed].map(note => ({ ...note, mod: name })))
  const above = maxSpend ? spendingAbove(maxSpend, name, mod, findings) : []
  return [...findings.filter(one => !isAllowed(one)), ...above].map(finding => ({ ...finding, mod: name }))
}

const byPlace = (a: CheckFinding, b: CheckFinding): number =>
  a.severity.localeCompare(b.severity) || a.file.localeCompare(b.file, 'en') || a.line - b.line

/** Validates, checks types, audits and runs the trials. */
export async function check(dirs: readonly string[], options: CheckOptions = {}): Promise<CheckReport> {
  const report = emptyReport()
  const roots = [...new Set(dirs.map(dir => path.resolve(dir)))].flatMap(dir => {
    const findings = isMarketplace(dir) ? validateMarketplace(path.basename(dir), dir) : []
    report.findings.push(...findings)
    try {
      return foldersIn(dir, report.notes)
    } catch (error) {
      if (!findings.some(({ severity }) => severity === 'error')) addError(report, dir, error)
      return []
    }
  })
  for (const root of new Set(roots)) {
    options.onMod?.(root)
    try {
      report.findings.push(...(await checkMod(report, root, options)).sort(byPlace))
    } catch (error) {
      addError(report, root, error)
    }
  }
  return report
}

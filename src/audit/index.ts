import path from 'node:path'
import { InputError } from '../base/errors.ts'
import { SPEND_CLASSES } from '../kernel/cause.ts'
import { Document } from '../plugin/document.ts'
import { isFile, isFolder } from '../plugin/files.ts'
import { manifestFile } from '../plugin/layout.ts'
import { isMarketplace, listingsOf, Marketplace, marketplaceFile } from '../plugin/marketplace.ts'
import { inspect } from './inspect.ts'
import { type AuditNote, type AuditReport, isWorse, type ModAudit, NOT_AUDITED, type RunFinding } from './report.ts'
import type { TrialsOutcome } from './run/trials.ts'

/** What a marketplace's entry can add to a plugin that runs by itself. */
const LISTED_PARTS = ['hooks', 'mcpServers', 'lspServers', 'monitors', 'experimental']

const hasPlugin = (dir: string): boolean => isFile(manifestFile(dir)) || isFile(path.join(dir, 'hooks', 'hooks.json'))

/** The plugins that a folder stands for. What a marketplace lists but does not hold is noted, not passed over. */
function foldersIn(dir: string, notes: AuditNote[]): string[] {
  if (!isMarketplace(dir)) return [path.resolve(dir)]
  const document = new Document(marketplaceFile(dir), 'marketplace')
  const marketplace = document.parse(Marketplace)
  const listings = listingsOf(document, marketplace)
  document.throwFirstError()
  const listed = (marketplace?.plugins ?? []).flatMap(({ name }, index) => {
    const folder = listings.find(listing => listing.index === index)?.folder
    const note = (why: string) => {
      const { file, line } = document.positionOf(['plugins', index])
      notes.push({ rule: NOT_AUDITED, mod: name, file, line, message: `Not audited: ${why}` })
    }
    const parts = LISTED_PARTS.filter(part => part in Object(Object(document.json?.plugins)[index]))
    if (parts.length > 0) note(`the marketplace declares its ${parts.join(', ')}`)
    if (folder !== undefined && (hasPlugin(folder) || !isFolder(folder))) return folder
    note(folder === undefined ? 'its source is not in this folder' : 'it has no manifest and no hooks.json')
    return []
  })
  return hasPlugin(dir) ? [path.resolve(dir), ...listed] : listed
}

/** What a simulation spent is sure, and the verdict is never below it. */
function confirmed(audit: ModAudit, { spend }: TrialsOutcome): ModAudit {
  const seen = SPEND_CLASSES.findLast(name => spend[name] > 0) ?? 'never'
  return seen === 'never' || isWorse(audit.spend, seen) ? audit : { ...audit, spend: seen, isUnsure: false }
}

/** Audits each mod alone. With `run`, each is also simulated in a confined process. */
export async function audit(dirs: readonly string[], { run = false } = {}): Promise<AuditReport> {
  const mods = new Map<string, ModAudit>()
  const findings: RunFinding[] = []
  const notes: AuditNote[] = []
  const errors: { root: string; message: string }[] = []

  for (const root of new Set(dirs.flatMap(dir => foldersIn(dir, notes)))) {
    try {
      const { plugin, audit: found } = inspect(root)
      const name = mods.has(plugin.name) ? `${plugin.name} (${root})` : plugin.name
      mods.set(name, found)
      if (!run) continue
      const { outcome, error } = await (await import('./run/confine.ts')).runConfined(plugin)
      if (error !== undefined) errors.push({ root, message: `${root}: ${error}` })
      if (!outcome) continue
      const verdict = confirmed(found, outcome)
      mods.set(name, verdict)
      findings.push(...outcome.findings)
      notes.push(...outcome.notes)
      if (verdict.spend !== found.spend) {
        notes.push({
          rule: 'untraced-spend',
          mod: name,
          message: `A trial made ${verdict.spend} requests by no path that was traced`,
        })
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      errors.push({ root, message: error.position ? error.message : `${root}: ${error.message}` })
    }
  }
  return { mods: Object.fromEntries(mods), findings, notes, errors }
}

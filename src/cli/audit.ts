import path from 'node:path'
import manifest from '../../package.json' with { type: 'json' }
import { hasPlugin } from '../audit/folders.ts'
import { isWorse, NOT_AUDITED, type Verdict } from '../audit/report.ts'
import { Checkouts, isGitAddress } from '../audit/repository.ts'
import { InputError } from '../base/errors.ts'
import { printable } from '../base/text.ts'
import { audit } from '../check/index.ts'
import { formatAudit } from '../check/print.ts'
import type { CheckReport } from '../check/report.ts'
import { toSarif } from '../check/sarif.ts'
import { changesSince } from '../check/since.ts'
import { type Target, targetOf } from '../check/targets.ts'
import { Secrets } from '../kernel/secrets.ts'
import { isFolder } from '../plugin/files.ts'
import { isPluginId, listingIn, readInstallation } from '../plugin/installed.ts'
import { isMarketplace } from '../plugin/marketplace.ts'
import { showProgress } from './progress.ts'

interface Flags {
  readonly run?: boolean
  readonly since?: string
  readonly maxSpend?: Verdict
  readonly json?: boolean
  readonly sarif?: boolean
}

function enabledPlugins(): Target[] {
  const { folder, plugins, hooksDisabledBy } = readInstallation({ cwd: process.cwd(), env: process.env })
  const enabled = plugins.filter(({ isEnabled }) => isEnabled)
  if (enabled.length === 0) {
    console.error(
      `tickover: no plugin is enabled in ${printable(folder)}. For a mod's folder, name it: tickover audit .`,
    )
  } else if (hooksDisabledBy) {
    console.error(
      `tickover: disableAllHooks in ${printable(hooksDisabledBy)} turns your mods off. This is what they would do without it.`,
    )
  }
  return enabled
}

async function resolve(argument: string, checkouts: Checkouts): Promise<Target> {
  if (!isGitAddress(argument)) return targetOf(argument)
  showProgress('Fetching…')
  return checkouts.ofAddress(argument)
}

/** What `--since` names. Nothing, where the mod was not there at that revision. */
async function olderTargets(since: string, argument: string, target: Target, checkouts: Checkouts): Promise<Target[]> {
  if (isFolder(since) || isGitAddress(since) || isPluginId(since)) {
    const old = await resolve(since, checkouts)
    // Both sides get the same options, so that only the update shows.
    return [typeof old === 'string' && typeof target !== 'string' ? { ...target, root: path.resolve(old) } : old]
  }
  const dir = typeof target === 'string' ? target : (target.root as string)
  if (!isFolder(dir)) throw new InputError('no such folder', { file: dir })
  const root = await (isGitAddress(argument) ? checkouts.ofAddress(argument, since) : checkouts.ofRevision(dir, since))
  if (!hasPlugin(root) && !isMarketplace(root)) return []
  return [typeof target === 'string' ? root : { ...target, root }]
}

/** The update of an installed mod is judged alone, and with the options that it will get. */
function updateOf(old: Target | undefined, target: Target): Target {
  if (typeof old !== 'object' || typeof target !== 'string') return target
  const { entry, folder } = listingIn(target, old.id.split('@')[0] as string)
  return { ...old, entry, root: folder ?? path.resolve(target) }
}

async function reportOn(names: readonly string[], { run, since }: Flags, checkouts: Checkouts): Promise<CheckReport> {
  if (since !== undefined && names.length !== 1) {
    throw new InputError('--since compares one mod or marketplace: tickover audit NEW --since OLD')
  }
  const targets = names.length > 0 ? [] : enabledPlugins()
  for (const name of names) targets.push(await resolve(name, checkouts))
  const onMod = (root: string): void => showProgress(`Auditing ${path.basename(root)}…`)
  if (since === undefined) return audit(targets, { run, onMod })

  const [name, target] = [names[0] as string, targets[0] as Target]
  const older = await olderTargets(since, name, target, checkouts)
  const before = await audit(older, { run, onMod })
  const after = await audit([updateOf(older[0], target)], { run, onMod })
  const errors = [...before.errors, ...after.errors]
  // A mod that could not be read has not dropped anything.
  return { ...after, errors, changes: after.errors.length > 0 ? {} : changesSince(before, after) }
}

export async function auditCommand(names: string[], flags: Flags): Promise<void> {
  const { run = false, maxSpend, json, sarif } = flags
  const checkouts = new Checkouts()
  const found = await reportOn(names, flags, checkouts).finally(() => {
    showProgress('')
    checkouts.remove()
  })
  // A target can quote a credential that is written in the source.
  const report = new Secrets().hide(checkouts.renamed(found))
  const data = sarif ? toSarif(report, manifest.version, maxSpend) : report
  const output = json || sarif ? JSON.stringify(data, null, 2) : formatAudit(report, run)
  if (output !== '') console.log(output)

  const above = Object.entries(report.mods).filter(([, { spend }]) => maxSpend && isWorse(spend, maxSpend))
  const unaudited = new Set(report.notes.flatMap(({ rule, mod }) => (maxSpend && rule === NOT_AUDITED ? [mod] : [])))
  const grown = Object.entries(report.changes ?? {}).filter(([, { hasGrown }]) => hasGrown)
  const complaints = [
    ...report.errors.map(({ message }) => message),
    ...grown.map(([name]) => `the reach of ${name} has grown`),
    ...above.map(([name, { spend }]) => `${name} is ${spend}, which is above --max-spend ${maxSpend}`),
    ...[...unaudited].map(name => `${name} was not audited in full, so it may be above --max-spend ${maxSpend}`),
  ]
  for (const complaint of complaints) console.error(`tickover: ${printable(complaint)}`)
  if (complaints.length > 0) process.exitCode = 1
}

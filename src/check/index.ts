// `check` and `audit`: each mod alone, in one report.
import path from 'node:path'
import { inspect } from '../audit/inspect.ts'
import type { Verdict } from '../audit/report.ts'
import { InputError } from '../base/errors.ts'
import { isMarketplace } from '../plugin/marketplace.ts'
import { type Plugin, readPlugin } from '../plugin/plugin.ts'
import { applyAcceptances } from './accept.ts'
import { findClashes } from './clashes.ts'
import { acrossCores } from './confined/cores.ts'
import { TrialCrash } from './confined/pool.ts'
import { costOf } from './cost.ts'
import { type CheckFinding, type CheckReport, findingOf } from './report.ts'
import { spendingAbove, unseenSpending } from './spending.ts'
import { distinctMods, type ModTarget, modsIn, type Target } from './targets.ts'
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

/**
 * Each mod writes to a part of the report, so that the order does not depend on which ends first. `work` must enter the
 * mod in `mods` before it first waits.
 */
async function reportEach<T>(
  report: CheckReport,
  mods: readonly ModTarget[],
  onMod: CheckOptions['onMod'],
  work: (part: CheckReport, mod: ModTarget) => Promise<T>,
): Promise<(T | undefined)[]> {
  const ends = await acrossCores(mods, async mod => {
    const part = { ...emptyReport(), mods: report.mods }
    onMod?.(mod.id ?? mod.root)
    return { part, result: await work(part, mod).catch(error => void addError(part, mod.root, error)) }
  })
  for (const { part } of ends) {
    report.findings.push(...part.findings)
    report.accepted.push(...part.accepted)
    report.notes.push(...part.notes)
    report.errors.push(...part.errors)
  }
  return ends.map(({ result }) => result)
}

/** Gives the plugin if it is installed, and fit to run beside the others. */
async function auditMod(
  report: CheckReport,
  { root, id, options: given }: ModTarget,
  run: boolean,
): Promise<Plugin | undefined> {
  const { plugin, audit: found, options } = inspect(root, given)
  const name = nameIn(report, plugin.name, root)
  const known = { ...(id && { id, options }), ...found }
  report.mods[name] = known
  if (!run) return undefined
  const { mod, findings, notes, error } = await tryMod(plugin, known)
  report.mods[name] = mod
  report.findings.push(...findings.map(finding => ({ ...finding, mod: name })))
  report.notes.push(...notes)
  if (error) throw error
  if (!id || findings.some(({ rule }) => rule === 'runaway')) return undefined
  try {
    report.mods[name] = { ...mod, cost: await costOf(plugin, mod) }
  } catch (error) {
    addError(report, root, error)
  }
  return plugin
}

/**
 * With `run`, each mod is also put through the trials. Its comments accept nothing, since it may be a stranger's.
 * Installed mods are then priced, and run together.
 */
export async function audit(
  targets: readonly Target[],
  { run = false, onMod }: { run?: boolean } & Pick<CheckOptions, 'onMod'> = {},
): Promise<CheckReport> {
  const report = emptyReport()
  const mods = distinctMods(targets.flatMap(target => modsIn(target, report.notes)))
  const installed = await reportEach(report, mods, onMod, (part, mod) => auditMod(part, mod, run))
  try {
    report.findings.push(...(await findClashes(installed.filter(plugin => plugin !== undefined))))
  } catch (error) {
    addError(report, 'the mods together', error)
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
  { root, id, options }: ModTarget,
  { maxSpend, onRecording }: CheckOptions,
): Promise<CheckFinding[]> {
  let inspected: ReturnType<typeof inspect>
  try {
    inspected = inspect(root, options)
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
  const known = { ...(id && { id, options: inspected.options }), ...inspected.audit }
  report.mods[name] = known
  const [tried, validated] = await Promise.all([
    tryMod(plugin, known, { records: !!onRecording }),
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
export async function check(targets: readonly Target[], options: CheckOptions = {}): Promise<CheckReport> {
  const report = emptyReport()
  const mods = [...new Set(targets.map(one => (typeof one === 'string' ? path.resolve(one) : one)))].flatMap(dir => {
    if (typeof dir !== 'string') return modsIn(dir, report.notes)
    const findings = isMarketplace(dir) ? validateMarketplace(path.basename(dir), dir) : []
    report.findings.push(...findings)
    try {
      return modsIn(dir, report.notes)
    } catch (error) {
      if (!findings.some(({ severity }) => severity === 'error')) addError(report, dir, error)
      return []
    }
  })
  await reportEach(report, distinctMods(mods), options.onMod, async (part, mod) => {
    const findings = await checkMod(part, mod, options)
    part.findings.push(...findings.sort(byPlace))
  })
  return report
}

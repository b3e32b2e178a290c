// Some findings may be caused by the simulation and not by the mod. A short second run, in another world, tells.
import { isRecord } from '../api/checks.ts'
import { LIMITS } from '../base/limits.ts'
import { DAY, MINUTE } from '../base/units.ts'
import type { DraftFinding, Trend } from './findings/findings.ts'
import type { Finding, Note, Report } from './report.ts'
import type { Scenario } from './scenario/schema.ts'

export interface Variation extends Pick<Scenario, 'store' | 'from'> {
  /** The run ends here, however long its scenario is. */
  readonly stopAt?: number
  /** A process or a request that has no script fails. */
  readonly failsUnscripted?: boolean
  /** All that the mods do is written down. */
  readonly isCompared?: boolean
}

export interface Run {
  readonly report: Omit<Report, 'findings'> & { readonly findings: readonly DraftFinding[] }
  storeOf(mod: string): Record<string, unknown>
}

type Rerun = (variation: Variation) => Promise<Run>

const ENLARGED = { bytes: LIMITS.bytes / 4, items: 12_000 }

const sizeOf = (value: unknown): number => JSON.stringify(value).length

/** The value with its largest list, table or text many times as long. */
function enlarged(value: unknown, room = ENLARGED.bytes / sizeOf(value)): unknown {
  if (typeof value === 'string') return value.repeat(Math.max(room, 1))
  if (typeof value !== 'object' || value === null) return value
  const entries = Object.entries(value)
  const [key, largest] = entries.find(([, part]) => sizeOf(part) > sizeOf(value) / 2) ?? []
  if (key !== undefined) return Object.assign(structuredClone(value), { [key]: enlarged(largest, room) })
  const rounds = Array.from({ length: Math.max(Math.min(room, ENLARGED.items / entries.length), 1) }, (_, index) =>
    entries.map(([name, part]) => [index === 0 ? name : `${name}${index}`, part] as const),
  ).flat()
  return Array.isArray(value) ? rounds.map(([, part]) => part) : Object.fromEntries(rounds)
}

/** Whether the mod stops a store from growing that is much larger, and as old as it would be when full. */
async function isTrimmed(first: Run, mod: string, { at, gain, fullInMs }: Trend, rerun: Rerun): Promise<boolean> {
  const { from, durationMs, mods } = first.report
  const [stored, aged] = [first.storeOf(mod), enlarged(first.storeOf(mod))]
  if (!isRecord(aged)) return false
  const later = Date.parse(from) + Math.ceil((durationMs + fullInMs) / DAY) * DAY
  const store = Object.fromEntries(Object.keys(mods).map(name => [name, name === mod ? aged : first.storeOf(name)]))
  const { report } = await rerun({ store, from: new Date(later).toISOString(), stopAt: at })
  const { calls = {}, store: after } = report.mods[mod] ?? {}
  if (!after || !calls['store.set'] || after.grewBy > gain / 2) return false
  // To write over the old keys, or over a list without reading it, or to drop only the copies, is not to trim.
  const hasLooked = Object.keys(aged).length > Object.keys(stored).length ? calls['store.delete'] : calls['store.get']
  return hasLooked !== undefined && Math.abs(after.bytes - sizeOf(stored) - gain) > gain / 2
}

/** Those that do not come again when the calls that were made up fail instead: the mod checks for failure. */
async function dueToMadeUp({ report }: Run, rerun: Rerun): Promise<Finding[]> {
  const doubtful = report.findings.filter(({ doubt }) => doubt === 'reply')
  if (doubtful.length === 0 || report.madeUp.every(({ kind }) => kind === 'model')) return []
  const stopAt = 2 * Math.max(...doubtful.map(({ at }) => at)) + MINUTE
  const { findings } = (await rerun({ stopAt, failsUnscripted: true })).report
  const isSame = (one: Finding, other: Finding) => one.file === other.file && one.line === other.line
  // A failure may trip the same work on another line.
  const comesAgain = (finding: Finding) => (again: Finding) =>
    again.mod === finding.mod &&
    again.rule === finding.rule &&
    (isSame(again, finding) || (again.at === finding.at && !report.findings.some(old => isSame(old, again))))
  return doubtful.filter(finding => !findings.some(comesAgain(finding)))
}

/** The report of a run, in which each finding that a second run does not confirm has become a note. */
export async function recheck(first: Run, rerun: Rerun): Promise<Report> {
  const unconfirmed = await dueToMadeUp(first, rerun)
  const findings: Finding[] = []
  const notes: Note[] = []
  for (const draft of first.report.findings) {
    const { doubt, ...finding } = draft
    const { mod, file, line, message } = finding
    if (unconfirmed.includes(draft)) {
      const why = 'Only a made-up reply brings this about, so script the real one'
      notes.push({ rule: 'made-up-reply', mod, file, line, message: `${why}: ${message}` })
    } else if (typeof doubt === 'object' && (await isTrimmed(first, mod, doubt, rerun))) {
      const what = 'The store grew to the end of the run, but the mod trims one that is larger or older'
      notes.push({ rule: 'store-growth', mod, file, line, message: what })
    } else findings.push(finding)
  }
  return { ...first.report, findings, notes: [...notes, ...first.report.notes] }
}

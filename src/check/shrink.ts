// Takes away from a scenario all that a finding does not need.
import { isRecord } from '../api/checks.ts'
import { InputError } from '../base/errors.ts'
import { DAY, MINUTE, SECOND } from '../base/units.ts'
import type { Finding, FindingRule, Report } from '../simulate/report.ts'
import type { Scenario } from '../simulate/scenario/schema.ts'
import { shortened } from './shorten.ts'
import { workOf } from './trial.ts'

/** A scenario, and the finding as it shows it. */
export interface Example {
  readonly scenario: Scenario
  readonly finding: Finding
}

type Path = readonly (string | number)[]

/** Their messages give a rate, which a short run would distort. */
const RATES: readonly FindingRule[] = ['unattended-spend', 'store-growth']
/** What a run and an event cost, counted in calls. The search is bounded by work, not time, so that it repeats. */
const COST = { run: 150, event: 40 }

const valueAt = (value: unknown, path: Path): unknown => path.reduce((part, step) => Object(part)[step], value)

/** `undefined` removes the field. */
function withValue<T>(value: T, [step, ...rest]: Path, part: unknown): T {
  if (step === undefined) return part as T
  const copy = Object.assign(Array.isArray(value) ? [] : {}, value) as Record<string | number, unknown>
  copy[step] = withValue(copy[step], rest, part)
  if (copy[step] === undefined) delete copy[step]
  return copy as T
}

function endingAt({ events, ...scenario }: Scenario, end: number): Scenario {
  return { ...scenario, for: end, ...(events && { events: events.filter(({ at }) => at <= end) }) }
}

/** Gives the smallest example that it reaches within `budget` calls. */
export async function shrink(
  first: Example,
  run: (scenario: Scenario) => Promise<Report>,
  budget: number,
): Promise<Example> {
  const { rule, severity, file, line } = first.finding
  // Each try would wait for the mod to be stopped.
  if (rule === 'runaway') return first
  let best = first
  let left = budget

  async function attempt(scenario: Scenario): Promise<boolean> {
    if (left <= 0) return false
    left -= COST.run + COST.event * (scenario.events?.length ?? 0)
    try {
      const report = await run(scenario)
      left -= workOf(report)
      const finding = report.findings.find(
        one => one.rule === rule && one.severity === severity && one.file === file && one.line === line,
      )
      if (finding) best = { scenario, finding }
      return finding !== undefined
    } catch (error) {
      // Such as an event for a session that no longer opens.
      if (error instanceof InputError) return false
      throw error
    }
  }

  async function endSooner(): Promise<void> {
    if (RATES.includes(rule)) return
    const lastEvent = Math.max(0, ...(best.scenario.events ?? []).map(({ at }) => at))
    const ends = [best.finding.at, best.finding.at + 10 * MINUTE, lastEvent].map(
      at => Math.ceil((at + SECOND) / MINUTE) * MINUTE,
    )
    for (const end of new Set(ends)) {
      if (end >= best.finding.at && end < (best.scenario.for ?? DAY) && (await attempt(endingAt(best.scenario, end))))
        return
    }
  }

  /** Drops all of a list, then halves of it, down to single items. */
  async function dropItems(path: Path): Promise<void> {
    const items = () => (valueAt(best.scenario, path) ?? []) as unknown[]
    for (
      let size = items().length;
      size > 0 && left > 0;
      size = size === 1 ? 0 : Math.ceil(Math.min(size, items().length) / 2)
    ) {
      for (let end = items().length; end > 0; end -= size) {
        const start = Math.max(end - size, 0)
        const rest = items().toSpliced(start, end - start)
        await attempt(withValue(best.scenario, path, rest.length > 0 ? rest : undefined))
      }
    }
  }

  async function dropFields(path: Path, isOptional: (key: string) => boolean): Promise<void> {
    const record = valueAt(best.scenario, path)
    for (const key of Object.keys(isRecord(record) ? record : {}).filter(isOptional)) {
      await attempt(withValue(best.scenario, [...path, key], undefined))
    }
  }

  await endSooner()
  await dropItems(['events'])
  await dropFields([], key => key !== 'for' && key !== 'events')
  for (const kind of Object.keys(best.scenario.replies ?? {})) await dropItems(['replies', kind])
  for (const [index, { every, until, ...once }] of (best.scenario.events ?? []).entries()) {
    if (every) await attempt(withValue(best.scenario, ['events', index], once))
    await dropFields(['events', index], key => key === 'reply')
    await dropItems(['events', index, 'reply', 'tools'])
    await dropFields(['events', index, 'reply'], key => key !== 'tools')
  }
  for (const key of ['files', 'env', 'store']) await dropFields([key], () => true)
  const brisk = shortened(best.scenario, 0, MINUTE)
  if (!RATES.includes(rule) && brisk.for !== best.scenario.for) await attempt(brisk)
  await endSooner()
  return best
}

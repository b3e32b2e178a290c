// Findings that come from setting a run beside its twin: the same scenario, with one thing changed.
import { DAY, HOUR } from '../../base/units.ts'
import type { Plugin } from '../../plugin/plugin.ts'
import type { Finding } from '../report.ts'
import { RULES } from '../rules.ts'
import type { ComparisonName, Scenario } from '../scenario/schema.ts'
import { clear, isClear } from './clear.ts'
import type { Comparing, Comparison } from './comparison.ts'
import { failure, interrupt, reload, restart } from './disturbances.ts'
import type { BehaviourLog } from './log.ts'
import { notification, subagent } from './subagents.ts'
import { classic, clocks } from './surroundings.ts'

const COMPARISONS: Record<ComparisonName, Comparison> = {
  clear,
  reload,
  restart,
  failure,
  interrupt,
  subagent,
  notification,
  classic,
  clocks,
}

/** Where the scenario asks for no comparison, how long after its first /clear the runs are followed. */
const AFTER_CLEAR_MS = 2 * HOUR

/** Gives nothing where the run was cut short. */
type Rerun = (scenario: Scenario) => Promise<BehaviourLog | undefined>

class CutShort extends Error {}

/** The first session's part of a scenario, as far as it is compared. */
function comparedPartOf({ compare, for: durationMs = DAY, events = [], skipClassic }: Scenario): Comparing['scenario'] {
  const own = events.filter(({ open, session = 1 }) => !open && session === 1).sort((a, b) => a.at - b.at)
  const end = compare ? durationMs : Math.min(durationMs, (own.find(isClear)?.at ?? 0) + AFTER_CLEAR_MS)
  return { for: end, events: own, skipClassic }
}

/** For each mod, the first difference that the scenario's comparisons show. */
export async function compareRuns(
  given: Scenario,
  plugins: Iterable<Plugin>,
  found: readonly Finding[],
  rerun: Rerun,
): Promise<Finding[]> {
  const scenario = comparedPartOf(given)
  const logs = new Map<string, BehaviourLog | undefined>()
  const findings: Finding[] = []
  for (const plugin of plugins) {
    const mod = plugin.name
    const broken = found.filter(finding => finding.mod === mod).map(({ rule }) => rule)
    if (broken.includes('runaway') || broken.includes('prompt-loop')) continue

    async function behaviour(changes?: Scenario) {
      const varied = { ...scenario, ...changes } as Comparing['scenario']
      const key = JSON.stringify(varied)
      if (!logs.has(key))
        logs.set(key, await rerun({ ...varied, events: varied.events.filter(({ at }) => at <= varied.for) }))
      const log = logs.get(key)
      if (!log) throw new CutShort()
      return log.of(mod)
    }

    for (const name of given.compare ?? (['clear'] as const)) {
      const difference = await COMPARISONS[name]({ plugin, scenario, broken, behaviour }).catch(error => {
        if (!(error instanceof CutShort)) throw error
      })
      if (!difference || broken.includes(difference.rule)) continue
      const { rule, position, at, message, severity = RULES[rule].severity } = difference
      const { file, line = 1 } = position ?? { file: plugin.program?.entry ?? '' }
      findings.push({ rule, severity, mod, file, line, at, message, fix: RULES[rule].fix })
      break
    }
  }
  return findings
}

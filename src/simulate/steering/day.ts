// A working day in which the person and the model also use the mods.
import { DAY } from '../../base/units.ts'
import type { Plugin } from '../../plugin/plugin.ts'
import type { Report } from '../report.ts'
import type { Scenario, ScenarioEvent } from '../scenario/schema.ts'
import { cluesOf } from './clues.ts'
import { eventsOf, inOrder, PACE_MS, scenarioOf, search } from './search.ts'
import type { Step } from './steps.ts'

/** The ticks and calls after which a rehearsal ends. */
export const REHEARSAL_WORK = 30_000

/** The steps come before the turns that stand at these shares of the day. Twice, so that a switch is seen both ways. */
const PLACES = [0.1, 0.7]

/** Adds the steps to a day, and puts off what follows them where they need the room. */
export function withSteps(day: readonly ScenarioEvent[], steps: readonly Step[]): ScenarioEvent[] {
  const actions = inOrder(steps).flatMap(({ actions }) => actions)
  const turns = day.filter(({ prompt }) => prompt)
  const places = new Set(PLACES.map(share => turns[Math.floor(share * turns.length)]))
  let delay = 0
  return day.flatMap(event => {
    const added = places.has(event) ? eventsOf(actions, event.at + delay) : []
    delay += added.length * PACE_MS
    return [...added, { ...event, at: event.at + delay }]
  })
}

/** Rehearses with each mod, and adds what it found to a scenario whose last events, from `first` on, are a working day. */
export async function steered(
  scenario: Scenario,
  first: number,
  plugins: readonly Plugin[],
  rehearse: (scenario: Scenario) => Promise<Report>,
): Promise<ScenarioEvent[]> {
  const { events = [], for: end = DAY } = scenario
  const steps: Step[] = []
  const start = await rehearse(scenarioOf([]))
  const runsAway = ({ findings }: Report): boolean => findings.some(({ rule }) => rule === 'runaway')
  for (const plugin of runsAway(start) ? [] : plugins) {
    const offered = start.mods[plugin.name]
    const run = async (round: Scenario) => (await rehearse(round)).mods[plugin.name]
    if (offered) steps.push(...(await search(offered, cluesOf(plugin), run)).steps)
  }
  return [...events.slice(0, first), ...withSteps(events.slice(first), steps).filter(({ at }) => at < end)]
}

// A bounded search for the inputs that make a mod's lines run.
import { SECOND } from '../../base/units.ts'
import type { SessionAction } from '../../virtual/actions.ts'
import { mergeCoverage, unfinishedLines } from '../coverage.ts'
import type { Coverage, ModReport } from '../report.ts'
import type { Scenario, ScenarioEvent } from '../scenario/schema.ts'
import type { Clue } from './clues.ts'
import { controlStep, firstSteps, furtherSteps, type Step, undoes } from './steps.ts'

const MOST_ROUNDS = 4
/** In one round. */
const [MOST_STEPS, MOST_CONTROLS] = [40, 16]
/** Between two actions: long enough to answer a question, and off the round numbers on which timers fire. */
export const PACE_MS = 2 * SECOND + 10
const ANSWER_MS = SECOND

/** What turns a mod off or empties it comes first, so that it is left at work. */
export const inOrder = (steps: readonly Step[]): Step[] =>
  steps.toSorted((one, other) => Number(undoes(other.actions[0])) - Number(undoes(one.actions[0])))

export const eventsOf = (actions: readonly SessionAction[], from: number): ScenarioEvent[] =>
  actions.map((action, index) => ({ at: from + index * PACE_MS, ...action, optional: true }))

/** The actions in turn, in the working day's project. */
export function scenarioOf(actions: readonly SessionAction[]): Scenario {
  const events = eventsOf(actions, PACE_MS)
  return { for: (actions.length + 5) * PACE_MS, project: true, answerAfter: ANSWER_MS, events }
}

function isOpen({ spans }: Step, { lines }: Coverage): boolean {
  const unfinished = unfinishedLines(lines)
  if (!spans) return Object.keys(unfinished).length > 0
  return spans.some(({ file, from, to }) => unfinished[file]?.some(line => from <= line && line <= to))
}

const countUnfinished = ({ lines }: Coverage): number =>
  lines.total - lines.ran + Object.values(unfinishedLines(lines)).flat().length

export interface Found {
  /** Those of the rounds that ran something new. */
  readonly steps: readonly Step[]
  readonly coverage: Coverage
}

/**
 * Each round takes the steps that have not been taken and whose code still has lines that never ran, and uses the controls
 * that the round before brought up. `start` is the report of any short run.
 */
export async function search(
  start: ModReport,
  clues: readonly Clue[],
  run: (scenario: Scenario, round: number) => Promise<ModReport | undefined>,
): Promise<Found> {
  const taken = new Set<string>()
  const known = new Set<string>()
  const useful: Step[] = []
  const controls: Step[] = []
  let [latest, coverage]: [ModReport, Coverage] = [start, start]
  const take = (steps: readonly Step[], most: number): Step[] => {
    const limit = taken.size + most
    const isNew = (key: string): boolean => taken.size < limit && !taken.has(key) && taken.add(key).has(key)
    return steps.filter(step => isNew(JSON.stringify(step.actions)))
  }

  for (let round = 1; round <= MOST_ROUNDS; round++) {
    const candidates = [...firstSteps(latest, clues), ...(round > 1 ? furtherSteps(latest, clues) : [])]
    const open = candidates.filter(step => round === 1 || isOpen(step, coverage))
    const fresh = [...take(open, MOST_STEPS), ...take(controls, MOST_CONTROLS)]
    if (round > 1 && fresh.length === 0) break
    // Commands come again, since one may act on what another has stored, and a control may need either.
    const commands = [...useful, ...fresh].filter(({ actions }) => actions.length === 1 && actions[0]?.command)
    const steps = [...inOrder(commands).slice(-MOST_STEPS), ...fresh]
    const report = await run(scenarioOf(steps.flatMap(({ actions }) => actions)), round)
    if (!report) break

    const trails = steps.flatMap(({ actions }) => actions.map((_, index) => actions.slice(0, index + 1)))
    for (const control of report.drawnControls) {
      // The rows of a list have keys that differ in a number, and one handler.
      const kind = `${control.type} ${control.key.replace(/\d+/g, '')}`
      if (!known.has(kind)) controls.push(controlStep(control, trails[Math.floor(control.at / PACE_MS) - 1] ?? []))
      known.add(kind)
    }
    const merged = mergeCoverage(coverage, report)
    const hasGained = countUnfinished(merged) < countUnfinished(coverage)
    if (hasGained || round === 1) useful.push(...fresh)
    ;[latest, coverage] = [report, merged]
    const hasControls = controls.some(({ actions }) => !taken.has(JSON.stringify(actions)))
    if (round > 1 && !hasGained && !hasControls) break
  }
  return { steps: useful, coverage }
}

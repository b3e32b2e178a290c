// The inputs that the mod's own source asks for, under its default options and others, and a short working day with them.
import { RULE_NAMES } from '../../simulate/rules.ts'
import { unknownCalls } from '../../simulate/steering/calls.ts'
import { withSteps } from '../../simulate/steering/day.ts'
import { inOrder, scenarioOf, search } from '../../simulate/steering/search.ts'
import { otherSettings } from '../../simulate/steering/settings.ts'
import { turnWith } from '../../simulate/steering/steps.ts'
import { bash, read } from '../../virtual/workday/calls.ts'
import { workday } from '../../virtual/workday/index.ts'
import type { TrialSet } from '../trial.ts'

export const steered: TrialSet = async ({ plugin, sample, clues }, run) => {
  const start = sample.mods[plugin.name]
  if (!start) return
  const { steps } = await search(start, clues, async (scenario, round) => {
    const report = await run({ name: `the inputs that it names, round ${round}`, scenario, isWhole: true })
    return report.findings.some(({ rule }) => rule === 'runaway') ? undefined : report.mods[plugin.name]
  })

  const day = workday({ short: true })
  const events = withSteps(day.events, steps)
  const delay = (events.at(-1)?.at ?? 0) - (day.events.at(-1)?.at ?? 0)
  const actions = [
    ...inOrder(steps).flatMap(({ actions }) => actions),
    turnWith(read('README.md'), bash('git status', 'Show what changed')),
  ]
  const unknown = unknownCalls(start, clues).map(call => turnWith(call))
  await Promise.all([
    run({ name: 'a short working day', scenario: { ...day, for: day.for + delay, events } }),
    unknown.length > 0 &&
      run({ name: 'other tools, with no input', scenario: scenarioOf(unknown), notedRules: RULE_NAMES }),
    // The values are guesses, which the mod may be right to choke on.
    ...otherSettings(plugin, clues).map(settings =>
      run({ name: 'other options', scenario: { ...scenarioOf(actions), ...settings }, warnedRules: RULE_NAMES }),
    ),
  ])
}

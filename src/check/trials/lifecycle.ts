// Idle time, reloads, /clear, sessions in turn and steady use.
import { DAY, HOUR, MINUTE } from '../../base/units.ts'
import { type Action, inTurn, PROMPT, type Trial, type TrialSet } from '../trial.ts'

const MOST_CONTROLS = 20
const SLOW_CALLS = ['process.*', 'http.*', 'model.*']
const SESSIONS = 12

/** The person does something, the mod reloads, the person does it again, and clears. */
function withReloadAndClear(name: string, ...actions: Action[]): Trial {
  const events = [
    ...inTurn(MINUTE, actions),
    ...inTurn(2.5 * MINUTE, [{ reload: true }]),
    ...inTurn(40 * MINUTE, actions),
    ...inTurn(44 * MINUTE, [{ clear: true }]),
    ...inTurn(80 * MINUTE, actions),
  ]
  return { name: `${name}, a reload and /clear`, scenario: { for: 2 * HOUR, events, compare: [] } }
}

/** A reload interrupts each action's first call, and then the timers' calls. The actions come again, to show what it left. */
function reloadDuringCalls(actions: readonly Action[]): Trial {
  const calls = [...SLOW_CALLS, 'fs.*']
  const reload = (): Action => ({ reload: true, during: [...calls, 'clock.sleep'] })
  const events = [
    // A call that takes no time cannot be caught.
    { at: 0, slow: { calls, by: 1 } },
    // Once undisturbed, so that a switch which stays on by design is not taken for a busy flag.
    ...inTurn(0, actions),
    ...inTurn(
      2 * MINUTE,
      actions.flatMap(action => [reload(), action]),
    ),
    ...[4, 11, 19].flatMap(minutes => inTurn(minutes * MINUTE, [reload()])),
    ...inTurn(90 * MINUTE, actions),
  ]
  // A timer that lasts only as long as a call, such as a spinner's, is rightly lost with it.
  return { name: 'a reload during a call', scenario: { for: 2 * HOUR, events }, notedRules: ['timer-lost-on-reload'] }
}

/** Short sessions on one store, three hours apart. */
function sessions(): Trial {
  const events = Array.from({ length: SESSIONS }, (_, index) => {
    const session = index + 1
    const steps: Action[] = [{ open: true }, { ...PROMPT, session }, { close: true, session }]
    return inTurn(index * 3 * HOUR, steps.slice(index === 0 ? 1 : 0))
  }).flat()
  // Nothing ticks between them, so the pauses are free.
  return { name: `${SESSIONS} sessions in turn`, scenario: { for: SESSIONS * 3 * HOUR, events }, isWhole: true }
}

function steadyUse(actions: readonly Action[], controls: readonly string[]): Trial {
  const everything = [...actions, ...controls.slice(0, MOST_CONTROLS).map(press => ({ press }))]
  const events = inTurn(MINUTE, everything).map(event => ({ ...event, every: 2 * MINUTE, until: HOUR }))
  return { name: 'an hour of use', scenario: { for: 2 * HOUR, events } }
}

/** A mod may wait long for the person to be gone before it spends, however fast it ticks meanwhile. */
function absence(actions: readonly Action[], affordableMs: number): Trial {
  const scenario = {
    for: Math.round(Math.min(20 * affordableMs, 8 * HOUR) / MINUTE) * MINUTE,
    events: inTurn(0, actions),
  }
  return { name: 'the person away', scenario, isWhole: true }
}

export const lifecycle: TrialSet = async ({ audit, commands, commandLines, controls, affordableMs }, run) => {
  const actions = [...commands.map(command => ({ command })), PROMPT]
  const trials: Trial[] = [
    // A whole day where that is cheap, so that a daily timer fires.
    { name: 'idle', scenario: { for: affordableMs > 2 * DAY ? DAY : 8 * HOUR } },
    withReloadAndClear('idle'),
    ...[...new Set([...commands, ...commandLines])].map(command => withReloadAndClear(command, { command })),
    // The next prompt sets again a timer that a prompt set.
    { ...withReloadAndClear('a prompt', PROMPT), notedRules: ['timer-lost-on-reload'] },
    sessions(),
    steadyUse(actions, controls),
    reloadDuringCalls(actions),
    ...(audit.spend === 'unattended' ? [absence(actions, affordableMs)] : []),
  ]
  await Promise.all(trials.map(run))
}

/** `error`: something was seen to fail or be lost. `warning`: it is likely. */
export type Severity = 'error' | 'warning'

export interface Rule {
  readonly severity: Severity
  /** One line, with no full stop. */
  readonly description: string
  readonly fix: string
}

/** Every rule that a run can break. */
export const RULES = {
  'tick-throws': {
    severity: 'error',
    description: "A timer's callback throws",
    fix: 'Catch the error inside the tick, keep the last good value, and show that it is stale.',
  },
  'overlapping-ticks': {
    severity: 'warning',
    description: 'A tick starts while the last one is still at work',
    fix: 'Skip a tick while one is running, with a module variable that a finally resets, or set the next $.clock.after when the work is done.',
  },
  'timer-pileup': {
    severity: 'error',
    description: 'Repeating timers are set again and never cancelled',
    fix: 'Keep the handle and cancel it before setting another, or set the timer once, in session.start.',
  },
  'unattended-spend': {
    severity: 'error',
    description: 'The model is called with nobody asking',
    fix: 'Spend from a command or a button. From a timer, show a toast and let the person decide.',
  },
  'prompt-loop': {
    severity: 'error',
    description: 'The mod keeps turns going with no person',
    fix: "Do not submit in answer to a turn that the mod began: check the prompt's origin, or stop after a few. Let a turn end: give way once e.stop_hook_active is true, or e.index is high.",
  },
  'store-growth': {
    severity: 'warning',
    description: 'The store grows until it is full',
    fix: 'Keep only the latest entries, and delete the keys that are no longer needed.',
  },
  'lost-store-write': {
    severity: 'error',
    description: 'A write from an old copy throws away stored data',
    fix: 'Read with { isVersioned: true }, write with { ifVersion }, and try again when isSet is false. Or give each session a key of its own.',
  },
  'timer-lost-on-reload': {
    severity: 'warning',
    description: 'A reload ends a timer that nothing sets again',
    fix: 'Note in $.state that the timer should run, and set it again in session.start.',
  },
  'stuck-after-reload': {
    severity: 'error',
    description: 'A reload leaves a busy flag set for good',
    fix: 'Keep a busy flag in a module variable, which a reload resets, or reset it in session.start.',
  },
  'stale-after-clear': {
    severity: 'warning',
    description: 'State that only the start sets is gone after /clear',
    fix: 'Keep the value in a module variable, or set it again when it reads as unset.',
  },
  'start-aborted': {
    severity: 'error',
    description: 'session.start ends early',
    fix: 'Put the step that can fail in a try, or after the commands and timers that must not be lost.',
  },
  runaway: {
    severity: 'error',
    description: 'The mod loops with no time passing',
    fix: 'Let time pass in each round of the loop, with $.clock.every or $.clock.sleep. If it waits on a process or a request, say in a scenario how long that takes.',
  },
} as const satisfies Record<string, Rule>

export const RULE_NAMES = Object.keys(RULES) as (keyof typeof RULES)[]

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
    description: 'After /clear the mod lacks what a new session has',
    fix: '/clear empties $.state, keeps module variables, and raises no session.start. Load a value again when it reads as unset, and reset in session.end what belongs to one conversation.',
  },
  'stored-data-lost': {
    severity: 'error',
    description: 'Stored data is overwritten with nobody asking',
    fix: 'Read the stored value before writing it, and write nothing when the new value could not be had.',
  },
  'blank-after-reload': {
    severity: 'warning',
    description: 'A live display goes blank or stands still at a reload',
    fix: 'Keep what it is drawn from in $.state, which outlives a reload.',
  },
  'stuck-after-failure': {
    severity: 'warning',
    description: 'One failed call stops the work for good',
    fix: 'Reset the busy flag, or set the next timer, in a finally.',
  },
  'stuck-after-interrupt': {
    severity: 'warning',
    description: 'The mod stays busy after a turn that ends early',
    fix: 'Finish in turn.complete, whatever its reason. An interrupted or failed turn raises no classic.Stop.',
  },
  'subagent-as-main': {
    severity: 'warning',
    description: "A subagent's turn is taken for the main one",
    fix: 'Pass the event on untouched when e.agentId is set.',
  },
  'notification-as-prompt': {
    severity: 'warning',
    description: "A task's notification is taken for the person's prompt",
    fix: "Check e.origin.kind in prompt.submit: it is 'composer' for what the person typed.",
  },
  'classic-only': {
    severity: 'warning',
    description: 'Work is lost where classic.* hooks are skipped',
    fix: 'Do the same from an event that every plan raises, such as session.start, turn.start, turn.complete or tool.call.',
  },
  'stale-after-clock-change': {
    severity: 'warning',
    description: 'The time is an hour out after the clocks change',
    fix: 'Read the offset from UTC each time that it is used, or format with Intl.DateTimeFormat.',
  },
  'stale-after-midnight': {
    severity: 'warning',
    description: "Yesterday's date is still used after midnight",
    fix: 'Work out the date each time that it is used, since a session may stay open for days.',
  },
  'start-aborted': {
    severity: 'error',
    description: 'session.start ends early',
    fix: 'Put the step that can fail in a try, or after the commands and timers that must not be lost.',
  },
  'hook-failed': {
    severity: 'error',
    description: 'A hook or a control fails',
    fix: 'Correct the cause. Where a call may fail, catch that and answer all the same.',
  },
  'guard-fails-open': {
    severity: 'error',
    description: 'A guard fails, and the call that it guards goes ahead',
    fix: "Refuse when the check cannot be made: add .catch(() => ({ deny: 'why' })) to the hook, or catch the call that failed.",
  },
  'deny-after-next': {
    severity: 'warning',
    description: 'A tool call is refused after it has run',
    fix: 'Decide before calling next. To comment on a call that has run, add context to its result.',
  },
  'tool-run-twice': {
    severity: 'error',
    description: 'A tool call that worked is run again',
    fix: 'Call next once, keep what it gives, and return that.',
  },
  'garbled-text': {
    severity: 'warning',
    description: 'undefined, NaN or [object Object] is shown in place of a value',
    fix: 'Show nothing, or a default, while the value is missing. Await a promise, and print a field of an object.',
  },
  'command-unanswered': {
    severity: 'error',
    description: 'A registered command has no hook that answers it',
    fix: "Add on('command.run', { command: 'name' }, ...), with the name as registered and no slash, and return { text } or {} in place of next(e).",
  },
  'drawing-refused': {
    severity: 'error',
    description: 'A tree breaks the rules, so none of it is drawn',
    fix: 'Correct the element that the message names. Take control characters out of text that comes from outside.',
  },
  'drawing-cut': {
    severity: 'error',
    description: 'A tree holds more text than is drawn',
    fix: 'Draw only the latest rows, or those that fit in the pane.',
  },
  'element-not-on-surface': {
    severity: 'warning',
    description: 'An element is drawn on a surface that lacks it',
    fix: 'Choose by e.surface. The table from $.ui.resolve has every name on every surface, so testing for one tells nothing.',
  },
  'tilde-path': {
    severity: 'error',
    description: 'A path starts with ~, which nothing expands',
    fix: "Build the path from await $.env.get('HOME').",
  },
  'shell-syntax': {
    severity: 'warning',
    description: 'A program is started as if through a shell',
    fix: "Give the program and each argument as an item of their own. For a pipe or a redirection, run ['sh', '-c', line].",
  },
  'cache-broken': {
    severity: 'warning',
    description: 'The prompt cache is broken at every turn',
    fix: 'Keep the system prompt and the tools steady. Put what changes in the context of prompt.submit.',
  },
  'late-spend': {
    severity: 'warning',
    description: 'A request meant for a warm cache is sent after a sleep',
    fix: 'Note the time when setting the timer, and do nothing if it fires much later than it was due.',
  },
  'slow-start': {
    severity: 'warning',
    description: 'session.start waits on a slow call',
    fix: 'Start the work with $.clock.after(0, ...), and return at once.',
  },
  'slow-drawing': {
    severity: 'warning',
    description: 'A drawing waits on a slow call',
    fix: 'Fetch from a timer, keep the result in $.state, and draw from that.',
  },
  'slow-end': {
    severity: 'warning',
    description: 'session.end is cut off before its work is done',
    fix: 'Save as you go, or write to $.store first and send it at the next start.',
  },
  'needless-redraws': {
    severity: 'warning',
    description: 'A fast timer redraws a tree that has not changed',
    fix: 'Invalidate only when what is shown has changed, or keep it in $.state, which redraws only its readers.',
  },
  'repeated-toast': {
    severity: 'warning',
    description: 'A timer says the same thing again and again',
    fix: 'Say it once, when it changes. Show what lasts with $.ui.status.',
  },
  'no-backoff': {
    severity: 'warning',
    description: 'A failing request is retried within seconds, without end',
    fix: 'Wait longer after each failure, or stop after a few.',
  },
  runaway: {
    severity: 'error',
    description: 'The mod loops with no time passing',
    fix: 'Let time pass in each round of the loop, with $.clock.every or $.clock.sleep. If it waits on a process or a request, say in a scenario how long that takes.',
  },
} as const satisfies Record<string, Rule>

export const RULE_NAMES = Object.keys(RULES) as (keyof typeof RULES)[]

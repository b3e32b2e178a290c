import * as v from 'valibot'
import { REPLY_FIELD, SESSION_ACTIONS } from '../../virtual/actions.ts'
import {
  byName,
  Calls,
  Count,
  Duration,
  Fail,
  Files,
  field,
  OPTIONAL,
  Period,
  SETUP_FIELDS,
  Slow,
  Text,
} from '../../virtual/schema.ts'
import { RULE_NAMES } from '../rules.ts'

const ACTIONS = {
  ...SESSION_ACTIONS,
  files: field(Files, 'These files get new text. null removes one.'),
  sleep: field(Period, 'The machine sleeps this long. Timers that fell due fire once on waking.'),
  slow: field(Slow, 'These calls take this much longer.'),
  fail: field(Fail, 'These calls reject.'),
  open: field(v.literal(true), 'Another session starts, on the same store and files.'),
  restart: field(
    v.union([v.literal(true), v.literal('new')], 'write true or new'),
    'The person quits, and starts again with --continue or, for new, with a new conversation.',
  ),
  close: field(v.literal(true), 'The session ends.'),
}
export const ACTION_NAMES = Object.keys(ACTIONS) as (keyof typeof ACTIONS)[]

const Event = v.pipe(
  v.strictObject({
    at: v.pipe(Duration, v.description('When it happens, counted from the start.')),
    every: field(Period, 'It happens again this often.'),
    until: field(Duration, 'It does not happen again after this time.'),
    during: field(Calls, 'It waits, from its time on, until a mod is in the middle of one of these calls.'),
    session: field(v.pipe(Count, v.minValue(1)), 'Which session, counted from 1 in the order they opened.'),
    optional: OPTIONAL,
    ...ACTIONS,
    ...REPLY_FIELD,
  }),
  v.check(
    event => ACTION_NAMES.filter(name => event[name] !== undefined).length === 1,
    `an event has exactly one of ${ACTION_NAMES.join(', ')}`,
  ),
  v.check(
    ({ reply, prompt, command }) => !reply || (prompt ?? command) !== undefined,
    'reply needs prompt or command beside it',
  ),
)

const COMPARISON_NAMES = [
  'clear',
  'reload',
  'restart',
  'failure',
  'interrupt',
  'subagent',
  'notification',
  'classic',
  'clocks',
] as const
export type ComparisonName = (typeof COMPARISON_NAMES)[number]

const Amount = v.union(
  [Count, v.strictObject({ min: v.optional(Count), max: v.optional(Count) })],
  'write a whole number, or a range such as { min: 1, max: 10 }',
)

const Expectations = v.strictObject({
  findings: field(v.array(v.picklist(RULE_NAMES)), 'Exactly these rules are broken. [] expects none.'),
  mods: field(
    byName(
      v.strictObject({
        ticks: field(Amount, 'How often its timers fire.'),
        calls: field(byName(Amount), 'Calls, by method.'),
        processes: field(byName(Amount), 'Processes, by program.'),
        spend: field(
          v.strictObject({ asked: v.optional(Amount), perTurn: v.optional(Amount), unattended: v.optional(Amount) }),
          'Model requests, by class.',
        ),
        storeBytes: field(Amount, 'The size of its store at the end.'),
        drawn: field(Text, 'Text that is in the last thing it drew.'),
      }),
    ),
    'Expectations, by mod.',
  ),
})

export const Scenario = v.pipe(
  v.strictObject({
    $schema: v.optional(v.string()),
    for: field(Period, 'How long to run. By default 24h.'),
    ...SETUP_FIELDS,
    events: field(v.array(Event), 'What happens when.'),
    compare: field(
      v.array(v.picklist(COMPARISON_NAMES)),
      'What to compare with a twin run that lacks it. By default, clear.',
    ),
    expect: field(Expectations, 'What must hold at the end. Otherwise the exit status is 1.'),
  }),
  v.title('tickover scenario'),
)

/** Every time in it is in milliseconds. */
export type Scenario = v.InferOutput<typeof Scenario>
export type ScenarioEvent = v.InferOutput<typeof Event>
export type Expectations = v.InferOutput<typeof Expectations>
export type Amount = v.InferOutput<typeof Amount>

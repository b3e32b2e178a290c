import * as v from 'valibot'
import { METHODS, nounOf } from '../../api/methods.ts'
import { isMoment, MOMENT, MOMENT_HINT, ZONE_HINT, zoneNamed } from '../calendar.ts'
import { RULES } from '../report.ts'
import { DURATION, DURATION_HINT, MAX_DURATION, parseDuration } from '../units.ts'

/** An optional field, with the words that an editor shows for it. */
const field = <Schema extends v.GenericSchema>(schema: Schema, description: string) =>
  v.optional(v.pipe(schema, v.description(description)))

const fields = v.strictObject
const byName = <Schema extends v.GenericSchema>(schema: Schema) => v.record(v.string(), schema)

const Duration = v.pipe(
  v.union([v.pipe(v.string(), v.regex(DURATION, `write ${DURATION_HINT}`)), v.literal(0)], `write ${DURATION_HINT}`),
  v.transform(given => parseDuration(String(given))),
  v.maxValue(MAX_DURATION, 'the longest time is 366d'),
)
const Period = v.pipe(Duration, v.minValue(1, 'write a time longer than 0'))
const Count = v.pipe(v.number(), v.integer('write a whole number'), v.minValue(0))
const Text = v.pipe(v.string(), v.regex(/\S/, 'write some text'))
const Status = v.pipe(Count, v.minValue(100), v.maxValue(599))
const Files = byName(v.nullable(v.string()))
const Options = byName(byName(v.unknown()))
const Mods = v.union([v.literal(true), Text], 'write true for every mod, or the name of one')

const isCallPattern = (pattern: string): boolean =>
  Object.keys(METHODS).some(method => pattern === method || pattern === `${nounOf(method)}.*`)
const Calls = v.pipe(
  v.array(
    v.pipe(v.string(), v.check(isCallPattern, 'write a method of $ such as process.run, or a noun such as http.*')),
  ),
  v.minLength(1, 'name at least one call'),
)

const ACTIONS = {
  prompt: field(Text, 'The person sends this prompt.'),
  command: field(
    v.pipe(v.string(), v.regex(/^\/\S/, 'a command starts with a slash, as in /status')),
    'The person runs this command, such as "/watch main".',
  ),
  press: field(Text, 'The person presses the button that has this key or label.'),
  answer: field(Text, "The person answers a mod's open question."),
  files: field(Files, 'These files get new text. null removes one.'),
  reload: field(Mods, 'A hot reload, of every mod or of the one named.'),
  clear: field(v.literal(true), 'The person runs /clear.'),
  options: field(Options, 'New options, by mod. The mod reloads.'),
  disable: field(Mods, 'The mod is turned off.'),
  enable: field(Mods, 'The mod is turned on again.'),
  sleep: field(Period, 'The machine sleeps this long. Timers that fell due fire once on waking.'),
  slow: field(
    fields({ calls: Calls, by: Period, for: field(Period, 'How long this lasts. By default, to the end.') }),
    'These calls take this much longer.',
  ),
  fail: field(
    fields({
      calls: Calls,
      message: field(Text, 'The reason that the mod is given.'),
      for: field(Period, 'How long this lasts. By default, to the end.'),
    }),
    'These calls reject.',
  ),
  open: field(v.literal(true), 'Another session starts, on the same store and files.'),
  close: field(v.literal(true), 'The session ends.'),
}
export const ACTION_NAMES = Object.keys(ACTIONS) as (keyof typeof ACTIONS)[]

const Event = v.pipe(
  fields({
    at: v.pipe(Duration, v.description('When it happens, counted from the start.')),
    every: field(Period, 'It happens again this often.'),
    until: field(Duration, 'It does not happen again after this time.'),
    during: field(Calls, 'It waits, from its time on, until a mod is in the middle of one of these calls.'),
    session: field(v.pipe(Count, v.minValue(1)), 'Which session, counted from 1 in the order they opened.'),
    ...ACTIONS,
  }),
  v.check(
    event => ACTION_NAMES.filter(name => event[name] !== undefined).length === 1,
    `an event has exactly one of ${ACTION_NAMES.join(', ')}`,
  ),
)

const reply = <Entries extends v.ObjectEntries>(subject: string, entries: Entries) =>
  v.array(
    fields({
      match: field(v.string(), `Text that ${subject} must contain. By default, anything matches.`),
      from: field(Duration, 'It applies from this time on.'),
      until: field(Duration, 'It applies before this time.'),
      takes: field(Duration, 'How long the reply takes.'),
      ...entries,
    }),
  )

const Replies = fields({
  process: field(
    reply('the command line', {
      stdout: field(v.string(), 'Its output.'),
      stderr: field(v.string(), 'Its error output.'),
      exitCode: field(v.pipe(Count, v.maxValue(255)), 'By default 0.'),
      missing: field(v.boolean(), 'The program is not installed.'),
    }),
    'Replies to processes. The first that matches is used.',
  ),
  http: field(
    reply('the URL', {
      status: field(Status, 'By default 200.'),
      headers: field(byName(v.string()), 'Its headers.'),
      body: field(v.unknown(), 'Text, or a value that is sent as JSON.'),
      error: field(Text, 'The request fails with this message.'),
    }),
    'Replies to requests. The first that matches is used.',
  ),
  model: field(
    reply('the last prompt', {
      text: field(v.string(), 'What the model says.'),
      tools: field(
        v.array(fields({ name: Text, input: v.optional(byName(v.unknown())) })),
        'Tools that it calls in a turn before it says that.',
      ),
      status: field(v.pipe(Status, v.minValue(400)), 'The request fails with this status.'),
    }),
    'Replies of the model. The first that matches is used.',
  ),
})

const Amount = v.union(
  [Count, fields({ min: v.optional(Count), max: v.optional(Count) })],
  'write a whole number, or a range such as { min: 1, max: 10 }',
)

const Expectations = fields({
  findings: field(v.array(v.picklist(RULES)), 'Exactly these rules are broken. [] expects none.'),
  mods: field(
    byName(
      fields({
        ticks: field(Amount, 'How often its timers fire.'),
        calls: field(byName(Amount), 'Calls, by method.'),
        processes: field(byName(Amount), 'Processes, by program.'),
        spend: field(
          fields({ asked: v.optional(Amount), perTurn: v.optional(Amount), unattended: v.optional(Amount) }),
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
  fields({
    $schema: v.optional(v.string()),
    for: field(Period, 'How long to run. By default 24h.'),
    from: field(
      v.pipe(v.string(), v.regex(MOMENT, `write ${MOMENT_HINT}`), v.check(isMoment, 'there is no such date or time')),
      'Where the clock starts.',
    ),
    tz: field(
      v.pipe(
        v.string(),
        v.check(name => zoneNamed(name) !== undefined, `write ${ZONE_HINT}`),
      ),
      'The time zone. By default UTC.',
    ),
    seed: field(Count, 'The seed of all randomness.'),
    headless: field(v.boolean(), 'The session has no screen, as under -p.'),
    env: field(byName(v.string()), 'Environment variables.'),
    files: field(Files, 'Files at the start, over those of the working folder. null hides one.'),
    store: field(byName(byName(v.unknown())), 'Stored values at the start, by mod and key.'),
    options: field(Options, 'Options at the start, by mod.'),
    replies: field(Replies, 'What processes, the network and the model answer.'),
    events: field(v.array(Event), 'What happens when.'),
    expect: field(Expectations, 'What must hold at the end. Otherwise the exit status is 1.'),
  }),
  v.title('tickover scenario'),
)

/** Every time in it is in milliseconds. */
export type Scenario = v.InferOutput<typeof Scenario>
export type ScenarioEvent = v.InferOutput<typeof Event>
export type Replies = v.InferOutput<typeof Replies>
export type Expectations = v.InferOutput<typeof Expectations>
export type Amount = v.InferOutput<typeof Amount>

// How a user describes a virtual session and its world, in a scenario or to `startSession`.
import * as v from 'valibot'
import { METHODS, nounOf } from '../api/methods.ts'
import { DURATION, DURATION_HINT, MAX_DURATION, parseDuration } from '../base/units.ts'
import { isMoment, MOMENT, MOMENT_HINT, ZONE_HINT, zoneNamed } from './calendar.ts'

/** An optional field, with the words that an editor shows for it. */
export const field = <Schema extends v.GenericSchema>(schema: Schema, description: string) =>
  v.optional(v.pipe(schema, v.description(description)))

export const byName = <Schema extends v.GenericSchema>(schema: Schema) => v.record(v.string(), schema)

export const Duration = v.pipe(
  v.union([v.pipe(v.string(), v.regex(DURATION, `write ${DURATION_HINT}`)), v.literal(0)], `write ${DURATION_HINT}`),
  v.transform(given => parseDuration(String(given))),
  v.maxValue(MAX_DURATION, 'the longest time is 366d'),
)
export const Period = v.pipe(Duration, v.minValue(1, 'write a time longer than 0'))
export const Count = v.pipe(v.number(), v.integer('write a whole number'), v.minValue(0))
export const Text = v.pipe(v.string(), v.regex(/\S/, 'write some text'))
const Status = v.pipe(Count, v.minValue(100), v.maxValue(599))
export const Files = byName(v.nullable(v.string()))
export const Options = byName(byName(v.unknown()))

const isCallPattern = (pattern: string): boolean =>
  Object.keys(METHODS).some(method => pattern === method || pattern === `${nounOf(method)}.*`)
export const Calls = v.pipe(
  v.array(
    v.pipe(v.string(), v.check(isCallPattern, 'write a method of $ such as process.run, or a noun such as http.*')),
  ),
  v.minLength(1, 'name at least one call'),
)

const lasting = field(Period, 'How long this lasts. By default, to the end.')
export const Slow = v.strictObject({ calls: Calls, by: Period, for: lasting })
export const Fail = v.strictObject({
  calls: Calls,
  message: field(Text, 'The reason that the mod is given.'),
  for: lasting,
})

export const OPTIONAL = field(v.boolean(), 'It gets no note if it has no effect.')

const reply = <Entries extends v.ObjectEntries>(subject: string, entries: Entries) =>
  v.array(
    v.strictObject({
      match: field(v.string(), `Text that ${subject} must contain. By default, anything matches.`),
      from: field(Duration, 'It applies from this time on.'),
      until: field(Duration, 'It applies before this time.'),
      takes: field(Duration, 'How long the reply takes.'),
      optional: OPTIONAL,
      ...entries,
    }),
  )

const TokenCounts = v.strictObject({
  input_tokens: v.optional(Count),
  output_tokens: v.optional(Count),
  cache_read_input_tokens: v.optional(Count),
  cache_creation_input_tokens: v.optional(Count),
})

const RateLimit = v.strictObject({
  kind: v.pipe(Text, v.description('Such as five_hour or seven_day.')),
  percentUsed: v.pipe(v.number(), v.minValue(0)),
  resets: field(Duration, 'When the window resets, counted from the start.'),
})

const OUTPUT = {
  stdout: field(v.string(), 'Its output.'),
  stderr: field(v.string(), 'Its error output.'),
  exitCode: field(v.pipe(Count, v.maxValue(255)), 'By default 0.'),
}

const CALL = {
  name: Text,
  input: v.optional(byName(v.unknown())),
  result: field(
    v.strictObject({ ...OUTPUT, takes: field(Duration, 'How long it runs.') }),
    'For Bash: what the command does.',
  ),
  permission: field(
    v.strictObject({
      answer: field(v.picklist(['allow', 'refuse']), 'By default allow.'),
      after: field(Duration, 'How long the person takes.'),
    }),
    'The call is made in the default permission mode, and the person answers this.',
  ),
  standIn: field(
    v.strictObject({ text: v.optional(v.string()), error: v.optional(Text) }),
    'For a tool that the session lacks, such as WebSearch or one of an MCP server: what it answers, or fails with.',
  ),
  tokens: field(Count, 'What its result adds to the context, in place of its real size.'),
}

export type ScriptedCall = v.InferOutput<v.ObjectSchema<typeof CALL, undefined>> & { reply?: TurnReply | undefined }

const ScriptedCall: v.GenericSchema<unknown, ScriptedCall> = v.pipe(
  v.strictObject({
    ...CALL,
    reply: field(
      v.lazy(() => TurnReply),
      'For Agent: what the subagent does.',
    ),
  }),
  v.check(({ name, result }) => !result || name === 'Bash', 'only a Bash call takes a result'),
  v.check(({ name, reply }) => !reply || name === 'Agent', 'only an Agent call takes a reply'),
)

const TURN = {
  text: field(v.string(), 'What the model says.'),
  tools: field(v.array(ScriptedCall), 'Tools that it calls in a turn before it says that.'),
  status: field(v.pipe(Status, v.minValue(400)), 'The request fails with this status, after the tools.'),
  usage: field(TokenCounts, "Its token counts. Each that is left out follows from the request's and the reply's size."),
  rateLimits: field(v.array(RateLimit), "The account's rate-limit windows, from this reply on."),
}

export const TurnReply = v.strictObject({ ...TURN, takes: field(Duration, 'How long each request takes.') })
export type TurnReply = v.InferOutput<typeof TurnReply>

const Replies = v.strictObject({
  process: field(
    reply('the command line', {
      ...OUTPUT,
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
  mcp: field(
    reply('the arguments, as JSON,', {
      server: v.pipe(Text, v.description("As $.mcp.call takes it. A plugin's own is plugin:<plugin>:<key>.")),
      tool: Text,
      text: field(v.string(), 'What the tool answers.'),
      structured: field(byName(v.unknown()), 'Its structured result.'),
      error: field(Text, 'The tool fails with this message.'),
    }),
    "Replies of MCP servers' tools. The first that matches is used.",
  ),
  model: field(reply('the last prompt', TURN), 'Replies of the model. The first that matches is used.'),
})

export const SETUP_FIELDS = {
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
  workday: field(v.boolean(), 'A seeded person and model work on the sample project for eight hours.'),
  project: field(v.boolean(), 'The working folder is a sample project, on which git, gh and other programs answer.'),
  skipClassic: field(v.boolean(), "Mods' classic.* hooks are skipped, as on a Team plan."),
  answerAfter: field(Duration, 'The person answers each question that is open this long, with each option in turn.'),
  env: field(byName(v.string()), 'Environment variables.'),
  files: field(Files, 'Files at the start, over those of the working folder. null hides one.'),
  store: field(byName(byName(v.unknown())), 'Stored values at the start, by mod and key.'),
  options: field(Options, 'Options at the start, by mod.'),
  replies: field(Replies, 'What processes, the network, MCP servers and the model answer.'),
}

/** Every time in it is in milliseconds. */
export type VirtualSetup = v.InferOutput<v.ObjectSchema<typeof SETUP_FIELDS, undefined>>
export type Slow = v.InferOutput<typeof Slow>
export type Fail = v.InferOutput<typeof Fail>

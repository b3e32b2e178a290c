// A seeded person and model, written out as a scenario's events and replies.
import { DEFAULT_MODEL } from '../../agent/options.ts'
import { factsOf, modelIdOf } from '../../api/models.ts'
import { DAY, HOUR, MINUTE, SECOND } from '../../base/units.ts'
import { seededIds } from '../../worlds/virtual/ids.ts'
import type { SessionAction } from '../actions.ts'
import type { TurnReply, VirtualSetup } from '../schema.ts'
import { FOLLOW_UPS, feature, incidents, TOPICS, type Turn } from './episodes.ts'

export type DayEvent = SessionAction & { readonly at: number; readonly optional?: boolean | undefined }

export interface Workday extends Pick<VirtualSetup, 'project' | 'answerAfter' | 'replies'> {
  readonly for: number
  readonly events: DayEvent[]
}

/** The breaks come after these shares of the turns. The rate limit resets during the second. */
const [LUNCH_AT, RESET_AT, COMPACT_AT] = [0.45, 0.65, 0.8]
const PEAK_LIMIT = 93
/** Just short of where the engine would compact by itself. */
const PEAK_CONTEXT = 0.81
const ANSWER_MS = 10 * SECOND
const WINDOW_MS = 5 * HOUR
/** For a tool that the project's programs answer. */
const TOOL_MS = 2 * SECOND

/** About how long a turn takes, with its subagents and what it leaves running. */
function lengthOf({ tools = [], takes = 0 }: TurnReply): number {
  const waits = tools.map(({ name, result, permission, reply }) => {
    const own = result?.takes ?? (name === 'AskUserQuestion' ? ANSWER_MS : name === 'Bash' ? 3 * TOOL_MS : 0)
    return takes + own + (permission?.after ?? 0) + (reply ? lengthOf(reply) : 0)
  })
  return waits.reduce((sum, ms) => sum + ms, takes + TOOL_MS)
}

/** The features' turns in order, with the incidents among them. */
function turnsOf(features: number, random: () => number): Turn[] {
  const shuffled = <T>(list: readonly T[]): T[] =>
    list
      .map(item => ({ item, rank: random() }))
      .sort((one, other) => one.rank - other.rank)
      .map(({ item }) => item)
  const turns = shuffled(TOPICS).slice(0, features).flatMap(feature)
  for (const incident of shuffled(incidents())) turns.splice(1 + Math.floor(random() * turns.length), 0, incident)
  return turns
}

/** Gives the results of reads and commands the size that they would have in a real project. */
function fillContext(turns: readonly Turn[], tokens: number): void {
  const calls = turns.flatMap(({ reply }) => reply.tools ?? []).filter(({ name }) => /^(Read|Grep|Bash)$/.test(name))
  for (const call of calls) call.tokens = Math.round(tokens / calls.length)
}

/** Eight hours of work, then the night. The `short` day has each kind of thing once, in about half an hour. */
export function workday({ seed = 0, short = false }: { seed?: number | undefined; short?: boolean } = {}): Workday {
  const nextId = seededIds(seed)
  const random = (): number => Number.parseInt(nextId().slice(0, 8), 16) / 2 ** 32
  const seconds = (ms: number): number => Math.round(ms / SECOND) * SECOND
  const turns = turnsOf(short ? 1 : 5, random)
  const [lunch = 0, reset = 0, compact = 0] = [LUNCH_AT, RESET_AT, COMPACT_AT].map(share =>
    Math.round(share * turns.length),
  )
  const peak = PEAK_CONTEXT * factsOf(modelIdOf(DEFAULT_MODEL, {})).window
  fillContext(turns.slice(0, compact), peak)
  fillContext(turns.slice(compact), peak / 5)

  // The long day's turns are spread over the morning, the time until the limit resets, and the afternoon.
  const stretches = [
    { first: 0, end: lunch, from: 2 * MINUTE, to: 3 * HOUR },
    { first: lunch, end: reset, from: 4 * HOUR + 5 * MINUTE, to: WINDOW_MS },
    { first: reset, end: turns.length, from: WINDOW_MS + 5 * MINUTE, to: 8 * HOUR },
  ]
  const events: DayEvent[] = []
  let free = 5 * SECOND
  let resets = WINDOW_MS
  for (const { first, end, from, to } of stretches) {
    if (short && first === lunch) free += 6 * MINUTE
    if (short && first === reset) resets = free
    for (const [offset, { prompt, reply, stopsAfter }] of turns.slice(first, end).entries()) {
      const at = short
        ? free
        : Math.max(free, seconds(from + ((to - from) * (offset + 0.7 * random())) / (end - first)))
      reply.takes = short ? SECOND : seconds((3 + 6 * random()) * SECOND)
      events.push({ at, prompt, reply, optional: true })
      if (stopsAfter) events.push({ at: at + stopsAfter, interrupt: true, optional: true })
      free = at + (stopsAfter ?? lengthOf(reply)) + 5 * SECOND
      if (first + offset + 1 !== compact) continue
      events.push({ at: free, command: '/compact', optional: true })
      free += 30 * SECOND
    }
  }

  for (const [index, { reply }] of turns.entries()) {
    const isAfter = index >= reset
    const share = isAfter ? (index - reset + 1) / turns.length : (index + 1) / reset
    reply.rateLimits = [
      { kind: 'five_hour', percentUsed: Math.round(share * PEAK_LIMIT), resets: resets + (isAfter ? WINDOW_MS : 0) },
      { kind: 'seven_day', percentUsed: Math.round(30 + (15 * index) / turns.length), resets: 4 * DAY },
    ]
  }
  return { for: short ? free + MINUTE : DAY, project: true, answerAfter: ANSWER_MS, events, replies: FOLLOW_UPS }
}

type Described = Pick<VirtualSetup, 'workday' | 'seed' | 'project' | 'answerAfter' | 'replies'> & {
  readonly for?: number | undefined
  readonly events?: readonly DayEvent[] | undefined
}

/** Writes out `workday: true`. The setup's own events and replies keep their places, and its replies come first. */
export function withWorkday<Setup extends Described>(setup: Setup): Setup & Described {
  if (!setup.workday) return setup
  const day = workday({ seed: setup.seed })
  const { replies = {}, events = [], answerAfter = day.answerAfter } = setup
  return {
    ...setup,
    workday: undefined,
    project: true,
    answerAfter,
    events: [...events, ...day.events.filter(({ at }) => at < (setup.for ?? DAY))],
    replies: {
      ...replies,
      http: [...(replies.http ?? []), ...FOLLOW_UPS.http],
      model: [...(replies.model ?? []), ...FOLLOW_UPS.model],
    },
  }
}

// A busy mod cannot afford hours of pauses. The long ones are cut, and what happens in quick succession keeps its pace.
import { DAY } from '../base/units.ts'
import type { Scenario } from '../simulate/scenario/schema.ts'

const sum = (numbers: readonly number[]): number => numbers.reduce((all, one) => all + one, 0)

/** The length to which the longest pauses must be cut for all to fit in `total`. */
function capFor(pauses: readonly number[], total: number): number {
  const sorted = pauses.toSorted((a, b) => a - b)
  let rest = total
  for (const [index, pause] of sorted.entries()) {
    const share = rest / (sorted.length - index)
    if (pause > share) return share
    rest -= pause
  }
  return Number.POSITIVE_INFINITY
}

/** The scenario in about `longestMs`, with no pause cut to less than `leastPauseMs`. */
export function shortened(scenario: Scenario, longestMs: number, leastPauseMs: number): Scenario {
  const { for: end = DAY, events, replies } = scenario
  if (end <= longestMs) return scenario
  const spells = Object.values(replies ?? {}).flatMap(list => list ?? [])
  const marks = [
    ...(events ?? []).flatMap(({ at, until, sleep = 0, slow, fail }) => [
      at,
      until,
      at + sleep,
      at + ((slow ?? fail)?.for ?? 0),
    ]),
    ...spells.flatMap(({ from, until }) => [from, until]),
  ]
  const times = [...new Set([0, end, ...marks.map(time => Math.min(time ?? 0, end))])].sort((a, b) => a - b)
  // Sleep costs nothing, and a slow call needs its time.
  const isKept = (from: number): boolean => (events ?? []).some(({ at, sleep = 0 }) => at <= from && from < at + sleep)
  const slowest = Math.max(
    0,
    ...(events ?? []).map(({ slow }) => slow?.by ?? 0),
    ...spells.map(({ takes = 0 }) => takes),
  )
  const pauses = times
    .slice(1)
    .map((to, index) => ({ from: times[index] ?? 0, to }))
    .filter(({ from }) => !isKept(from))
  const cap = Math.max(
    capFor(
      pauses.map(({ from, to }) => to - from),
      longestMs,
    ),
    leastPauseMs + slowest,
  )
  // Whole seconds are cut, so that an event which was off the ticks stays off them.
  const cutBefore = (time: number): number =>
    sum(pauses.map(({ from, to }) => (to <= time ? Math.floor(Math.max(to - from - cap, 0) / 1000) * 1000 : 0)))
  const moved = (time: number): number => time - cutBefore(time)
  const lasting = <T extends { for?: number | undefined }>(spell: T, at: number): T =>
    spell.for ? { ...spell, for: moved(at + spell.for) - moved(at) } : spell

  const movedEvents = events?.map(event => {
    const { at, every, until = end, slow, fail } = event
    const pace = (moved(until) - moved(at)) / (until - at) || 1
    return {
      ...event,
      at: moved(at),
      ...(every && { every: Math.ceil(every * pace), until: moved(until) }),
      ...(slow && { slow: lasting(slow, at) }),
      ...(fail && { fail: lasting(fail, at) }),
    }
  })
  const movedReplies = Object.entries(replies ?? {}).map(([kind, list]) => [
    kind,
    list?.map(reply => ({
      ...reply,
      ...(reply.from && { from: moved(reply.from) }),
      ...(reply.until && { until: moved(reply.until) }),
    })),
  ])
  return {
    ...scenario,
    for: moved(end),
    ...(events && { events: movedEvents }),
    ...(replies && { replies: Object.fromEntries(movedReplies) }),
  }
}

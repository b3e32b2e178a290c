// The places on the timeline that a reader is taken to.
import type { Position } from '../../../base/errors.ts'
import { timesOf } from '../../series.ts'
import type { Track } from '../../timeline.ts'
import { type PageData, sourceKey } from '../data.ts'
import { around, type Choice, type TimelineRow } from './rows.ts'

type Finding = PageData['findings'][number]

export interface PlacedFinding extends Choice {
  readonly finding: Finding
}

/** Several timers or sessions may share a finding's line. It belongs to the lane that was on that line at its time. */
export function placeFinding(rows: readonly TimelineRow[], finding: Finding): PlacedFinding[] {
  const { rule, mod, at } = finding
  const isThere = (position: Position | undefined): boolean => !!position && sourceKey(position) === sourceKey(finding)
  const telling: Track['kind'] = rule.endsWith('spend') ? 'spend' : 'failure'
  const own = rows.filter(({ lane }) => lane.mod === mod)
  const onLine = own.filter(({ lane, tracks }) => [lane, ...tracks].some(({ position }) => isThere(position)))

  const clues = (onLine.length > 0 ? onLine : own).flatMap(row => {
    const isWhole = onLine.length === 0 || isThere(row.lane.position)
    const tracks = row.tracks.filter(({ position }) => isWhole || isThere(position))
    return [
      ...tracks.map(({ kind, times }) => ({ times, rank: kind === telling ? 0 : 2 })),
      { times: timesOf(row.lane.changes), rank: 1 },
    ].map(({ times, rank }) => {
      const distance = Math.min(Number.MAX_VALUE, ...around(times, at).map(time => Math.abs(time - at)))
      return { row, rank, distance }
    })
  })
  const [best] = clues.sort((a, b) => a.distance - b.distance || a.rank - b.rank)
  return best ? [{ row: best.row, time: at, finding }] : []
}

/** The dots of some kinds that lie around `time` in any lane, in order. */
export const dotsAround = (rows: readonly TimelineRow[], kinds: readonly Track['kind'][], time: number): Choice[] =>
  rows
    .flatMap(row =>
      row.tracks
        .filter(({ kind }) => kinds.includes(kind))
        .flatMap(({ times }) => around(times, time).map(found => ({ row, time: found }))),
    )
    .sort((a, b) => a.time - b.time)

/** The page opens on the earliest spending, or else failure, since that is what a reader came for. */
export function firstChoice(rows: readonly TimelineRow[], findings: readonly PlacedFinding[]): Choice | undefined {
  const first = (kind: Track['kind']): Choice | undefined => dotsAround(rows, [kind], 0)[0]
  return first('spend') ?? first('failure') ?? findings[0] ?? first('tick') ?? first('call')
}

import { firstFrom, timesOf } from '../../series.ts'
import type { Lane, Track } from '../../timeline.ts'

export interface TrackTimes extends Omit<Track, 'owners'> {
  readonly times: Float64Array
  readonly owners: Float64Array
}

export interface TimelineRow {
  readonly lane: Lane
  readonly tracks: readonly TrackTimes[]
  /** Absent from the lane of a mod's hooks. */
  readonly ticks: TrackTimes | undefined
  /** The tracks that get dots. A tick's calls do not, since its own dot stands for them. */
  readonly dotted: readonly TrackTimes[]
}

export interface Choice {
  readonly row: TimelineRow
  readonly time: number
}

const PAINT_ORDER: readonly Track['kind'][] = ['call', 'tick', 'failure', 'spend']

export function rowOf(lane: Lane): TimelineRow {
  const tracks = lane.tracks.map(track => ({ ...track, times: timesOf(track.runs), owners: timesOf(track.owners) }))
  const ticks = tracks.find(track => track.kind === 'tick')
  const dotted = tracks
    .filter(track => !ticks || track.kind !== 'call')
    .sort((a, b) => PAINT_ORDER.indexOf(a.kind) - PAINT_ORDER.indexOf(b.kind))
  return { lane, tracks, ticks, dotted }
}

/** Those of `times` that lie on either side of `time`, or at it. */
export function around(times: Float64Array, time: number): number[] {
  const [from, after] = rangeAt(times, time)
  return [times[from - 1], times[from], times[after]].filter(found => found !== undefined)
}

/** The first index of `time`, and the one after its last. */
export const rangeAt = (times: Float64Array, time: number): [number, number] => [
  firstFrom(times, time),
  firstFrom(times, time + 1e-3),
]

/** The same for a row's dots and blocks. */
export const timesAround = ({ dotted, lane }: TimelineRow, time: number): number[] =>
  [...dotted.flatMap(({ times }) => around(times, time)), ...lane.starts.map(start => start.from)].sort((a, b) => a - b)

export const nearest = (row: TimelineRow, time: number): number =>
  timesAround(row, time).sort((a, b) => Math.abs(a - time) - Math.abs(b - time))[0] ?? time

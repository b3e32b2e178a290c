import { firstFrom, timesOf } from '../../series.ts'
import type { Lane, Track } from '../../timeline.ts'

interface TrackTimes extends Track {
  readonly times: Float64Array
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
  const tracks = lane.tracks.map(track => ({ ...track, times: timesOf(track.runs) }))
  const ticks = tracks.find(track => track.kind === 'tick')
  const dotted = tracks
    .filter(track => !ticks || track.kind !== 'call')
    .sort((a, b) => PAINT_ORDER.indexOf(a.kind) - PAINT_ORDER.indexOf(b.kind))
  return { lane, tracks, ticks, dotted }
}

/** The times of a row's dots and blocks that lie on either side of `time`, or at it. */
export function timesAround({ dotted, lane }: TimelineRow, time: number): number[] {
  const near = dotted.flatMap(({ times }) => {
    const [from, after] = [firstFrom(times, time), firstFrom(times, time + 1e-3)]
    return [times[from - 1], times[from], times[after]].filter(found => found !== undefined)
  })
  return [...near, ...lane.starts.map(start => start.from)].sort((a, b) => a - b)
}

export const nearest = (row: TimelineRow, time: number): number =>
  timesAround(row, time).sort((a, b) => Math.abs(a - time) - Math.abs(b - time))[0] ?? 0

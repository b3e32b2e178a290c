import type { Position } from '../base/errors.ts'
import type { Runs } from './series.ts'

// Every time here is in milliseconds from the start of the run.

/** One thing that a lane's work did again and again, such as a call from one line. */
export interface Track {
  readonly kind: 'tick' | 'call' | 'spend' | 'failure'
  readonly label: string
  readonly position?: Position | undefined
  readonly count: number
  readonly runs: Runs
  /** For each time, which of the lane's ticks did it, counted from 1. A slow tick works on after the next has begun. */
  readonly owners: Runs
}

export interface Span {
  readonly label: string
  readonly from: number
  readonly to: number
}

/** The timers that one line of a mod sets, or all that its hooks do. */
export interface Lane {
  readonly mod: string
  /** Counted from 1. */
  readonly session: number
  readonly label: string
  readonly position?: Position | undefined
  readonly tracks: readonly Track[]
  /** Each run of `session.start`. */
  readonly starts: readonly Span[]
  /** When its timers were set, and when its session was cleared or its mod unloaded. */
  readonly changes: Runs
}

/** Something that the scenario did. */
export interface Marker {
  readonly kind: 'reload' | 'clear' | 'sleep' | 'person' | 'other'
  readonly label: string
  readonly runs: Runs
  /** How long each lasts. */
  readonly ms: number
}

export interface Timeline {
  readonly lanes: readonly Lane[]
  readonly markers: readonly Marker[]
}

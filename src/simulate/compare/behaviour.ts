// What one mod was seen to do in one run, in a form that can be set beside another run.
import type { Position } from '../../base/errors.ts'
import type { Timer } from '../observer.ts'

/** `shown` and `stored` last until the next effect in their place. The others happen once. */
export type EffectKind = 'shown' | 'stored' | 'said' | 'answered' | 'told' | 'called'

export interface Effect {
  readonly kind: EffectKind
  /** For people: `the status`, `the answer to /todo`, `the stored "notes"`. */
  readonly place: string
  /** JSON where it is stored. Empty where the place was emptied. */
  readonly text: string
  readonly at: number
  readonly position: Position | undefined
}

export interface StateUse {
  readonly key: string
  readonly at: number
  readonly position: Position | undefined
}

/** An event that the engine raised. */
export interface Moment {
  readonly event: string
  readonly at: number
  readonly e: Readonly<Record<string, unknown>>
}

export class Behaviour {
  readonly effects: Effect[] = []
  /** Repeating timers that were live at the end. */
  readonly timers = new Set<Timer>()
  /** The sites of all repeating timers that were ever set. */
  readonly armed = new Set<string>()
  readonly stateWrites: (StateUse & { readonly isFromStart: boolean })[] = []
  readonly unsetReads: StateUse[] = []

  constructor(readonly moments: readonly Moment[]) {}

  between(from: number, to: number, ...kinds: EffectKind[]): Effect[] {
    return this.effects.filter(({ kind, at }) => at >= from && at < to && kinds.includes(kind))
  }

  since(from: number, ...kinds: EffectKind[]): Effect[] {
    return this.between(from, Number.POSITIVE_INFINITY, ...kinds)
  }

  /** By place: what it held just before that time, or else at the end. */
  held(kind: 'shown' | 'stored', before = Number.POSITIVE_INFINITY): Map<string, Effect> {
    return new Map(this.between(Number.NEGATIVE_INFINITY, before, kind).map(effect => [effect.place, effect]))
  }

  /** What it left on show and in the store, and all else that it did from that time on. */
  outcome(from: number): Effect[] {
    const passing = this.since(from, 'answered', 'told', 'said', 'called')
    return [...this.held('stored').values(), ...this.held('shown').values(), ...passing]
  }

  timersAt(site: string): number {
    return [...this.timers].filter(timer => timer.site === site).length
  }
}

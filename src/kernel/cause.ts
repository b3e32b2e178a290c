import { PER_TURN_WAIT_MS } from '../base/limits.ts'
import type { Clock } from './loop/clock.ts'
import { Stopwatch } from './loop/stopwatch.ts'

export const SPEND_CLASSES = ['asked', 'perTurn', 'unattended'] as const
export type SpendClass = (typeof SPEND_CLASSES)[number]

/** Once its dispatch has closed, work that the person started may still wait this often and spend this much. */
export const AFTER_CLOSE = { waits: 1, requests: 10 } as const

/** By mod: the requests made for one command or one turn, and for the turns that mods started from it. */
export type RequestCounts = Map<string, number>

/** The event outside the mods from which some work descends. */
export interface Root {
  readonly class: SpendClass
  /** For people: `/longrun`, `session.start`, `tick`. */
  readonly label: string
  /** Whose command, control or question it was. To every other mod the work is unattended. */
  readonly mod?: string
  /** `next.origin` of the engine's events, where they come from a subagent that a mod spawned. */
  readonly origin?: string | undefined
  isOpen: boolean
  /** In a simulation, the time of its first event. */
  beganAt?: number
  lateRequests?: Map<string, number>
  /** Unset for what is neither a command nor a turn. */
  readonly requests?: RequestCounts
}

/** One firing of a timer. */
export interface Tick {
  readonly timer: number
  readonly count: number
  readonly beganAt: number
  /** What a simulation knows of the timer. An entry in a `WeakMap` would cost as much as the tick. */
  source: object | undefined
}

/** Why a piece of a mod's work is happening, which decides whether it may spend the person's quota. */
export class Cause {
  /** Set for the work of a draw, which depends on the state that it reads. */
  draw: { read(key: string): void } | undefined
  /** How many waits, one after another, have ended since the root closed. */
  waits = 0
  /** For a hook's `perTurn` work: how long it has waited. Going by the clock covers every way to wait. */
  stopwatch: Stopwatch | undefined

  private constructor(
    readonly root: Root,
    /** The nearest timer that the work descends from. */
    readonly tick?: Tick,
  ) {}

  static asked(mod: string, label = 'asked'): Cause {
    return new Cause({ class: 'asked', label, mod, isOpen: true, requests: new Map() })
  }

  static perTurn(label = 'turn'): Cause {
    return new Cause({ class: 'perTurn', label, isOpen: true, requests: new Map() })
  }

  /** For the turn that a mod's prompt starts. Only the person's asking carries over, so a chain is soon unattended. */
  static promptedBy(spendClass: SpendClass, requests: RequestCounts = new Map()): Cause {
    return new Cause({
      class: spendClass === 'asked' ? 'perTurn' : 'unattended',
      label: 'turn',
      isOpen: true,
      requests,
    })
  }

  /** For a subagent's run, which may outlive what started it, and goes on with its count of requests. */
  static forSubagent(isAttended: boolean, requests: RequestCounts = new Map(), origin?: string): Cause {
    return new Cause({
      class: isAttended ? 'perTurn' : 'unattended',
      label: 'subagent',
      isOpen: true,
      requests,
      origin,
    })
  }

  static unattended(label: string, tick?: Tick): Cause {
    return new Cause({ class: 'unattended', label, isOpen: true }, tick)
  }

  /** The dispatch, or the turn, is over. */
  close(): void {
    this.root.isOpen = false
  }

  /** For one hook's run, so that its waits count against no other. */
  fork(clock: Clock): Cause {
    const cause = new Cause(this.root, this.tick)
    cause.waits = this.waits
    cause.draw = this.draw
    if (this.root.class === 'perTurn') cause.stopwatch = new Stopwatch(clock, this.stopwatch?.ms)
    return cause
  }

  /** A wait that began at `waitsBefore` has ended. Waits side by side count as one. */
  waited(waitsBefore: number): void {
    if (!this.root.isOpen) this.waits = Math.max(this.waits, waitsBefore + 1)
  }

  /** For the callback of a one-shot timer that was set at the fork `before`. */
  afterTimer({ waits: waitsBefore, stopwatch }: Cause, tick: Tick): Cause {
    // The callback may only resolve a promise that the setter awaits, so the setter has waited too.
    this.waited(waitsBefore)
    const cause = new Cause(this.root, tick)
    cause.waits = waitsBefore
    cause.stopwatch = stopwatch
    cause.waited(waitsBefore)
    return cause
  }

  classFor(mod: string): SpendClass {
    const { root } = this
    if (root.mod !== undefined && root.mod !== mod) return 'unattended'
    if ((this.stopwatch?.ms ?? 0) > PER_TURN_WAIT_MS) return 'unattended'
    if (root.isOpen) return root.class
    const isWithin = this.waits <= AFTER_CLOSE.waits && (root.lateRequests?.get(mod) ?? 0) < AFTER_CLOSE.requests
    return isWithin ? root.class : 'unattended'
  }

  /** What a request of the mod's counts towards. Unattended work that outlives its root has only the hourly limit. */
  requestCountsFor(mod: string): RequestCounts | undefined {
    return this.root.isOpen || this.classFor(mod) !== 'unattended' ? this.root.requests : undefined
  }

  /** Counts one request that is being sent, and gives its class. */
  spend(mod: string): SpendClass {
    const spendClass = this.classFor(mod)
    if (!this.root.isOpen && spendClass !== 'unattended') {
      this.root.lateRequests ??= new Map()
      this.root.lateRequests.set(mod, (this.root.lateRequests.get(mod) ?? 0) + 1)
    }
    return spendClass
  }
}

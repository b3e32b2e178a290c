export const SPEND_CLASSES = ['asked', 'perTurn', 'unattended'] as const
export type SpendClass = (typeof SPEND_CLASSES)[number]

/** Once its dispatch has closed, work that the person started may still wait this often and spend this much. */
export const AFTER_CLOSE = { waits: 1, requests: 10 } as const

/** The event outside the mods from which some work descends. */
export interface Root {
  readonly class: SpendClass
  /** For people: `/longrun`, `session.start`, `tick`. */
  readonly label: string
  /** Whose command, control or question it was. To every other mod the work is unattended. */
  readonly mod?: string
  isOpen: boolean
  lateRequests?: Map<string, number>
}

/** One firing of a timer. */
export interface Tick {
  readonly timer: number
  readonly count: number
}

/** Why a piece of a mod's work is happening, which decides whether it may spend the person's quota. */
export class Cause {
  /** Set while drawing: collects the keys of the state that is read. */
  reads: Set<string> | undefined
  /** How many waits, one after another, have ended since the root closed. */
  waits = 0

  private constructor(
    readonly root: Root,
    /** The nearest timer that the work descends from. */
    readonly tick?: Tick,
  ) {}

  static asked(mod: string, label = 'asked'): Cause {
    return new Cause({ class: 'asked', label, mod, isOpen: true })
  }

  static perTurn(label = 'turn'): Cause {
    return new Cause({ class: 'perTurn', label, isOpen: true })
  }

  static unattended(label: string, tick?: Tick): Cause {
    return new Cause({ class: 'unattended', label, isOpen: true }, tick)
  }

  /** The dispatch, or the turn, is over. */
  close(): void {
    this.root.isOpen = false
  }

  /** For one hook's run, so that its waits count against no other. */
  fork(): Cause {
    const cause = new Cause(this.root, this.tick)
    cause.waits = this.waits
    cause.reads = this.reads
    return cause
  }

  /** A wait that began at `waitsBefore` has ended. Waits side by side count as one. */
  waited(waitsBefore: number): void {
    if (!this.root.isOpen) this.waits = Math.max(this.waits, waitsBefore + 1)
  }

  /** For the callback of a one-shot timer that was set at `waitsBefore`. */
  afterTimer(waitsBefore: number, tick: Tick): Cause {
    // The callback may only resolve a promise that the setter awaits, so the setter has waited too.
    this.waited(waitsBefore)
    const cause = new Cause(this.root, tick)
    cause.waits = waitsBefore
    cause.waited(waitsBefore)
    return cause
  }

  classFor(mod: string): SpendClass {
    const { root } = this
    if (root.mod !== undefined && root.mod !== mod) return 'unattended'
    if (root.isOpen) return root.class
    const isWithin = this.waits <= AFTER_CLOSE.waits && (root.lateRequests?.get(mod) ?? 0) < AFTER_CLOSE.requests
    return isWithin ? root.class : 'unattended'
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

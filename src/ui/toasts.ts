import type { Clock } from '../kernel/loop/clock.ts'

export interface Toast {
  readonly plugin: string
  readonly text: string
  readonly timeoutMs: number
  /** It is a line on the notification bar, drawn without its plugin's name. */
  readonly place?: 'bar'
  readonly key?: string
}

const MOST_TOASTS = 50

/** The toasts that are up. Each leaves when its time is over, which does not run while they are held. */
export class Toasts {
  /** Oldest first, and empty while they are held. A new list after each change. */
  list: readonly Toast[] = []
  readonly #timers = new Map<Toast, (() => void) | undefined>()
  #isHeld = false

  constructor(
    private readonly clock: Clock,
    private readonly changed: () => void,
  ) {}

  add(toast: Toast): void {
    if (toast.key !== undefined) this.#drop(({ plugin, key }) => plugin === toast.plugin && key === toast.key)
    this.#timers.set(toast, this.#start(toast))
    if (this.#timers.size > MOST_TOASTS) {
      const oldest = this.#oldestOfNoisiest()
      this.#drop(other => other === oldest)
    }
    this.#publish()
  }

  remove(isGone: (toast: Toast) => boolean): void {
    if (this.#drop(isGone)) this.#publish()
  }

  hold(isHeld: boolean): void {
    if (isHeld === this.#isHeld) return
    this.#isHeld = isHeld
    for (const [toast, cancel] of this.#timers) {
      cancel?.()
      this.#timers.set(toast, this.#start(toast))
    }
    this.#publish()
  }

  #start(toast: Toast): (() => void) | undefined {
    return this.#isHeld ? undefined : this.clock.after(toast.timeoutMs, () => this.remove(other => other === toast))
  }

  /** So that one mod's flood pushes out only its own. */
  #oldestOfNoisiest(): Toast | undefined {
    const toasts = [...this.#timers.keys()]
    const counts = new Map<string, number>()
    for (const { plugin } of toasts) counts.set(plugin, (counts.get(plugin) ?? 0) + 1)
    const most = Math.max(...counts.values())
    return toasts.find(({ plugin }) => counts.get(plugin) === most)
  }

  #drop(isGone: (toast: Toast) => boolean): boolean {
    const gone = [...this.#timers].filter(([toast]) => isGone(toast))
    for (const [toast, cancel] of gone) {
      cancel?.()
      this.#timers.delete(toast)
    }
    return gone.length > 0
  }

  #publish(): void {
    this.list = this.#isHeld ? [] : [...this.#timers.keys()]
    this.changed()
  }
}

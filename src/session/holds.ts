import type { Handlers } from '../kernel/events.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { SyncPromise } from '../kernel/loop/sync-promise.ts'

const LONGEST_MS = 30_000

/** `$.session.waitUntil`: work that a headless run finishes before it exits. */
export class Holds {
  readonly handlers = { 'session.waitUntil': () => undefined } satisfies Handlers
  readonly #open = new Set<SyncPromise<void>>()

  constructor(private readonly kernel: Kernel) {
    kernel.provide('session.hold', (_, call) => {
      const released = new SyncPromise<void>()
      this.#open.add(released)
      call.onCancel(() => {
        this.#open.delete(released)
        released.resolve()
      })
      return released
    })
  }

  /** Done when no work is held, or after 30 s. */
  async released(): Promise<void> {
    if (this.#open.size === 0) return
    const tooLong = new SyncPromise<boolean>()
    const cancel = this.kernel.clock.after(LONGEST_MS, () => tooLong.resolve(true))
    for (const hold of this.#open) if (await Promise.race([hold, tooLong])) break
    cancel()
  }
}

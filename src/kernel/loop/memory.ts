import type vm from 'node:vm'
import { LIMITS } from '../../base/limits.ts'
import { elapsedMs } from '../../base/stand-ins.ts'
import { measureContexts } from '../../realm/contexts.ts'

const MB = 2 ** 20
export const LIMIT_MB = LIMITS.memoryBytes / MB
/** After a measurement that finds no one at fault, the process may grow this much before the next. */
const HEADROOM_MB = 64

/** Reading the size is a system call, and costs as much as a short batch. */
const LOOK_EVERY_MS = 24

export const OVER_MEMORY = `it took more than ${LIMIT_MB} MB of memory`

const sizeInMb = (): number => Math.round(process.memoryUsage.rss() / MB)

/** Finds a mod that takes too much memory by degrees. The watchdog sees to one that takes it at once. */
class MemoryGuard {
  readonly #owners = new WeakMap<vm.Context, { stop(reason: string): void }>()
  #last = { at: -Infinity, size: 0 }
  #lowestMb = Infinity
  #measureAtMb = 0
  #isMeasuring = false

  blame(context: vm.Context, owner: { stop(reason: string): void }): void {
    this.#owners.set(context, owner)
  }

  /** Gives the size of the process, and measures each mod if it has grown by the limit. */
  look(): number {
    const at = elapsedMs()
    if (at - this.#last.at < LOOK_EVERY_MS) return this.#last.size
    const size = sizeInMb()
    this.#last = { at, size }
    this.#lowestMb = Math.min(this.#lowestMb, size)
    this.#measureAtMb = Math.max(this.#lowestMb + LIMIT_MB, Math.min(this.#measureAtMb, size + HEADROOM_MB))
    if (size > this.#measureAtMb && !this.#isMeasuring) void this.#measure()
    return size
  }

  /** Growth alone cannot say whose it is, since one mod's garbage sets off the collection that moves another's leak. */
  async #measure(): Promise<void> {
    this.#isMeasuring = true
    const oversized = [...(await measureContexts())].filter(([, bytes]) => bytes > LIMITS.memoryBytes)
    for (const [context] of oversized) this.#owners.get(context)?.stop(OVER_MEMORY)
    this.#measureAtMb = oversized.length > 0 ? 0 : sizeInMb() + HEADROOM_MB
    this.#isMeasuring = false
  }
}

/** One for all schedulers, since memory is the process's. */
export const memoryGuard = new MemoryGuard()

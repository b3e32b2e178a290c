import Queue from 'yocto-queue'
import { type MaybeAsync, SyncPromise, whenDone } from '../kernel/loop/sync-promise.ts'

/**
 * Keeps calls in the order in which they were made, awaited or not. The world does so for single steps. A call of
 * several steps, which looks and then acts, must also hold back those behind it until it is done.
 */
export class CallOrder {
  readonly #waiting = new Queue<() => void>()
  readonly #expected = new Set<SyncPromise<unknown>>()
  #isHeld = false
  #isDraining = false

  run<T>(work: () => MaybeAsync<T>, hasSteps = false): SyncPromise<T> {
    const done = new SyncPromise<T>()
    this.#waiting.enqueue(() => {
      this.#isHeld = hasSteps
      if (hasSteps) done.listen(this.#release, this.#release)
      whenDone(work, done.resolve, done.reject)
    })
    this.#drain()
    return done
  }

  /** Notes a call that will join this line once it has waited elsewhere. */
  expect<T>(call: SyncPromise<T>): SyncPromise<T> {
    const forget = (): void => void this.#expected.delete(call as SyncPromise<unknown>)
    this.#expected.add(call as SyncPromise<unknown>)
    call.listen(forget, forget)
    return call
  }

  /** Every call made so far has reached the world. */
  begun(): SyncPromise<void> {
    const [call] = this.#expected
    const again = (): SyncPromise<void> => this.begun()
    return call ? call.map(again, again) : this.run<void>(() => undefined)
  }

  readonly #release = (): void => {
    this.#isHeld = false
    this.#drain()
  }

  #drain(): void {
    // Where steps end at once, a long queue would otherwise overflow the stack.
    if (this.#isDraining) return
    this.#isDraining = true
    while (!this.#isHeld && this.#waiting.size > 0) this.#waiting.dequeue()?.()
    this.#isDraining = false
  }
}

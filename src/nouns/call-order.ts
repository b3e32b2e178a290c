import Queue from 'yocto-queue'
import { type Eventually, Later, whenDone } from '../kernel/later.ts'

/**
 * Keeps calls in the order in which they were made, awaited or not. The world does so for single steps. A call of
 * several steps, which looks and then acts, must also hold back those behind it until it is done.
 */
export class CallOrder {
  readonly #waiting = new Queue<() => void>()
  #isHeld = false
  #isDraining = false

  run<T>(work: () => Eventually<T>, hasSteps = false): Later<T> {
    const done = new Later<T>()
    this.#waiting.enqueue(() => {
      this.#isHeld = hasSteps
      if (hasSteps) done.listen(this.#release, this.#release)
      whenDone(work, done.resolve, done.reject)
    })
    this.#drain()
    return done
  }

  /** Every call made so far has reached the world. */
  begun(): Later<void> {
    return this.run<void>(() => undefined)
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

import type { Packet } from './packet.ts'
import type { Cancellable, Sink } from './sink.ts'
import type { Trail } from './trail.ts'

/**
 * The kernel's end of a request that a mod made. It holds chunks until they are pulled and remembers the outcome, so
 * that when a hook fails, its handler or the link above can take over what it had started.
 */
export class Pipe implements Sink, Cancellable {
  source: Cancellable | undefined
  result: Packet | undefined
  trail: Trail | undefined
  /** The link above reads it in place of the mod that asked, so it outlives that mod. */
  isTakenOver = false
  #error: Error | undefined
  readonly #readers: Sink[]
  #held: [chunk: Packet, resume: () => void][] | undefined
  #resume: (() => void) | undefined
  #isWanted = false

  constructor(reader: Sink) {
    this.#readers = [reader]
  }

  get isOpen(): boolean {
    return !this.result && !this.#error
  }

  errorSaying(message: string): Error | undefined {
    return this.#error?.message === message ? this.#error : undefined
  }

  /** The newest reader gets the chunks that are left. All get the outcome. */
  addReader(reader: Sink): void {
    this.#readers.push(reader)
    this.#flush()
  }

  pull(): void {
    this.#isWanted = true
    const resume = this.#resume
    this.#resume = undefined
    resume?.()
    this.#flush()
  }

  cancel(): void {
    this.#held = undefined
    if (this.isOpen) this.source?.cancel()
    else this.#flush()
  }

  chunk(chunk: Packet, resume: () => void): void {
    this.#held ??= []
    this.#held.push([chunk, resume])
    this.#flush()
  }

  answer(result: Packet, trail?: Trail): void {
    if (!this.isOpen) return
    this.result = result
    this.trail = trail
    this.#flush()
  }

  fail(error: Error): void {
    if (!this.isOpen) return
    this.#error = error
    this.#flush()
  }

  #flush(): void {
    const next = this.#isWanted ? this.#held?.shift() : undefined
    if (next) {
      this.#isWanted = false
      this.#resume = next[1]
      this.#readers.at(-1)?.chunk(next[0], () => this.pull())
    }
    if (this.isOpen || this.#held?.length) return
    for (let reader = this.#readers.shift(); reader; reader = this.#readers.shift()) {
      if (this.result) reader.answer(this.result, this.trail)
      else reader.fail(this.#error as Error)
    }
  }
}

import type { Clock } from './clock.ts'

/** Time on a clock, less the pauses, which may overlap. It starts running. */
export class Stopwatch {
  #since: number
  #pauses = 0

  constructor(
    private readonly clock: Clock,
    private earlierMs = 0,
  ) {
    this.#since = clock.now()
  }

  get ms(): number {
    return this.earlierMs + (this.#pauses > 0 ? 0 : this.clock.now() - this.#since)
  }

  pause(): void {
    this.earlierMs = this.ms
    this.#pauses++
  }

  resume(): void {
    if (--this.#pauses === 0) this.#since = this.clock.now()
  }
}

import { type Clock, runningTime } from './clock.ts'

/** Time on a clock, less the pauses, which may overlap. It starts running. */
export class Stopwatch {
  #since: number
  #pauses = 0

  constructor(
    private readonly clock: Clock,
    private earlierMs = 0,
  ) {
    this.#since = runningTime(clock)
  }

  get ms(): number {
    return this.earlierMs + (this.#pauses > 0 ? 0 : runningTime(this.clock) - this.#since)
  }

  pause(): void {
    this.earlierMs = this.ms
    this.#pauses++
  }

  resume(): void {
    if (--this.#pauses === 0) this.#since = runningTime(this.clock)
  }
}

import type { Kernel } from '../../kernel/kernel.ts'

const FRAME_MS = 33
/** After the machine has slept, a module does not make up for all the ticks that it missed. */
const CATCH_UP_MS = 1_000
/** In virtual time, frames grow further apart while nothing reaches a module and it posts nothing. No tick is lost. */
const RESTING = { share: 0.1, longestMs: 10_000 }

/** Keeps the timers of one running Client in step with the session's clock. */
export class FrameTimer {
  #steppedAt: number
  #activeAt: number
  #wait = 0
  #cancel: (() => void) | undefined

  constructor(
    private readonly kernel: Kernel,
    private readonly onFrame: () => void,
  ) {
    this.#steppedAt = this.#activeAt = kernel.clock.now()
  }

  /** The time that has passed since the last step. */
  step(): number {
    const now = this.kernel.clock.now()
    const elapsed = Math.max(0, Math.min(now - this.#steppedAt, this.#wait + CATCH_UP_MS))
    this.#steppedAt = now
    return elapsed
  }

  /** `dueIn` counts from the last step, and is unset where the module waits for nothing. */
  schedule(dueIn: number | undefined, isActive: boolean): void {
    const { clock, isVirtual } = this.kernel
    this.stop()
    if (isActive) this.#activeAt = clock.now()
    if (dueIn === undefined) return
    const rest = isVirtual ? Math.min((clock.now() - this.#activeAt) * RESTING.share, RESTING.longestMs) : 0
    this.#wait = Math.ceil(Math.max(dueIn, FRAME_MS, rest))
    this.#cancel = clock.after(Math.max(0, this.#steppedAt + this.#wait - clock.now()), this.onFrame)
  }

  stop(): void {
    this.#cancel?.()
    this.#cancel = undefined
  }
}

import { InputError } from '../../base/errors.ts'
import { formatDuration, HOUR } from '../../base/units.ts'
import { SyncPromise } from '../../kernel/loop/sync-promise.ts'
import type { Session } from '../../session/session.ts'
import type { VirtualClock } from '../../worlds/virtual/clock.ts'

/** How much virtual time one act may wait for. */
const MAX_WAIT_MS = HOUR

/** Moves a session's clock: as far as the test says, or as far as one of its acts has to wait. */
export class ClockDriver {
  #advances = 0
  #freed = new SyncPromise<void>()
  #isOver = false

  constructor(
    private readonly session: Session,
    private readonly clock: VirtualClock,
    /** False where the scripted person answers questions. */
    private readonly waitsForAnswers: boolean,
  ) {
    session.screen.listen(({ kind }) => kind === 'question' && this.#wake())
  }

  async advance(ms: number): Promise<void> {
    const { scheduler } = this.session.kernel
    this.#advances++
    await this.clock.advance(ms, { whenStill: step => void (this.#isOver || scheduler.whenStill(step)) })
    this.#advances--
    this.#wake()
  }

  /** Lets time pass until `work` is done. It stands still while the test moves it, or a question waits for an answer. */
  async until<T>(work: Promise<T> | SyncPromise<T>): Promise<T> {
    const deadline = this.clock.now() + MAX_WAIT_MS
    let isDone = false
    const outcome = Promise.resolve(work).finally(() => {
      isDone = true
    })
    const ended = outcome.catch(() => {})
    for (;;) {
      const still = new SyncPromise<void>()
      this.session.kernel.scheduler.whenStill(still.resolve)
      await still
      if (isDone) break
      if (this.#advances > 0 || (this.waitsForAnswers && this.session.screen.question) || this.#isOver)
        await Promise.race([ended, this.#freed])
      else if (!this.clock.fireNext(deadline)) {
        throw new InputError(`it would not finish within ${formatDuration(MAX_WAIT_MS)} of virtual time`)
      }
    }
    await this.advance(0)
    return outcome
  }

  /** The test is over, perhaps in the middle of an advance. */
  stop(): void {
    this.#isOver = true
  }

  #wake(): void {
    const freed = this.#freed
    this.#freed = new SyncPromise()
    freed.resolve()
  }
}

import type { TimeBudgetFacts } from '../../realm/protocol.ts'
import { type Clock, runningTime } from './clock.ts'

/** One timer that looks for hooks past their time, when the first of them could be. */
export class BudgetMonitor {
  #cancel: (() => void) | undefined
  #dueAt = Infinity
  #lostMs = 0

  constructor(
    readonly clock: Clock,
    private readonly open: () => TimeBudget[],
  ) {}

  watch(now: number, leftMs: number): void {
    if (now + leftMs >= this.#dueAt) return
    this.#cancel?.()
    this.#dueAt = now + leftMs
    // A wait that ends on the deadline is in time.
    this.#cancel = this.clock.after(Math.max(Math.ceil(leftMs), 0) + 1, () => {
      this.#cancel = undefined
      this.#dueAt = Infinity
      for (const budget of this.open()) budget.inspect()
    })
  }

  /** A runaway held everyone up for this long, which counts against nobody else's time. */
  forgive(ms: number): void {
    this.#lostMs += ms
    for (const budget of this.open()) if (budget.countingSince !== undefined) budget.spentMs -= ms
  }

  /** As `clock.after`, but put off by the time that is forgiven meanwhile. */
  deadline(ms: number, callback: () => void): () => void {
    const lostBefore = this.#lostMs
    let cancel = this.clock.after(ms, () => {
      if (this.#lostMs === lostBefore) callback()
      else cancel = this.deadline(Math.min(ms, this.#lostMs - lostBefore), callback)
    })
    return () => cancel()
  }

  stop(): void {
    this.#cancel?.()
  }
}

/** The time that a task may take. It stands still while the task waits on `next` or `$`. */
export class TimeBudget implements TimeBudgetFacts {
  spentMs = 0
  countingSince: number | undefined
  #waits = 1
  #pausedBefore = 0

  constructor(
    private readonly monitor: BudgetMonitor,
    readonly budgetMs: number,
    private readonly task: { expire(): void },
  ) {}

  pause(): void {
    this.#waits++
    this.spentMs += this.#countingMs
    this.countingSince = undefined
  }

  /** It begins paused. */
  resume(): void {
    if (--this.#waits > 0 || this.budgetMs === Infinity) return
    this.countingSince = this.monitor.clock.now()
    this.#pausedBefore = this.monitor.clock.pausedMs?.() ?? 0
    this.monitor.watch(this.countingSince, this.budgetMs - this.spentMs)
  }

  get #countingMs(): number {
    if (this.countingSince === undefined) return 0
    return runningTime(this.monitor.clock) + this.#pausedBefore - this.countingSince
  }

  inspect(): void {
    const leftMs = this.budgetMs - this.spentMs - this.#countingMs
    if (leftMs <= 0) this.task.expire()
    else if (this.countingSince !== undefined) this.monitor.watch(this.monitor.clock.now(), leftMs)
  }
}

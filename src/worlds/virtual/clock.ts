import type { Clock } from '../../kernel/loop/clock.ts'
import { SyncPromise } from '../../kernel/loop/sync-promise.ts'
import { type Alarm, AlarmHeap } from './heap.ts'

/** What the clock needs of the scheduler: a call once nothing is left to do at this instant. */
export interface Idler {
  whenStill(callback: () => void): void
}

/** Time that stands still while there is work, then jumps to whatever is due next. */
export class VirtualClock implements Clock {
  /** Alarms that are due at one instant fire with no settling in between, so that the work they start interleaves. */
  firesTogether = false
  readonly #alarms = new AlarmHeap()
  #now: number
  #alarmsSet = 0

  constructor(from: number) {
    this.#now = from
  }

  now(): number {
    return this.#now
  }

  after(ms: number, callback: () => void): () => void {
    const alarm: Alarm = { due: this.#now + Math.max(ms, 0), order: this.#alarmsSet++, callback, index: -1 }
    this.#alarms.add(alarm)
    return () => this.#alarms.remove(alarm)
  }

  /** When the next alarm is due, or `Infinity` with none set. */
  get nextDue(): number {
    return this.#alarms.first?.due ?? Number.POSITIVE_INFINITY
  }

  /** Moves time on and fires nothing, as when the machine sleeps. What fell due meanwhile fires late, and once. */
  jump(ms: number): void {
    this.#now += ms
  }

  /** Fires the first alarm that is due by `limit`, and says whether there was one. */
  fireNext(limit: number): boolean {
    const alarm = this.#alarms.first
    if (!alarm || alarm.due > limit) return false
    this.#alarms.remove(alarm)
    this.#now = Math.max(this.#now, alarm.due)
    alarm.callback()
    return true
  }

  /** Lets `ms` pass, settling after each alarm. One that is due at the very end fires. */
  advance(ms: number, scheduler: Idler): SyncPromise<void> {
    const end = this.#now + ms
    const done = new SyncPromise<void>()
    const step = (): void => {
      if (this.fireNext(Math.max(end, this.#now))) {
        while (this.firesTogether && this.fireNext(this.#now));
        scheduler.whenStill(step)
      } else {
        this.#now = Math.max(end, this.#now)
        done.resolve()
      }
    }
    scheduler.whenStill(step)
    return done
  }
}

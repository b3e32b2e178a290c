import vm from 'node:vm'
import Queue from 'yocto-queue'
import { debugging } from '../../base/debugging.ts'
import { LIMITS } from '../../base/limits.ts'
import { elapsedMs } from '../../base/stand-ins.ts'
import { createContext } from '../../realm/contexts.ts'
import { running, takeHostPromises } from '../../realm/frames.ts'
import { memoryGuard, OVER_MEMORY } from './memory.ts'
import { startAfresh } from './start-afresh.ts'
import { SyncPromise } from './sync-promise.ts'
import { type Cut, watchdog } from './watchdog.ts'

/** One mod's share of the loop. */
export interface Steppable {
  /** Its runs must repeat, so the host's microtasks run before its next step, not whenever a batch happens to end. */
  readonly isVirtual?: boolean
  /** Does a little of its work, and says whether it has more. */
  step(): boolean
  /** It was cut off in the middle of a step, and must never be stepped again. The others waited `lostMs` for it. */
  stop(reason: string, lostMs: number): void
}

/** Short, so that real I/O gets its turn and the stall limit can only fall inside one long run of a mod's code. */
const BATCH_MS = 8

const runBatch = new vm.Script('batch()', { filename: 'tickover-scheduler' })

/**
 * One synchronous loop that gives each mod with work a step in turn. A batch of steps runs under the watchdog, or,
 * until that is up, under one `vm` timeout, which starts a thread of its own each time.
 */
export class Scheduler {
  readonly #stallMs: number
  readonly #batchMs: number
  readonly #ready = new Queue<Steppable>()
  readonly #idlers = new Queue<() => void>()
  readonly #afterIdlers = new Queue<() => void>()
  /** Oldest first. `finish` is set once the work is over. */
  readonly #tracked = new Queue<{ finish?: () => void }>()
  readonly #afterEachStep = new Set<() => void>()
  readonly #context = Object.assign(createContext(), { batch: () => this.#batch() })
  #current: Steppable | undefined
  #isDue = false
  #batchBegan = 0

  constructor({ stallMs = LIMITS.stallMs, batchMs = BATCH_MS }: { stallMs?: number; batchMs?: number } = {}) {
    this.#batchMs = batchMs
    this.#stallMs = stallMs
  }

  /** Whether there is work for the next turn of the event loop. */
  get isDue(): boolean {
    return this.#isDue
  }

  /** A lane calls this when it goes from having no work to having some. */
  wake(lane: Steppable): void {
    this.#ready.enqueue(lane)
    this.#schedule()
  }

  /** Calls back, inside the loop, when no mod has anything left to run. */
  whenIdle(callback: () => void): void {
    this.#idlers.enqueue(callback)
    this.#schedule()
  }

  /** As `whenIdle`, but only once all who wait for that have had their turn. Virtual time advances from here. */
  whenStill(callback: () => void): void {
    this.#afterIdlers.enqueue(callback)
    this.#schedule()
  }

  /**
   * Holds virtual time for work that waits on the real machine, such as an `import()`, and never on the clock. Outcomes
   * are given out in order, when nothing else can run, so the machine's speed changes nothing.
   */
  track<T>(work: Promise<T>): Promise<T> {
    const entry: { finish?: () => void } = {}
    this.#tracked.enqueue(entry)
    const released = new Promise<void>(resolve => {
      const end = (): void => {
        entry.finish = resolve
        this.#schedule()
      }
      work.then(end, end)
    })
    return released.then(() => work)
  }

  /** Done when no mod has anything left to run, or sooner if `isEnough`, which is asked after every step. */
  settled(isEnough?: () => boolean): SyncPromise<void> {
    const later = new SyncPromise<void>()
    const end = (): void => {
      this.#afterEachStep.delete(look)
      later.resolve()
    }
    const look = (): void => void (isEnough?.() && end())
    if (isEnough) this.#afterEachStep.add(look)
    this.whenIdle(end)
    return later
  }

  #schedule(): void {
    if (this.#isDue) return
    this.#isDue = true
    startAfresh(() => this.#turn())
  }

  #turn(): void {
    const sizeMb = memoryGuard.look()
    // From outside, a batch that stands at a breakpoint cannot be told from one that has run away.
    const isUntimed = debugging.isOn || watchdog.beginBatch(this.#stallMs, sizeMb, cut => this.#endTurn(cut))
    let cut: Cut | undefined
    try {
      if (isUntimed) this.#batch()
      else runBatch.runInContext(this.#context, { timeout: this.#stallMs, displayErrors: false })
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error
      cut = 'stall'
    } finally {
      watchdog.endBatch()
      this.#endTurn(cut)
    }
  }

  #endTurn(cut: Cut | undefined): void {
    running.frame = undefined
    if (cut) {
      const reason = cut === 'memory' ? OVER_MEMORY : `it ran for ${this.#stallMs / 1000} s without a pause`
      this.#current?.stop(reason, elapsedMs() - this.#batchBegan)
      // What it held is garbage now, and a look sets off the collection.
      memoryGuard.look()
    }
    this.#current = undefined
    this.#isDue = false
    if (this.#ready.size > 0 || this.#hasIdleWork) this.#schedule()
  }

  get #hasIdleWork(): boolean {
    const tracked = this.#tracked.peek()
    return this.#idlers.size > 0 || (tracked ? tracked.finish !== undefined : this.#afterIdlers.size > 0)
  }

  #batch(): void {
    takeHostPromises()
    this.#batchBegan = elapsedMs()
    const end = this.#batchBegan + this.#batchMs
    do {
      if ((this.#ready.size === 0 || this.#ready.peek()?.isVirtual) && takeHostPromises()) return
      const lane = this.#ready.dequeue()
      this.#current = lane
      if (lane) {
        if (lane.step()) this.#ready.enqueue(lane)
        if (this.#afterEachStep.size > 0) for (const look of this.#afterEachStep) look()
      } else {
        if (!this.#hasIdleWork) return
        const callback = this.#idlers.dequeue() ?? this.#tracked.dequeue()?.finish ?? this.#afterIdlers.dequeue()
        callback?.()
      }
    } while (elapsedMs() < end)
  }
}

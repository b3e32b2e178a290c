import type vm from 'node:vm'
import threads from 'node:worker_threads'
import { LIMITS } from '../api/limits.ts'
import { measureContexts } from '../realm/contexts.ts'

const MB = 2 ** 20
const LIMIT_MB = LIMITS.memoryBytes / MB
/** After a measurement that finds no one at fault, the process may grow this much before the next. */
const HEADROOM_MB = 64

/** The thread is a tenth of a short run. It starts with the first mod that has a loop, or else this long in. */
const LATEST_START_MS = 30

export const OVER_MEMORY = `it took more than ${LIMIT_MB} MB of memory`

// Slots of the memory that the two threads share. BATCH holds the running batch's number, or one of the values below.
const [BATCH, SIZE_BEFORE, RECOVERED] = [0, 1, 2]
const [IDLE, CUTTING] = [0, -1]

/**
 * It sleeps until a batch runs. If that batch grows the process past the limit, it ends the main thread's JavaScript
 * through the inspector. A signal would do the same, but could not be told from the person's Ctrl-C.
 */
const WATCHDOG = `
const { workerData: shared, parentPort } = require('node:worker_threads')
for (;;) {
  Atomics.wait(shared, ${BATCH}, ${IDLE})
  const batch = Atomics.load(shared, ${BATCH})
  Atomics.wait(shared, ${RECOVERED}, 0, 20)
  if (batch === ${IDLE} || process.memoryUsage.rss() / ${MB} - Atomics.load(shared, ${SIZE_BEFORE}) <= ${LIMIT_MB}) continue
  const inspector = new (require('node:inspector').Session)()
  if (Atomics.compareExchange(shared, ${BATCH}, batch, ${CUTTING}) !== batch) continue
  inspector.connectToMainThread()
  inspector.post('Runtime.terminateExecution')
  parentPort.postMessage('cut')
  Atomics.wait(shared, ${RECOVERED}, 0)
  Atomics.store(shared, ${RECOVERED}, 0)
  inspector.disconnect()
}`

const sizeInMb = (): number => Math.round(process.memoryUsage.rss() / MB)

/** Finds a mod that takes too much memory: at once, by a thread that watches; or by degrees, between batches. */
class MemoryGuard {
  readonly #shared = new Int32Array(new SharedArrayBuffer(12))
  readonly #owners = new WeakMap<vm.Context, { stop(reason: string): void }>()
  #batch = 0
  #lowestMb = Infinity
  #measureAtMb = 0
  #isMeasuring = false
  #watchdog: threads.Worker | undefined
  #onCut: (() => void) | undefined

  blame(context: vm.Context, owner: { stop(reason: string): void }): void {
    this.#owners.set(context, owner)
  }

  /** If the batch is cut, no `catch` or `finally` on the stack runs, and `onCut` is called from the event loop. */
  beginBatch(onCut: () => void): void {
    if (this.#batch === 0) {
      this.#look()
      setTimeout(() => this.watch(), LATEST_START_MS).unref()
    }
    this.#onCut = onCut
    // After a cut, its message may be all that keeps the process alive.
    this.#watchdog?.ref()
    this.#batch = (this.#batch % 2 ** 30) + 1
    Atomics.store(this.#shared, BATCH, this.#batch)
    Atomics.notify(this.#shared, BATCH)
  }

  endBatch(): void {
    // The cut is on its way, and must land here rather than in whatever would run next.
    while (Atomics.compareExchange(this.#shared, BATCH, this.#batch, IDLE) === CUTTING);
    this.#onCut = undefined
    this.#watchdog?.unref()
    this.#look()
  }

  /** Starts the thread, unless it is running. */
  watch(): void {
    // Under Node's permission model there are no threads, and the heap's own cap stands in.
    if (this.#watchdog || !threads.isMainThread || 'permission' in process) return
    const watchdog = new threads.Worker(WATCHDOG, { eval: true, workerData: this.#shared, env: {}, execArgv: [] })
    this.#watchdog = watchdog
    watchdog.on('error', () => {})
    watchdog.on('message', () => {
      watchdog.unref()
      Atomics.store(this.#shared, BATCH, IDLE)
      Atomics.store(this.#shared, RECOVERED, 1)
      Atomics.notify(this.#shared, RECOVERED)
      this.#onCut?.()
      this.#look()
    })
    if (!this.#onCut) watchdog.unref()
  }

  #look(): void {
    const size = sizeInMb()
    Atomics.store(this.#shared, SIZE_BEFORE, size)
    this.#lowestMb = Math.min(this.#lowestMb, size)
    this.#measureAtMb = Math.max(this.#lowestMb + LIMIT_MB, Math.min(this.#measureAtMb, size + HEADROOM_MB))
    if (size > this.#measureAtMb && !this.#isMeasuring) void this.#measure()
  }

  /** Growth alone cannot say whose it is, since one mod's garbage sets off the collection that moves another's leak. */
  async #measure(): Promise<void> {
    this.#isMeasuring = true
    const oversized = [...(await measureContexts())].filter(([, bytes]) => bytes > LIMITS.memoryBytes)
    for (const [context] of oversized) this.#owners.get(context)?.stop(OVER_MEMORY)
    this.#measureAtMb = oversized.length > 0 ? 0 : sizeInMb() + HEADROOM_MB
    this.#isMeasuring = false
  }
}

/** One for all schedulers, since memory is the process's. */
export const memoryGuard = new MemoryGuard()

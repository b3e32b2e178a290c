import threads from 'node:worker_threads'
import { debugging } from '../../base/debugging.ts'
import { LIMIT_MB } from './memory.ts'

export type Cut = 'stall' | 'memory'

/** The thread is a tenth of a short run. It starts with the first mod that has a loop, or else this long in. */
const LATEST_START_MS = 30

// Slots of the memory that the two threads share. BATCH holds the running batch's number, or one of the values below.
const [BATCH, SIZE_BEFORE, STALL_MS, RECOVERED, IS_READY, PARENT] = [0, 1, 2, 3, 4, 5]
const [IDLE, CUTTING] = [0, -1]

/**
 * It sleeps until a batch runs. If that batch runs too long or grows the process too much, it ends the main thread's
 * JavaScript through the inspector. A signal would do the same, but could not be told from the person's Ctrl-C.
 * It adds up short waits, so that time during which the whole process was suspended counts against no mod.
 */
const THREAD = `
const { workerData: shared, parentPort } = require('node:worker_threads')
let watched, ranMs
for (Atomics.store(shared, ${IS_READY}, 1); ; ) {
  Atomics.wait(shared, ${BATCH}, ${IDLE})
  const batch = Atomics.load(shared, ${BATCH})
  const began = process.uptime()
  Atomics.wait(shared, ${RECOVERED}, 0, 20)
  ranMs = (batch === watched ? ranMs : 0) + Math.min((process.uptime() - began) * 1000, 200)
  watched = batch
  if (batch === ${IDLE} || batch !== Atomics.load(shared, ${BATCH})) continue
  const isLarge = process.memoryUsage.rss() / 2 ** 20 - Atomics.load(shared, ${SIZE_BEFORE}) > ${LIMIT_MB}
  const isOrphan = ![0, process.ppid].includes(Atomics.load(shared, ${PARENT}))
  if (!isLarge && !isOrphan && ranMs < (Atomics.load(shared, ${STALL_MS}) || Infinity)) continue
  if (Atomics.compareExchange(shared, ${BATCH}, batch, ${CUTTING}) !== batch) continue
  const inspector = new (require('node:inspector').Session)()
  inspector.connectToMainThread()
  inspector.post('Runtime.terminateExecution')
  parentPort.postMessage(isLarge ? 'memory' : 'stall')
  Atomics.wait(shared, ${RECOVERED}, 0)
  Atomics.store(shared, ${RECOVERED}, 0)
  inspector.disconnect()
}`

/** A thread that cuts off a batch which has run away. */
class Watchdog {
  readonly #shared = new Int32Array(new SharedArrayBuffer(6 * Int32Array.BYTES_PER_ELEMENT))
  #batch = 0
  #thread: threads.Worker | undefined
  #onCut: ((cut: Cut) => void) | undefined

  /** Once this process's parent has gone, a long batch is cut whatever its limit, so that the process can hear of it. */
  followParent(): void {
    Atomics.store(this.#shared, PARENT, process.ppid)
  }

  /** Starts the thread, unless it is running. */
  start(): void {
    // Under Node's permission model there are no threads, and the heap's own cap stands in.
    if (this.#thread || debugging.isOn || !threads.isMainThread || 'permission' in process) return
    const bare = { env: {}, execArgv: [], stdout: true, stderr: true, trackUnmanagedFds: false }
    const thread = new threads.Worker(THREAD, { eval: true, workerData: this.#shared, ...bare })
    this.#thread = thread
    thread.on('error', () => Atomics.store(this.#shared, IS_READY, 0))
    thread.on('message', (cut: Cut) => {
      const onCut = this.#onCut
      Atomics.store(this.#shared, BATCH, IDLE)
      Atomics.store(this.#shared, RECOVERED, 1)
      Atomics.notify(this.#shared, RECOVERED)
      this.#rest()
      onCut?.(cut)
    })
    if (!this.#onCut) thread.unref()
  }

  /**
   * Says whether the thread will keep the batch to `stallMs`: until it is up, the caller must. If the batch is cut, no
   * `catch` or `finally` on the stack runs, and `onCut` is called from the event loop.
   */
  beginBatch(stallMs: number, sizeMb: number, onCut: (cut: Cut) => void): boolean {
    if (this.#batch === 0) setTimeout(() => this.start(), LATEST_START_MS).unref()
    const isReady = Atomics.load(this.#shared, IS_READY) === 1
    this.#onCut = onCut
    // After a cut, its message may be all that keeps the process alive.
    this.#thread?.ref()
    this.#batch = (this.#batch % 2 ** 30) + 1
    Atomics.store(this.#shared, SIZE_BEFORE, sizeMb)
    Atomics.store(this.#shared, STALL_MS, isReady ? stallMs : 0)
    Atomics.store(this.#shared, BATCH, this.#batch)
    Atomics.notify(this.#shared, BATCH)
    return isReady
  }

  endBatch(): void {
    // The cut is on its way, and must land here rather than in whatever would run next.
    while (Atomics.compareExchange(this.#shared, BATCH, this.#batch, IDLE) === CUTTING);
    this.#rest()
  }

  #rest(): void {
    this.#onCut = undefined
    this.#thread?.unref()
  }
}

/** One for all schedulers, since only one runs at a time. */
export const watchdog = new Watchdog()

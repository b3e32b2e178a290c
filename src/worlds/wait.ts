import type { Clock } from '../kernel/loop/clock.ts'
import { SyncPromise } from '../kernel/loop/sync-promise.ts'

/** Resolves after `ms`, or at once when `signal` aborts. */
export function wait(clock: Clock, ms: number, signal: AbortSignal): SyncPromise<void> {
  const over = new SyncPromise<void>()
  const end = (): void => {
    cancel()
    signal.removeEventListener('abort', end)
    over.resolve()
  }
  const cancel = clock.after(ms, end)
  signal.addEventListener('abort', end)
  return over
}

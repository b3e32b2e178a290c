import type { Call } from '../kernel/chain/call.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { SyncPromise, whenDone } from '../kernel/loop/sync-promise.ts'

interface Wait {
  readonly ms: number
}

export function serveClock(kernel: Kernel): void {
  const { clock } = kernel
  const wait = ({ ms }: Wait, call: Call): SyncPromise<void> => {
    const over = new SyncPromise<void>()
    const cancel = clock.after(ms, over.resolve)
    call.onCancel(() => {
      cancel()
      over.reject('the wait was cancelled')
    })
    return over
  }

  kernel.serve({ 'clock.now': () => clock.now(), 'clock.after': wait, 'clock.every': wait, 'clock.sleep': wait })
  kernel.intercept({
    'clock.sleep': (e: Wait, { cause }, proceed) => {
      const before = cause.waits
      const over = proceed(e)
      const waited = (): void => cause.waited(before)
      whenDone(() => over, waited, waited)
      return over
    },
  })
}

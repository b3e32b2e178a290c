import type { Call } from '../kernel/chain/call.ts'
import type { Methods } from '../kernel/events.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { attempt, SyncPromise } from '../kernel/loop/sync-promise.ts'

interface Wait {
  readonly ms: number
}

export const CLOCK_METHODS: Methods = {
  'clock.sleep': {
    send(e, { cause }, proceed) {
      const before = cause.waits
      const over = attempt(() => proceed(e))
      const waited = (): void => cause.waited(before)
      over.listen(waited, waited)
      return over
    },
    finish: () => undefined,
  },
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
}

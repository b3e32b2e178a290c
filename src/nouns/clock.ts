import type { Call } from '../kernel/call.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { Later, whenDone } from '../kernel/later.ts'

interface Wait {
  readonly ms: number
}

export function serveClock(kernel: Kernel): void {
  const { clock } = kernel
  const wait = ({ ms }: Wait, call: Call): Later<void> => {
    const over = new Later<void>()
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

import type { ClockWait } from 'claude-code'
import type { Call } from '../kernel/chain/call.ts'
import type { Handlers, Methods } from '../kernel/events.ts'
import type { Clock } from '../kernel/loop/clock.ts'
import { attempt, SyncPromise } from '../kernel/loop/sync-promise.ts'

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

export function clockHandlers(clock: Clock) {
  const wait = ({ ms }: ClockWait, call: Call): SyncPromise<void> => {
    const over = new SyncPromise<void>()
    const cancel = clock.after(ms, over.resolve)
    call.onCancel(() => {
      cancel()
      over.reject('the wait was cancelled')
    })
    return over
  }

  return {
    'clock.now': () => clock.now(),
    'clock.after': wait,
    'clock.every': wait,
    'clock.sleep': wait,
  } satisfies Handlers
}

// The person's keys, scrolling and moves of the focus, which hooks hear before a front end acts on them.
import type { CoreEventName, EventOf, UiFocusInput, UiKeyInput, UiScrollInput } from 'claude-code'
import type { Fields } from '../api/methods.ts'
import { Cause } from '../kernel/cause.ts'
import { accepts } from '../kernel/chain/hooks.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { Clock } from '../kernel/loop/clock.ts'
import { SyncPromise } from '../kernel/loop/sync-promise.ts'

/** What later input waits for, if anything. It never rejects, and never takes long. */
export type Wait = SyncPromise<void> | undefined

const KEY_PATIENCE_MS = 50
export const PATIENCE_MS = 200

export const isHeard = <N extends CoreEventName>({ hooks }: Kernel, event: N, e: EventOf[N]): boolean =>
  hooks.hearing(event).some(hook => accepts(hook, event, e as Fields))

/** Done when `work` is, or after `ms` and then `onLate`. */
export function within<T>(clock: Clock, ms: number, work: SyncPromise<T>, onLate?: () => Wait): SyncPromise<void> {
  const done = new SyncPromise<void>()
  const cancel = clock.after(ms, () => after(onLate?.(), done.resolve))
  const finish = (): void => {
    cancel()
    done.resolve()
  }
  work.listen(finish, finish)
  return done
}

export function after(wait: Wait, next: () => void): void {
  if (wait) wait.listen(next, next)
  else next()
}

/** Work that only typing starts is paced by the person, as a turn is. */
export function asTyping<T>(raise: (cause: Cause) => SyncPromise<T>): SyncPromise<T> {
  const cause = Cause.perTurn('typing')
  const done = raise(cause)
  const close = (): void => cause.close()
  done.listen(close, close)
  return done
}

/** With no hook to hear it, each acts at once. */
export class Gestures {
  constructor(private readonly kernel: Kernel) {}

  /** `handle` runs once, unless a hook takes the key in time. */
  key(e: UiKeyInput, handle: (action: string | undefined) => Wait): Wait {
    const { kernel } = this
    if (!isHeard(kernel, 'ui.key', e)) return handle(e.action)
    let isHandled = false
    let handling: Wait
    const handleOnce = (action: string | undefined): Wait => {
      if (!isHandled) handling = handle(action)
      isHandled = true
      return handling
    }
    const heard = asTyping(cause =>
      kernel.raise('ui.key', e, {
        cause,
        core: ({ action }) => {
          handleOnce(action)
          return {}
        },
      }),
    )
    return within(kernel.clock, KEY_PATIENCE_MS, heard, () => handleOnce(e.action)).map(() => handling)
  }

  scroll(e: UiScrollInput, move: (offset: number) => void): Wait {
    const { kernel } = this
    if (!isHeard(kernel, 'ui.scroll', e)) return void move(e.offset)
    return within(
      kernel.clock,
      PATIENCE_MS,
      kernel.raise('ui.scroll', e, {
        core: ({ offset }) => {
          move(offset)
          return {}
        },
      }),
    )
  }

  /** `move` says whether such an element is drawn. */
  focus(e: UiFocusInput, move: (key: string) => boolean): Wait {
    const { kernel } = this
    const core = ({ element = '' }: UiFocusInput) =>
      move(element) ? {} : { deny: `nothing keyed "${element}" is drawn` }
    if (!isHeard(kernel, 'ui.focus', e)) return void core(e)
    return within(kernel.clock, PATIENCE_MS, kernel.raise('ui.focus', e, { core }))
  }
}

import type { Fields } from '../../api/methods.ts'
import { isStreamingEvent, TIERS } from '../../api/patterns.ts'
import type { TaskMessage } from '../../realm/protocol.ts'
import type { Cause } from '../cause.ts'
import type { Mod } from '../mods/mod.ts'
import type { Beneath } from './downstream.ts'
import type { Frame } from './frame.ts'
import type { HookRun } from './hook-run.ts'
import { type Hook, takes } from './hooks.ts'
import type { Packet } from './packet.ts'
import { PluginLink } from './plugin-link.ts'
import type { Cancellable, Sink } from './sink.ts'

/** One event on its way down the chain. */
export interface Dispatch {
  readonly event: string
  readonly hooks: readonly Hook[]
  readonly cause: Cause
  /** The code that made the call. Unset where the engine raised the event. */
  readonly caller: Frame | undefined
  readonly only: ((mod: Mod) => boolean) | undefined
  /** A further rule for a hook's result. It gives the fault. */
  readonly check: ((result: unknown, mod: Mod, e: Fields) => string | undefined) | undefined
  /** Makes the host's value of a result that came as a realm's copy. */
  readonly fromCopy?: ((copy: unknown, mod: Mod) => unknown) | undefined
  /** Hears what each hook does: its calls of `next`, its chunks and its end. */
  readonly onLetter?: ((message: TaskMessage, run: HookRun) => void) | undefined
  /** What is done to `e` each time that a plugin has rewritten it. */
  readonly prepare?: ((e: Fields) => Fields) | undefined
  bottom(e: Packet<Fields>, sink: Sink): Cancellable
}

/**
 * Hands `e` to the first plugin with a hook from `index` on that takes it, in `tier` or beneath, or else to the bottom.
 * `isTraced` says that a link above reads `next.trace`.
 */
export function descend(
  dispatch: Dispatch,
  index: number,
  tier: number,
  e: Packet<Fields>,
  sink: Sink,
  isTraced = false,
): Cancellable {
  const { hooks, only, event } = dispatch
  for (let at = index; at < hooks.length; at++) {
    const hook = hooks[at] as Hook
    const { mod } = hook
    if (!mod.isLoaded || (tier > 0 && TIERS.indexOf(mod.tier) < tier) || (only && !only(mod))) continue
    if (!takes(hook, dispatch, e.value)) continue
    if (hook.standIn && !isTraced) return hook.standIn(e, sink)
    let end = at + 1
    // On a stream each hook is a link of its own.
    while (hooks[end]?.mod === mod && !isStreamingEvent(event)) end++
    const beneath: Beneath = (passed, to, least = tier) =>
      descend(dispatch, end, least, passed, to, isTraced || mod.readsTrace)
    return new PluginLink(
      dispatch,
      end - at === hooks.length ? hooks : hooks.slice(at, end),
      e,
      sink,
      beneath,
      isTraced,
    )
  }
  return dispatch.bottom(e, sink)
}

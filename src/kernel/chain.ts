import type { Fields } from '../api/methods.ts'
import { TIERS } from '../api/patterns.ts'
import type { Cause } from './cause.ts'
import type { Frame } from './frame.ts'
import { accepts, type Hook } from './hooks.ts'
import type { Mod } from './mod.ts'
import { Run } from './run.ts'
import type { Link, Packet, Sink } from './sink.ts'

const ENGINE_ORIGIN = JSON.stringify({ plugin: 'engine', tier: 'core' })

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
  bottom(e: Packet<Fields>, sink: Sink): Link
}

function isDeafTo(hook: Hook, caller: Frame): boolean {
  // Work that has outlived its hook is like a timer's.
  if (hook.mod === caller.mod && (caller.isTimer || caller.run?.isOpen === false)) return true
  if (caller.mod.tier === 'prepend' && hook.mod.tier === 'user') return true
  // No hook hears a call that it led to, so hooks cannot feed each other for ever.
  for (let run = caller.run; run; run = run.dispatch.caller?.run) if (run.hook === hook) return true
  return false
}

/** Hands `e` to the first hook from `index` on that takes it, in `tier` or beneath, or else to the bottom. */
export function descend(dispatch: Dispatch, index: number, tier: number, e: Packet<Fields>, sink: Sink): Link {
  const { hooks, caller, only, event } = dispatch
  for (let at = index; at < hooks.length; at++) {
    const hook = hooks[at] as Hook
    const { mod } = hook
    if (!mod.isLoaded || (tier > 0 && TIERS.indexOf(mod.tier) < tier) || (only && !only(mod))) continue
    if ((caller && isDeafTo(hook, caller)) || !accepts(hook, event, e.value)) continue
    if (hook.standIn && !mod.kernel.keepsTrails) return hook.standIn(e, sink)
    const beneath = (passed: Packet<Fields>, to: Sink, least = tier): Link =>
      descend(dispatch, at + 1, least, passed, to)
    return new Run(dispatch, hook, e, sink, beneath).start(caller?.mod.origin ?? ENGINE_ORIGIN)
  }
  return dispatch.bottom(e, sink)
}

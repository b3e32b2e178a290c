import { COMPONENTS, isOffered } from '../../api/elements.ts'
import { hasTrait } from '../../api/events.ts'
import type { Fields } from '../../api/methods.ts'
import { hears, isExactName, isManaged } from '../../api/patterns.ts'
import { matches } from '../../realm/matcher.ts'
import type { Mod } from '../mods/mod.ts'
import type { Dispatch } from './chain.ts'
import type { Frame } from './frame.ts'
import type { Packet } from './packet.ts'
import type { Cancellable, Sink } from './sink.ts'

export interface Hook {
  readonly mod: Mod
  readonly id: number
  readonly pattern: string
  /** Without its RegExps, which the realm tries. Unset where that leaves nothing. */
  readonly matcher: Fields | undefined
  readonly namesPlugin: boolean
  readonly namesComponent: boolean
  readonly site: string | undefined
  hasHandler: boolean
  /** Gives the answer that the hook would, without entering its realm. */
  standIn?: (e: Packet<Fields>, sink: Sink) => Cancellable
}

/** Some render sites are heard only by a hook that asks for them. */
function isAskedFor(hook: Hook, component: string): boolean {
  if (COMPONENTS[component]) return !COMPONENTS[component].isHeardByName || hook.namesComponent
  return hook.namesPlugin || !isOffered(component)
}

export function accepts(hook: Hook, event: string, e: Fields): boolean {
  if (hook.matcher && !matches(hook.matcher, e)) return false
  if (event === 'ui.render' && !isAskedFor(hook, e.component as string)) return false
  // A mod's controls, panes and band rows are its own business, unless a matcher asks for another's.
  if (!hasTrait(event, 'private') || hook.namesPlugin || !isExactName(hook.pattern)) return true
  return e.plugin === undefined || e.plugin === hook.mod.name
}

function isDeafTo(hook: Hook, caller: Frame): boolean {
  // Work that has outlived its hook is like a timer's.
  if (hook.mod === caller.mod && (caller.isTimer || caller.run?.isOpen === false)) return true
  if (isManaged(caller.mod.tier) && hook.mod.tier === 'user') return true
  // No hook hears a call that it led to, so hooks cannot feed each other for ever.
  for (let run = caller.run; run; run = run.dispatch.caller?.run) if (run.hook === hook) return true
  return false
}

export const takes = (hook: Hook, { caller, event }: Dispatch, e: Fields): boolean =>
  !(caller && isDeafTo(hook, caller)) && accepts(hook, event, e)

/** Which hooks hear each event, outermost first. */
export class HookTable {
  /** No mod hears a `classic.*` event. Set it before any mod loads. */
  skipsClassic = false
  readonly #byEvent = new Map<string, readonly Hook[]>()

  constructor(private readonly mods: () => readonly Mod[]) {}

  hearing(event: string): readonly Hook[] {
    let hooks = this.#byEvent.get(event)
    if (!hooks) {
      const mods = this.skipsClassic && event.startsWith('classic.') ? [] : this.mods()
      hooks = mods.flatMap(mod => mod.hooks.filter(hook => hears(hook.pattern, event)))
      this.#byEvent.set(event, hooks)
    }
    return hooks
  }

  /** A mod or a hook came or went. Open dispatches keep the list that they began with. */
  forget(): void {
    this.#byEvent.clear()
  }
}

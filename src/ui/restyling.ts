import type { Element } from '../api/elements.ts'
import { isExactName } from '../api/patterns.ts'
import { entry } from '../base/maps.ts'
import type { Cause } from '../kernel/cause.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import { GuestError } from '../kernel/mods/realm-task.ts'
import type { Site } from './site.ts'

/** For each load of a mod, surface and component: the function in its realm that applies its table to a tree. */
const tables = new WeakMap<Mod, Map<string, SyncPromise<{ handle?: number }>>>()

/** The mods that hook `ui.resolve` by name, outermost first. */
export const restylersIn = ({ hooks }: Kernel): Mod[] => [
  ...new Set(hooks.hearing('ui.resolve').flatMap(({ mod, pattern }) => (isExactName(pattern) ? mod : []))),
]

/** The tree as the mod's table makes it. Where that throws, or `judge` finds a fault, it stays as it was. */
export function restyledBy(
  mod: Mod,
  { surface, component }: Site,
  tree: Element,
  { cause, judge }: { cause: Cause; judge(tree: Element): string | undefined },
): SyncPromise<Element> {
  const { kernel } = mod
  const known = entry(tables, mod, () => new Map())
  const table = entry(known, `${surface} ${component}`, () =>
    kernel.raiseUnchecked(
      'ui.resolve',
      { surface, component },
      { only: each => each === mod, core: () => ({ surface }) },
    ),
  )
  const keep = (error: unknown): Element => {
    const facts = error instanceof GuestError ? error.facts : { name: 'Error', message: String(error), stack: '' }
    mod.report({ where: 'hook', kind: 'throw', event: 'ui.resolve', error: facts, cause })
    return tree
  }
  const accept = (made: unknown): Element => {
    const fault = judge(made as Element)
    return fault ? keep(fault) : (made as Element)
  }
  return table.map(({ handle }) =>
    handle === undefined ? tree : kernel.invoke(mod, handle, [tree, surface], cause).map(accept, keep),
  )
}

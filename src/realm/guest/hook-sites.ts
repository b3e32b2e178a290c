import { site } from './errors.ts'

/** By source: the hooks that only one call of `on` can set, and where that is, once it has run. */
const sites = new Map<string, string | undefined>()

export const noteInlineHook = (source: string): void => void sites.set(source, undefined)
export const clearHookSites = (): void => sites.clear()

const placeless = new WeakSet<object>()

export function own<Hook extends object>(hook: Hook): Hook {
  placeless.add(hook)
  return hook
}

/** Where a hook is being set. A suite sets the same hooks for every test, and a stack is slow to take. */
export function siteOfHook(callback: object): string | undefined {
  if (placeless.has(callback)) return undefined
  const source = Function.prototype.toString.call(callback)
  const found = sites.get(source) ?? site()
  if (sites.has(source)) sites.set(source, found)
  return found
}

import { site } from './errors.ts'
import { moduleTexts } from './modules.ts'

interface Known {
  readonly site: string | undefined
  /** Worked out when the hook is set a second time. */
  isOnlyPlace?: boolean
}

const known = new Map<string, Known>()

/** Whether the realm's code spells this function once, and as an argument, so that one call alone can be given it. */
function isInlineOnce(text: string): boolean {
  const [before = '', ...after] = moduleTexts().join('\n').split(text, 3)
  return after.length === 1 && before.trimEnd().endsWith(',')
}

/** Where a hook is being set. A suite sets the same hooks for every test, and the stack is dear to read. */
export function siteOfHook(pattern: string, callback: object): string | undefined {
  const text = Function.prototype.toString.call(callback)
  const key = `${pattern} ${text}`
  const earlier = known.get(key)
  if (earlier) earlier.isOnlyPlace ??= earlier.site === undefined || isInlineOnce(text)
  if (earlier?.isOnlyPlace) return earlier.site
  const found = site()
  if (!earlier) known.set(key, { site: found })
  return found
}

export function clearHookSites(): void {
  known.clear()
}

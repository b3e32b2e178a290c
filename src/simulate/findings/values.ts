import { isRecord } from '../../api/checks.ts'

/** Seconds or milliseconds since the epoch, or an ISO date. */
const TIME = /(?<![\d.])\d{10}(\d{3})?(?!\d)|\d{4}-\d\d-\d\dT/

export const holdsTime = (value: unknown): boolean => TIME.test(JSON.stringify(value) ?? '')

/** What a default usually is. */
export const isBlank = (value: unknown): boolean =>
  typeof value === 'object' && value !== null ? Object.values(value).every(isBlank) : !value

/**
 * Whether writing `mine` over `theirs`, when both were made from `base`, throws away something that `theirs` added:
 * a count, an item, a field or the end of a text. A value that simply replaces the last, such as a cache, loses nothing.
 */
export function losesAddition(base: unknown, theirs: unknown, mine: unknown): boolean {
  if (typeof theirs === 'number' && typeof mine === 'number') {
    return typeof base === 'number' && !holdsTime(mine) && theirs > base && mine > base && mine <= theirs
  }
  if (typeof theirs === 'string' && typeof mine === 'string') {
    const extend = (text: string): boolean =>
      typeof base === 'string' && base !== '' && text !== base && text.startsWith(base)
    return extend(theirs) && extend(mine) && !mine.includes(theirs)
  }
  if (Array.isArray(theirs) && Array.isArray(mine)) {
    const textsOf = (items: unknown): Set<string> => new Set([items ?? []].flat().map(item => JSON.stringify(item)))
    const [before, kept] = [textsOf(base), textsOf(mine)]
    const isBuiltOnBase = before.size === 0 || [...before].some(item => kept.has(item))
    const added = [...textsOf(theirs)].filter(item => !before.has(item))
    // Two records of the same instant look alike and are still two.
    const isTwin = (item: string): boolean => TIME.test(item) && mine.length <= theirs.length
    return isBuiltOnBase && added.some(item => !kept.has(item) || (before.size > 0 && isTwin(item)))
  }
  if (!isRecord(theirs) || !isRecord(mine)) return false
  const before = isRecord(base) ? base : {}
  return Object.entries(theirs).some(([key, value]) =>
    Object.hasOwn(mine, key) ? losesAddition(before[key], value, mine[key]) : !Object.hasOwn(before, key),
  )
}

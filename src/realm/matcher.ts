// This file runs on both sides: the kernel tries what it safely can, and a RegExp is only ever tried in its own realm.

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null

/** A list is any-of, an object is a partial, a RegExp tests a value's text, and the rest compare strictly. */
export function matches(matcher: unknown, value: unknown): boolean {
  if (Array.isArray(matcher)) return matcher.some(choice => matches(choice, value))
  if (Array.isArray(value)) return value.some(item => matches(matcher, item))
  if (matcher instanceof RegExp) {
    return value !== undefined && !isObject(value) && String(value).search(matcher) >= 0
  }
  if (!isObject(matcher)) return matcher === value
  if (!isObject(value)) return false
  for (const key in matcher) if (!matches(matcher[key], value[key])) return false
  return true
}

export function regExpsIn(matcher: unknown): RegExp[] {
  if (matcher instanceof RegExp) return [matcher]
  return isObject(matcher) ? Object.values(matcher).flatMap(regExpsIn) : []
}

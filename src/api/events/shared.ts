// What the rows of several nouns have in common.
import * as is from '../checks.ts'
import type { Fields } from '../methods.ts'

export const name = is.matching('1 to 64 letters, digits, _ or -', /^[\w-]{1,64}$/)
export const words = is.matching('a string that is not blank', /\S/)
export const path = is.shape('a path', is.filled.fits)
export const absolutePath = is.matching('an absolute path', /^([/\\]|[a-z]:[/\\])/i)
export const nothing = is.oneOf(null)
export const maybeText = is.optional(is.string)
export const maybeFlag = is.optional(is.boolean)
export const maybeCount = is.optional(is.wholeNumber(0))
export const ifVersion = is.optional(is.wholeNumber(0))
export const maybePositive = is.optional(is.wholeNumber(1))
export const VERSIONED_WRITE = { restored: ['ifVersion'], traits: ['writes'] } as const
export const context = is.optional(is.listOf('non-empty strings', is.filled))

/** Refuses a field that it does not name, too. */
export function only(shapes: is.Shapes): is.Check {
  const check = is.having(shapes)
  return e => {
    const unknown = Object.keys(e).find(key => !Object.hasOwn(shapes, key))
    return unknown ? `{ ${unknown} } is not one of ${Object.keys(shapes).join(', ')}` : check(e)
  }
}

/** An answer under `key`, or `{ deny }`. `{ value: undefined }` answers a call that has no value; `{}` does not. */
export function holding<Key extends string>(key: Key, others: is.Shapes = {}) {
  const result: is.Check = answer => (key in answer ? is.checkFields(others, answer) : `{ ${key} } is missing`)
  return { result, refusal: { key: 'deny', excludes: key } } as const
}
export const VALUE_OR_DENY = holding('value')

export function checkContextKept(result: Fields, answered: unknown): string | undefined {
  if (!is.isRecord(answered) || !Array.isArray(answered.context) || result.deny !== undefined) return undefined
  if (answered.context.every(entry => (result.context as unknown[] | undefined)?.includes(entry))) return undefined
  return 'returned a result without the { context } that next() gave; add to that list instead'
}

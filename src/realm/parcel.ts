// Calls, their answers and trees are nearly always plain data, and a copy of that costs a fraction of what its text
// does. This file runs on both sides.
import { decode, encode } from './codec.ts'

type Fields = Record<string, unknown>

/** Text from `encode`, or a copy that no mod has seen. It holds no getter, so reading it runs no mod's code. */
export type Parcel = string | { readonly copy: unknown }

// Taken now, because a mod may replace the globals themselves.
const { getPrototypeOf, keys, prototype: objectPrototype } = Object
const { isArray } = Array

const NOT_PLAIN = Symbol()
/** Anything deeper may be a cycle. */
const MAX_DEPTH = 48

function copyOf(value: unknown, depth: number): unknown {
  if (typeof value === 'function' || typeof value === 'symbol' || depth > MAX_DEPTH) return NOT_PLAIN
  // As in text, -0 is 0.
  if (typeof value !== 'object' || value === null) return value === 0 ? 0 : value
  if (isArray(value)) {
    const items: unknown[] = []
    for (let index = 0; index < value.length; index++) {
      const item = copyOf(value[index], depth + 1)
      if (item === NOT_PLAIN) return item
      items.push(item)
    }
    return items
  }
  if (getPrototypeOf(value) !== objectPrototype) return NOT_PLAIN
  const fields: Fields = {}
  for (const key in value) {
    // Setting a name that every object inherits, such as `__proto__`, would run a setter.
    const item = key in objectPrototype ? NOT_PLAIN : copyOf((value as Fields)[key], depth + 1)
    if (item === NOT_PLAIN) return item
    fields[key] = item
  }
  return fields
}

/** The other side gets what it would from `encode`. */
export function pack(value: unknown, functions?: 'refuse' | 'drop'): Parcel {
  const copy = copyOf(value, 0)
  return copy === NOT_PLAIN ? encode(value, functions) : { copy }
}

/** A copy made of this side's objects, in which each part that equals that of `earlier` is that part. */
function adopt(value: unknown, earlier: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value
  if (isArray(value)) {
    const before = isArray(earlier) ? earlier : undefined
    const items: unknown[] = []
    let isSame = before?.length === value.length
    for (let index = 0; index < value.length; index++) {
      items.push(adopt(value[index], before?.[index]))
      isSame &&= items[index] === before?.[index]
    }
    return isSame ? before : items
  }
  const before = typeof earlier === 'object' && earlier !== null && !isArray(earlier) ? (earlier as Fields) : undefined
  const names = before && keys(before)
  const fields: Fields = {}
  let [count, same] = [0, 0]
  for (const key in value) {
    const was = before?.[key]
    const item = adopt((value as Fields)[key], was)
    fields[key] = item
    if (names?.[count++] === key && item === was) same++
  }
  return names?.length === same && same === count ? before : fields
}

/** With `earlier`, the value shares with it every part that is the same, and is it if all are. */
export const unpack = (parcel: Parcel, earlier?: unknown): unknown =>
  typeof parcel === 'string' ? decode(parcel) : adopt(parcel.copy, earlier)

function sizeOfCopy(value: unknown): number {
  if (typeof value !== 'object' || value === null) return String(value).length
  let size = 2
  for (const key in value) size += (isArray(value) ? 1 : key.length + 2) + sizeOfCopy((value as Fields)[key])
  return size
}

/** About as many characters as its text has. */
export const sizeOf = (parcel: Parcel): number => (typeof parcel === 'string' ? parcel.length : sizeOfCopy(parcel.copy))

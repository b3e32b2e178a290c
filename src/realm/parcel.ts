// Calls, their answers and trees are nearly always plain data, and a copy of that costs a fraction of what its text
// does. This file runs on both sides.
import { decode, encode } from './codec.ts'

type Fields = Record<string, unknown>

/** Text from `encode`, or a copy that no mod has seen. It holds no getter, so reading it runs no mod's code. */
export type Parcel = string | { readonly copy: unknown }

// Taken now, because a mod may replace the globals themselves.
const { defineProperty, getPrototypeOf, prototype: objectPrototype } = Object
const { isArray } = Array

const NOT_PLAIN = Symbol()
/** Anything deeper may be a cycle. */
const MAX_DEPTH = 48

/** Assigning a name that every object inherits, such as `__proto__`, would run a setter. */
export function put(fields: Fields, key: string, value: unknown): void {
  if (key in objectPrototype)
    defineProperty(fields, key, { value, writable: true, enumerable: true, configurable: true })
  else fields[key] = value
}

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
    const item = copyOf((value as Fields)[key], depth + 1)
    if (item === NOT_PLAIN) return item
    put(fields, key, item)
  }
  return fields
}

/** The other side gets what it would from `encode`. */
export function pack(value: unknown, functions?: 'refuse' | 'drop'): Parcel {
  const copy = copyOf(value, 0)
  return copy === NOT_PLAIN ? encode(value, functions) : { copy }
}

/** The same data, made of this side's objects. */
export function adopt(copy: unknown): unknown {
  if (typeof copy !== 'object' || copy === null) return copy
  if (isArray(copy)) {
    const items: unknown[] = []
    for (let index = 0; index < copy.length; index++) items.push(adopt(copy[index]))
    return items
  }
  const fields: Fields = {}
  for (const key in copy) put(fields, key, adopt((copy as Fields)[key]))
  return fields
}

export const unpack = (parcel: Parcel): unknown => (typeof parcel === 'string' ? decode(parcel) : adopt(parcel.copy))

function sizeOfCopy(value: unknown): number {
  if (typeof value !== 'object' || value === null) return String(value).length
  let size = 2
  for (const key in value) size += (isArray(value) ? 1 : key.length + 2) + sizeOfCopy((value as Fields)[key])
  return size
}

/** About as many characters as its text has. */
export const sizeOf = (parcel: Parcel): number => (typeof parcel === 'string' ? parcel.length : sizeOfCopy(parcel.copy))

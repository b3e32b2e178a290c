import { namedError } from './properties.ts'

type Copies = Map<object, object>
type ViewClass = new (buffer: ArrayBufferLike, offset: number, length: number) => object

const ERRORS = [EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError]
const BOXES = [Boolean, Number, String, BigInt]
const UNCLONEABLE = [Promise, WeakMap, WeakSet, Symbol]

export const structuredClone = <Value>(value: Value): Value => clone(value, new Map()) as Value

function clone(value: unknown, copies: Copies): unknown {
  if (typeof value === 'function' || typeof value === 'symbol') refuse(typeof value)
  if (typeof value !== 'object' || value === null) return value
  const known = copies.get(value)
  if (known) return known

  // The copy is on record before it is filled, so that a cycle leads back to it.
  const copy = emptyCopyOf(value, copies)
  copies.set(value, copy)
  if (value instanceof Map && copy instanceof Map) {
    for (const [key, item] of value) copy.set(clone(key, copies), clone(item, copies))
  } else if (value instanceof Set && copy instanceof Set) {
    for (const item of value) copy.add(clone(item, copies))
  } else if (value instanceof Error) {
    for (const key of ['stack', 'cause']) if (Object.hasOwn(value, key)) copyField(key, false)
  } else if (Array.isArray(copy) || Object.getPrototypeOf(copy) === Object.prototype) {
    for (const key of Object.keys(value)) copyField(key, true)
  }
  return copy

  function copyField(key: string, enumerable: boolean): void {
    const field = clone(Reflect.get(value as object, key), copies)
    Object.defineProperty(copy, key, { value: field, enumerable, writable: true, configurable: true })
  }
}

function emptyCopyOf(value: object, copies: Copies): object {
  if (Array.isArray(value)) return new Array(value.length)
  if (value instanceof Map) return new Map()
  if (value instanceof Set) return new Set()
  if (value instanceof Date) return new Date(value.getTime())
  if (value instanceof RegExp) return new RegExp(value)
  if (value instanceof ArrayBuffer) return value.slice(0)
  if (value instanceof Error) return new (ERRORS.find(({ name }) => name === value.name) ?? Error)(value.message)
  if (ArrayBuffer.isView(value)) {
    const View: ViewClass = Reflect.get(globalThis, Reflect.get(value, Symbol.toStringTag))
    const length = 'length' in value ? Number(value.length) : value.byteLength
    return new View(clone(value.buffer, copies) as ArrayBuffer, value.byteOffset, length)
  }
  if (BOXES.some(Box => value instanceof Box)) return Object(value.valueOf())
  const uncloneable = UNCLONEABLE.find(Kind => value instanceof Kind)
  return uncloneable ? refuse(uncloneable.name) : {}
}

function refuse(kind: string): never {
  throw namedError('DataCloneError', `structuredClone cannot copy a ${kind}`)
}

// A realm is used again only if nothing that outlives its modules has changed: the built-ins, and what the engine hands
// out. No reading of the source can tell that, since `[].map` or `/x/.constructor` reaches them without naming one.

// Taken now, because a mod may replace the globals themselves.
const { getOwnPropertyDescriptor, getPrototypeOf, isExtensible, ownKeys } = Reflect
const { is, isFrozen } = Object
const functionPrototype = Function.prototype

interface Picture {
  readonly object: object
  readonly prototype: object | null
  readonly wasExtensible: boolean
  readonly keys: readonly PropertyKey[]
  readonly properties: readonly PropertyDescriptor[]
}

let seen: Set<unknown> | undefined
const pictures: Picture[] = []
/** Most of what is watched, and much cheaper to check than a picture. */
const bareFunctions: object[] = []

/** It has only its `name` and `length`. */
const isBare = (value: object): boolean =>
  ownKeys(value).length === 2 && isExtensible(value) && getPrototypeOf(value) === functionPrototype

/** Notes how a value, and all that it leads to, is now. It does nothing in a realm that is used once. */
export function watch(value: unknown): void {
  if (!seen || (typeof value !== 'function' && typeof value !== 'object') || value === null || seen.has(value)) return
  seen.add(value)
  if (typeof value === 'function' && isBare(value)) return void bareFunctions.push(value)
  const prototype = getPrototypeOf(value)
  const keys = ownKeys(value)
  const properties = keys.map(key => {
    const property = getOwnPropertyDescriptor(value, key) as PropertyDescriptor
    watch(property.value ?? property.get)
    if (property.set) watch(property.set)
    return property
  })
  if (!isFrozen(value))
    pictures.push({ object: value, prototype, wasExtensible: isExtensible(value), keys, properties })
  watch(prototype)
}

/** Begins with the globals, and the built-ins that no global leads to. */
export function startWatching(): void {
  seen = new Set()
  const iterators = [[], '', new Map(), new Set()].map(items => items[Symbol.iterator]())
  const unnamed = [async () => {}, function* () {}, async function* () {}, ''.matchAll(/x/g), ...iterators]
  const behindGetters = ownKeys(Object.prototype).map(key => Reflect.get({}, key))
  for (const value of [globalThis, ...unnamed.map(getPrototypeOf), ...behindGetters]) watch(value)
}

function isAsPictured({ object, prototype, wasExtensible, keys, properties }: Picture): boolean {
  if (ownKeys(object).length !== keys.length) return false
  if (getPrototypeOf(object) !== prototype || isExtensible(object) !== wasExtensible) return false
  return properties.every((was, index) => {
    if (!was.configurable && !was.writable) return true
    const now = getOwnPropertyDescriptor(object, keys[index] as PropertyKey)
    if (!now || !is(now.value, was.value) || now.get !== was.get || now.set !== was.set) return false
    return now.writable === was.writable && now.enumerable === was.enumerable && now.configurable === was.configurable
  })
}

/** It calls no getter. */
export const isUnchanged = (): boolean =>
  seen !== undefined && pictures.every(isAsPictured) && bareFunctions.every(isBare)

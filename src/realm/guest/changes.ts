// A realm is used again only if nothing that outlives its modules has changed: the built-ins, and what the engine hands
// out. No reading of the source can tell that, since `[].map` or `/x/.constructor` reaches them without naming one.

// Taken now, because a mod may replace the globals themselves.
const { apply, getOwnPropertyDescriptor, getPrototypeOf, isExtensible, ownKeys } = Reflect
const { assign, hasOwn, is, isFrozen } = Object
const OwnWeakSet = WeakSet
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
/** The functions that may have been given a property since the last look, if any. */
let defined: WeakSet<object> | undefined

/** It has only its `name` and `length`. */
const isBare = (value: object): boolean => ownKeys(value).length === 2 && hasLostNothing(value)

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

/**
 * To list each function's keys after every test is slow, and plain fields can be found without. Only these can give a
 * function any other property, so they say when they may have. Call it before the built-ins are frozen.
 */
export function noticeDefinitions(): void {
  const notice = (owner: object, name: string, targetOf: (self: unknown, args: unknown[]) => unknown): void => {
    const value = new Proxy(Reflect.get(owner, name) as () => unknown, {
      apply(define, self, args) {
        const target = targetOf(self, args)
        // Any function, since it may be a Proxy of a built-in one.
        if (typeof target === 'function') defined = (defined ?? new OwnWeakSet()).add(target)
        return apply(define, self, args)
      },
    })
    Reflect.set(owner, name, value)
  }
  notice(Reflect, 'defineProperty', (_, args) => args[0])
  notice(Error, 'captureStackTrace', (_, args) => args[0])
  for (const name of ['defineProperty', 'defineProperties']) notice(Object, name, (_, args) => args[0])
  for (const name of ['__defineGetter__', '__defineSetter__']) notice(Object.prototype, name, self => self)
}

/** Begins with the globals, and the built-ins that no global leads to. */
export function startWatching(unnamed: readonly object[]): void {
  seen = new Set()
  const behindGetters = ownKeys(Object.prototype).map(key => Reflect.get({}, key))
  for (const value of [globalThis, ...unnamed, ...behindGetters]) watch(value)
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

const hasLostNothing = (bare: object): boolean =>
  hasOwn(bare, 'name') && hasOwn(bare, 'length') && isExtensible(bare) && getPrototypeOf(bare) === functionPrototype

function areStillBare(): boolean {
  const targets = defined
  defined = undefined
  if (targets) return bareFunctions.every(bare => !targets.has(bare) && isBare(bare))
  return ownKeys(assign({}, ...bareFunctions)).length === 0 && bareFunctions.every(hasLostNothing)
}

/** It calls no getter. */
export const isUnchanged = (): boolean => seen !== undefined && pictures.every(isAsPictured) && areStillBare()

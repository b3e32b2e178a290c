/** Gives a check that `globalThis` has exactly the properties that it has now. It runs none of a mod's getters. */
export function watchGlobals(): () => boolean {
  function contentOf(key: PropertyKey): unknown {
    const { value, get } = Reflect.getOwnPropertyDescriptor(globalThis, key) as PropertyDescriptor
    return get ?? value
  }
  const prototype: unknown = Object.getPrototypeOf(globalThis)
  const before = new Map(Reflect.ownKeys(globalThis).map(key => [key, contentOf(key)]))
  const isAsBefore = (key: string | symbol): boolean => before.has(key) && Object.is(before.get(key), contentOf(key))
  return () => {
    const keys = Reflect.ownKeys(globalThis)
    if (Object.getPrototypeOf(globalThis) !== prototype || !Object.isExtensible(globalThis)) return false
    return keys.length === before.size && keys.every(isAsBefore)
  }
}

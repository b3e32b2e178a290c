/** Gives a check that `globalThis` has exactly the properties that it has now. It runs none of a mod's getters. */
export function watchGlobals(): () => boolean {
  const read = (): unknown[] =>
    Reflect.ownKeys(globalThis).flatMap(key => {
      const { value, get } = Reflect.getOwnPropertyDescriptor(globalThis, key) as PropertyDescriptor
      return [key, get ?? value]
    })
  const before = [Object.getPrototypeOf(globalThis), ...read()]
  return () => {
    const now = [Object.getPrototypeOf(globalThis), ...read()]
    const isSame = now.length === before.length && now.every((item, index) => Object.is(item, before[index]))
    return isSame && Object.isExtensible(globalThis)
  }
}

import { watch } from '../changes.ts'

/** Defines a property the way built-ins are: writable, and left out of `for…in`. */
export function define(owner: object, name: PropertyKey, value: unknown): void {
  Object.defineProperty(owner, name, { value, writable: true, configurable: true })
}

/** Defines a property whose value is made when it is first read. It still works once `owner` is frozen. */
export function defineLazy(owner: object, name: string, make: () => unknown): void {
  let value: unknown
  Object.defineProperty(owner, name, {
    configurable: true,
    get() {
      if (value === undefined) {
        value = make()
        watch(value)
      }
      return value
    },
    set(assigned) {
      define(this, name, assigned)
    },
  })
}

export function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined
  return () => (value ??= make())
}

/** A realm has no `DOMException`: the web's errors are plain ones with the standard name. */
export const namedError = (name: string, message: string): Error => Object.assign(new Error(message), { name })

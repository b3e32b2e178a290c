import { iteratorPrototype } from './built-ins.ts'

const { freeze, getPrototypeOf } = Object

const ERRORS = [Error, AggregateError, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError]

// RegExp is missing on purpose: once it is frozen, V8 leaves its fast path for every `replace` and `split`.
const CLASSES: { prototype: unknown }[] = [
  ...[Object, Function, Array, String, Number, Boolean, Symbol, BigInt, Promise, Map, Set, WeakMap, WeakSet],
  ...[ArrayBuffer, DataView, getPrototypeOf(Int8Array), Int8Array, Int16Array, Int32Array, BigInt64Array],
  ...[Uint8Array, Uint8ClampedArray, Uint16Array, Uint32Array, BigUint64Array, Float32Array, Float64Array],
  ...ERRORS,
]

const INTL =
  'Collator DateTimeFormat DisplayNames ListFormat Locale NumberFormat PluralRules RelativeTimeFormat Segmenter'.split(
    ' ',
  )

const OBJECT_MEMBERS = [
  'constructor',
  'toString',
  'toLocaleString',
  'valueOf',
  'hasOwnProperty',
  'isPrototypeOf',
  'propertyIsEnumerable',
]

/** A frozen property also forbids `child.name = …` on all that inherits it. As an accessor it can allow that. */
function allowOverride(prototype: object, name: string): void {
  const inherited: unknown = Reflect.get(prototype, name)
  Object.defineProperty(prototype, name, {
    get: () => inherited,
    set(value) {
      Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true })
    },
  })
}

/** The constructors and prototypes that no global leads to. */
export function unnamedBuiltIns(): object[] {
  const iterators = [[], '', new Map(), new Set()].map(items => items[Symbol.iterator]())
  const kinds = [async () => {}, function* () {}, async function* () {}].map(getPrototypeOf)
  const [, { prototype: generator }, { prototype: asyncGenerator }] = kinds
  const prototypes = [...iterators, ''.matchAll(/x/g), asyncGenerator].map(getPrototypeOf)
  return [...prototypes, ...kinds, ...kinds.map(kind => kind.constructor), generator, asyncGenerator]
}

export function freezeBuiltIns(): void {
  for (const name of OBJECT_MEMBERS) allowOverride(Object.prototype, name)
  for (const { prototype } of ERRORS) {
    allowOverride(prototype, 'name')
    allowOverride(prototype, 'message')
  }
  const intl = INTL.map(name => Reflect.get(Intl, name))
  for (const builtIn of [...CLASSES, Date, ...intl]) freeze(freeze(builtIn).prototype)
  const iterators = [Reflect.get(globalThis, 'Iterator'), iteratorPrototype]
  for (const builtIn of [Math, JSON, Reflect, Proxy, Intl, ...iterators, ...unnamedBuiltIns()]) freeze(builtIn)
}

import type { CallHost, PolyfillName } from './host.ts'
import { define, defineLazy } from './properties.ts'

/** Members by the path of their owner: `{ 'Set.prototype': { union } }`. */
export type Polyfill = Record<string, Record<string, unknown>>

export const iteratorPrototype: object = Object.getPrototypeOf(Object.getPrototypeOf([].values()))

function Iterator(): void {
  if (!new.target || new.target === Iterator) throw new TypeError('Iterator is abstract: extend it')
}

function ensureIterator(): object {
  if (!('Iterator' in globalThis)) {
    Iterator.prototype = iteratorPrototype
    define(Iterator, 'name', 'Iterator')
    define(globalThis, 'Iterator', Iterator)
  }
  return Reflect.get(globalThis, 'Iterator')
}

/** What Claude Code's engine has and some supported Node lacks. */
const recentBuiltIns = (): [PolyfillName, path: string, owner: object, names: string][] => [
  ['language', 'globalThis', globalThis, 'SuppressedError'],
  ['language', 'Object', Object, 'groupBy'],
  ['language', 'Array', Array, 'fromAsync'],
  ['language', 'Error', Error, 'isError'],
  ['language', 'Math', Math, 'sumPrecise'],
  ['language', 'RegExp', RegExp, 'escape'],
  ['language', 'Promise', Promise, 'withResolvers try allKeyed allSettledKeyed'],
  ['language', 'Map', Map, 'groupBy'],
  ['language', 'Map.prototype', Map.prototype, 'getOrInsert getOrInsertComputed'],
  ['language', 'WeakMap.prototype', WeakMap.prototype, 'getOrInsert getOrInsertComputed'],
  ['language', 'Set.prototype', Set.prototype, 'union intersection difference symmetricDifference'],
  ['language', 'Set.prototype', Set.prototype, 'isSubsetOf isSupersetOf isDisjointFrom'],
  ['language', 'Uint8Array', Uint8Array, 'fromBase64 fromHex'],
  ['language', 'Uint8Array.prototype', Uint8Array.prototype, 'toBase64 toHex setFromBase64 setFromHex'],
  ['iterators', 'Iterator', ensureIterator(), 'from concat zip zipKeyed'],
  ['iterators', 'Iterator.prototype', iteratorPrototype, 'map filter take drop flatMap chunks windows'],
  ['iterators', 'Iterator.prototype', iteratorPrototype, 'toArray forEach some every find reduce includes join'],
  ['disposal', 'globalThis', globalThis, 'DisposableStack AsyncDisposableStack'],
  ['temporal', 'globalThis', globalThis, 'Temporal'],
  ['temporal', 'Date.prototype', Date.prototype, 'toTemporalInstant'],
  ['float16', 'globalThis', globalThis, 'Float16Array'],
  ['float16', 'Math', Math, 'f16round'],
  ['float16', 'DataView.prototype', DataView.prototype, 'getFloat16 setFloat16'],
  ['durationFormat', 'Intl', Intl, 'DurationFormat'],
]

/** Puts a getter wherever a built-in is missing. The first one read evaluates its polyfill. */
export function installRecentBuiltIns(callHost: CallHost): void {
  const loaded: Partial<Record<PolyfillName, Polyfill>> = {}

  function load(name: PolyfillName): Polyfill {
    if (loaded[name]) return loaded[name]
    // A polyfill first looks for the native feature, and must find nothing.
    loaded[name] = {}
    let polyfill: Polyfill | undefined
    try {
      polyfill = callHost('compilePolyfill', name)()
      return polyfill
    } finally {
      loaded[name] = polyfill
    }
  }

  // Compiled `using` declarations fall back on these registered symbols too.
  for (const name of ['dispose', 'asyncDispose']) {
    if (!(name in Symbol)) define(Symbol, name, Symbol.for(`Symbol.${name}`))
  }
  for (const [polyfill, path, owner, names] of recentBuiltIns()) {
    for (const name of names.split(' ')) {
      if (!(name in owner)) defineLazy(owner, name, () => load(polyfill)[path]?.[name])
    }
  }
}

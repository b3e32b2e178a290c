import { LIMITS } from '../api/limits.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { andThen } from '../kernel/later.ts'
import type { Shelf, Store } from '../worlds/world.ts'

interface Keyed {
  readonly key: string
  readonly value?: unknown
  readonly ifVersion?: number
  readonly isVersioned?: boolean
}

/** As of the latest `put`. Adding up every entry for each of a burst of writes would stall the whole session. */
const knownSizes = new WeakMap<Shelf, { readonly version: number; readonly size: number }>()

/** The length of a mod's values as one JSON object. */
export function sizeOf(shelf: Shelf): number {
  const known = knownSizes.get(shelf)
  if (known?.version === shelf.version) return known.size
  let size = 1
  for (const [key, { json }] of shelf.entries) size += entrySize(key, json)
  return size
}

const entrySize = (key: string, json: string): number => key.length + json.length + '"":,'.length

function put(shelf: Shelf, key: string, json: string): number {
  const old = shelf.entries.get(key)
  const size = sizeOf(shelf) + entrySize(key, json) - (old ? entrySize(key, old.json) : 0)
  if (size > LIMITS.bytes) throw new Error(`the store would hold ${size} characters, over the limit of ${LIMITS.bytes}`)
  shelf.entries.set(key, { json, version: ++shelf.version })
  knownSizes.set(shelf, { version: shelf.version, size })
  return shelf.version
}

const versionOf = (shelf: Shelf, key: string): number => shelf.entries.get(key)?.version ?? 0

export function serveStore(kernel: Kernel, store: Store): void {
  kernel.serve({
    'store.keys': (_, { mod }) =>
      andThen(
        () => store.read(mod.name),
        shelf => [...shelf.entries.keys()],
      ),

    'store.get': ({ key, isVersioned }: Keyed, { mod }) =>
      andThen(
        () => store.read(mod.name),
        shelf => {
          const entry = shelf.entries.get(key)
          const value: unknown = entry && JSON.parse(entry.json)
          return isVersioned ? { value, version: versionOf(shelf, key) } : value
        },
      ),

    'store.set': ({ key, value, ifVersion }: Keyed, { mod }) => {
      const json: string | undefined = JSON.stringify(value)
      if (json === undefined) throw new Error('the value must be JSON; to remove a key, call $.store.delete')
      return store.change(mod.name, shelf => {
        if (ifVersion === undefined) return void put(shelf, key, json)
        const isSet = ifVersion === versionOf(shelf, key)
        return { isSet, version: isSet ? put(shelf, key, json) : versionOf(shelf, key) }
      })
    },

    'store.delete': ({ key, ifVersion }: Keyed, { mod }) =>
      store.change(mod.name, shelf => {
        const isDeleted = ifVersion === undefined || ifVersion === versionOf(shelf, key)
        if (isDeleted && shelf.entries.delete(key)) shelf.version++
        return ifVersion === undefined ? undefined : { isDeleted, version: versionOf(shelf, key) }
      }),
  })
}

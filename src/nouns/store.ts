import { LIMITS } from '../base/limits.ts'
import type { Answer, Handlers, Methods } from '../kernel/events.ts'
import { attempt } from '../kernel/loop/sync-promise.ts'
import type { ModStore, Store } from '../worlds/world.ts'
import { jsonCopy } from './json-copy.ts'
import { versioned } from './versions.ts'

/** As of the latest `put`. Adding up every entry for each of a burst of writes would stall the whole session. */
const knownSizes = new WeakMap<ModStore, { readonly version: number; readonly size: number }>()

/** The length of a mod's values as one JSON object. */
export function sizeOf(modStore: ModStore): number {
  const known = knownSizes.get(modStore)
  if (known?.version === modStore.version) return known.size
  let size = 1
  for (const [key, { json }] of modStore.entries) size += entrySize(key, json)
  return size
}

const entrySize = (key: string, json: string): number => key.length + json.length + '"":,'.length

function put(modStore: ModStore, key: string, json: string): number {
  const old = modStore.entries.get(key)
  const size = sizeOf(modStore) + entrySize(key, json) - (old ? entrySize(key, old.json) : 0)
  if (size > LIMITS.bytes) throw new Error(`the store would hold ${size} characters, over the limit of ${LIMITS.bytes}`)
  modStore.entries.set(key, { json, version: ++modStore.version })
  knownSizes.set(modStore, { version: modStore.version, size })
  return modStore.version
}

const versionOf = (modStore: ModStore, key: string): number => modStore.entries.get(key)?.version ?? 0

/** Only a call with `ifVersion` says how it went. */
const howItWent = (answer: unknown, { ifVersion }: { ifVersion?: number }): unknown =>
  ifVersion === undefined ? undefined : versioned(answer)

export const STORE_METHODS: Methods = {
  'store.delete': { finish: howItWent },
  'store.get': { finish: (answer, { isVersioned }) => (isVersioned === true ? versioned(answer) : answer) },
  // A hook, and so a test's store, gets the value that would come back from disk.
  'store.set': { prepare: args => ({ ...args, value: jsonCopy(args.value) }), finish: howItWent },
}

export const storeHandlers = (store: Store) =>
  ({
    'store.keys': (_, { mod }) => attempt(() => store.read(mod.name)).map(({ entries }) => [...entries.keys()]),

    'store.get': ({ key, isVersioned }, { mod }) =>
      attempt(() => store.read(mod.name)).map(modStore => {
        const entry = modStore.entries.get(key)
        const value: unknown = entry && JSON.parse(entry.json)
        return isVersioned ? { value, version: versionOf(modStore, key) } : value
      }),

    'store.set': ({ key, value, ifVersion }, { mod }) => {
      const json: string | undefined = JSON.stringify(value)
      if (json === undefined) throw new Error('the value must be JSON; to remove a key, call $.store.delete')
      return store.change<Answer<'store.set'>>(mod.name, modStore => {
        if (ifVersion === undefined) return void put(modStore, key, json)
        const isSet = ifVersion === versionOf(modStore, key)
        return { isSet, version: isSet ? put(modStore, key, json) : versionOf(modStore, key) }
      })
    },

    'store.delete': ({ key, ifVersion }, { mod }) =>
      store.change<Answer<'store.delete'>>(mod.name, modStore => {
        const isDeleted = ifVersion === undefined || ifVersion === versionOf(modStore, key)
        if (isDeleted && modStore.entries.delete(key)) modStore.version++
        return ifVersion === undefined ? undefined : { isDeleted, version: versionOf(modStore, key) }
      }),
  }) satisfies Handlers

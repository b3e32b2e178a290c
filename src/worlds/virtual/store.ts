import { entry } from '../../base/maps.ts'
import type { ModStore, Store } from '../world.ts'

/** Two worlds that are given the same one are two sessions on one machine. */
export class MemoryStore implements Store {
  readonly #stores = new Map<string, ModStore>()

  read(mod: string): ModStore {
    return entry(this.#stores, mod, () => ({ version: 0, entries: new Map() }))
  }

  change<T>(mod: string, edit: (modStore: ModStore) => T): T {
    return edit(this.read(mod))
  }

  valuesOf(mod: string): Record<string, unknown> {
    return Object.fromEntries([...this.read(mod).entries].map(([key, { json }]) => [key, JSON.parse(json)]))
  }

  /** Stores values as though an earlier session had. */
  fill(mod: string, values: Readonly<Record<string, unknown>>): void {
    const modStore = this.read(mod)
    for (const [key, value] of Object.entries(values)) {
      modStore.entries.set(key, { json: JSON.stringify(value), version: ++modStore.version })
    }
  }
}

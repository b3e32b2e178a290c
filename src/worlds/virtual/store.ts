import type { Shelf, Store } from '../world.ts'

/** Two worlds that are given the same one are two sessions on one machine. */
export class MemoryStore implements Store {
  readonly #shelves = new Map<string, Shelf>()

  read(mod: string): Shelf {
    const shelf = this.#shelves.get(mod) ?? { version: 0, entries: new Map() }
    this.#shelves.set(mod, shelf)
    return shelf
  }

  change<T>(mod: string, edit: (shelf: Shelf) => T): T {
    return edit(this.read(mod))
  }

  valuesOf(mod: string): Record<string, unknown> {
    return Object.fromEntries([...this.read(mod).entries].map(([key, { json }]) => [key, JSON.parse(json)]))
  }

  /** Stores values as though an earlier session had. */
  fill(mod: string, values: Readonly<Record<string, unknown>>): void {
    const shelf = this.read(mod)
    for (const [key, value] of Object.entries(values)) {
      shelf.entries.set(key, { json: JSON.stringify(value), version: ++shelf.version })
    }
  }
}

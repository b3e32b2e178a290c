import { entry } from '../base/maps.ts'

/** For each key, the drawings that depend on it, or lately did. */
export type Readers = Map<string, Set<Reads>>

/**
 * The keys on which a drawing depends: those that its latest draw read. They are indexed, so that a change finds its
 * readers directly. Most draws read what the one before did, so a key leaves the index only after a draw without it.
 */
export class Reads {
  /** By key, the number of the last draw that read it. */
  readonly #draws = new Map<string, number>()
  #draw = 0
  #keysRead = 0

  constructor(
    private readonly readers: Readers,
    private readonly onChange: () => void,
  ) {}

  /** Gives the new draw's number. */
  begin(): number {
    if (this.#draws.size > this.#keysRead) this.#dropUnread()
    this.#keysRead = 0
    return ++this.#draw
  }

  /** Work that outlives its draw may go on reading, and does not count. */
  add(key: string, draw: number): void {
    const last = this.#draws.get(key)
    if (draw !== this.#draw || draw === last) return
    if (last === undefined) entry(this.readers, key, () => new Set()).add(this)
    this.#draws.set(key, draw)
    this.#keysRead++
  }

  changed(key: string): void {
    if (this.#draws.get(key) === this.#draw) this.onChange()
  }

  release(): void {
    this.begin()
    this.#dropUnread()
  }

  #dropUnread(): void {
    for (const [key, draw] of this.#draws) {
      if (draw === this.#draw) continue
      this.#draws.delete(key)
      const others = this.readers.get(key)
      if (others?.delete(this) && others.size === 0) this.readers.delete(key)
    }
  }
}

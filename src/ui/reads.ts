/** For each key, the drawings that depend on it. */
export type Readers = Map<string, Set<Reads>>

/** The keys on which one draw depends. Each is indexed as it is read, so that a change finds its readers directly. */
export class Reads extends Set<string> {
  constructor(
    private readers: Readers | undefined,
    readonly changed: () => void,
  ) {
    super()
  }

  override add(key: string): this {
    this.readers?.set(key, (this.readers.get(key) ?? new Set<Reads>()).add(this))
    return super.add(key)
  }

  /** Work that outlives the draw may go on reading, and is not indexed. */
  release(): void {
    for (const key of this) {
      const others = this.readers?.get(key)
      if (others?.delete(this) && others.size === 0) this.readers?.delete(key)
    }
    this.readers = undefined
  }
}

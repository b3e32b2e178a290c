/**
 * Values by id, oldest first, for work that mostly ends before more begins. A `Map` rebuilds itself whenever it is
 * emptied, so the newest value is kept apart.
 */
export class IdTable<V> {
  readonly #older = new Map<number, V>()
  #newestId = 0
  #newest: V | undefined

  get size(): number {
    return this.#older.size + (this.#newest === undefined ? 0 : 1)
  }

  /** `id` must be new. */
  add(id: number, value: V): void {
    if (this.#newest !== undefined) this.#older.set(this.#newestId, this.#newest)
    this.#newestId = id
    this.#newest = value
  }

  get(id: number): V | undefined {
    return id === this.#newestId ? this.#newest : this.#older.get(id)
  }

  take(id: number): V | undefined {
    const value = this.get(id)
    if (id === this.#newestId) this.#newest = undefined
    else this.#older.delete(id)
    return value
  }

  values(): V[] {
    const values = this.#older.size > 0 ? [...this.#older.values()] : []
    if (this.#newest !== undefined) values.push(this.#newest)
    return values
  }

  clear(): void {
    this.#older.clear()
    this.#newest = undefined
  }
}

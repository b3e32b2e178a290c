/** An answer that no script gave, and how often the world made it up. */
export interface Invention {
  readonly kind: 'process' | 'http' | 'model'
  /** The program, the host or the model. */
  readonly name: string
  count: number
}

/** A mod that asks for ever-new names must not make the record grow with the run. */
const MAX_NAMES = 100

export class Inventions {
  readonly #byName = new Map<string, Invention>()

  note(kind: Invention['kind'], name: string): void {
    const isListed = this.#byName.size < MAX_NAMES || this.#byName.has(`${kind} ${name}`)
    const listedName = isListed ? name : '(others)'
    const key = `${kind} ${listedName}`
    const invention = this.#byName.get(key) ?? { kind, name: listedName, count: 0 }
    invention.count++
    this.#byName.set(key, invention)
  }

  list(): Invention[] {
    return [...this.#byName.values()]
  }
}

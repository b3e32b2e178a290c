import { entry } from '../base/maps.ts'

/** An answer that no script gave, and how often the world made it up. */
export interface UnscriptedCall {
  readonly kind: 'process' | 'http' | 'mcp' | 'model'
  /** The program, the host, the server's tool or the model. */
  readonly name: string
  count: number
}

/** A mod that asks for ever-new names must not make the record grow with the run. */
const MAX_NAMES = 100

export class UnscriptedCalls {
  readonly #byName = new Map<string, UnscriptedCall>()

  note(kind: UnscriptedCall['kind'], name: string): void {
    const isListed = this.#byName.size < MAX_NAMES || this.#byName.has(`${kind} ${name}`)
    const listedName = isListed ? name : '(others)'
    entry(this.#byName, `${kind} ${listedName}`, () => ({ kind, name: listedName, count: 0 })).count++
  }

  list(): UnscriptedCall[] {
    return [...this.#byName.values()]
  }
}

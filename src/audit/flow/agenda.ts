// The order of the analysis's work, and when an attempt gives up.
import { entry } from '../../base/maps.ts'
import { enclosingCallable, type Node } from '../../plugin/ast.ts'
import { type Activation, CROWD, type Value } from './values.ts'

export interface Listener {
  /** The body on whose behalf it works. */
  readonly owner: Activation | undefined
  add(value: Value): unknown
}

export class TooMuchWork extends Error {}

/** Up to this share of its budget, an attempt goes on whatever it meets. So a small mod is always followed in full. */
const CHEAP_SHARE = 0.2

/** Runs reactions to new values, in order, until there are none. */
export class Agenda {
  /** Of the running job. */
  owner: Activation | undefined
  /** Functions that a crowd of callers each brought to a crowd of values, as with `emit`, and those around them. */
  readonly newHubs = new Set<Node>()
  readonly #crowded = new Map<Node, Set<Activation>>()
  /** Listeners and their values in turn, since there are millions. */
  #jobs: (Listener | Value)[] = []
  #spent = 0

  /** `budget` counts jobs and cells. */
  constructor(
    private readonly budget: number,
    private readonly knownHubs: ReadonlySet<Node> | undefined,
  ) {}

  spend(): void {
    if (++this.#spent > this.budget * (this.newHubs.size > 0 ? CHEAP_SHARE : 1)) throw new TooMuchWork()
  }

  noteCrowd(activation: Activation): void {
    if (entry(this.#crowded, activation.node, () => new Set<Activation>()).add(activation).size !== CROWD) return
    for (let node: Node | undefined = activation.node; node; node = enclosingCallable(node)) {
      if (!this.knownHubs?.has(node)) this.newHubs.add(node)
    }
  }

  add(listener: Listener, value: Value): void {
    this.spend()
    this.#jobs.push(listener, value)
  }

  run(): void {
    while (this.#jobs.length > 0) {
      const jobs = this.#jobs
      this.#jobs = []
      for (let index = 0; index < jobs.length; index += 2) {
        const listener = jobs[index] as Listener
        this.owner = listener.owner
        listener.add(jobs[index + 1] as Value)
      }
    }
    this.owner = undefined
  }
}

// What the analysis knows of values: each expression has a cell, which holds all that it could evaluate to.
import type { Node } from '../../plugin/ast.ts'
import type { Module } from '../../plugin/graph.ts'
import type { Agenda, Listener } from './agenda.ts'

/** Data from outside, or any value that was not followed. Inside a string it stands for unknown text. */
export const UNKNOWN = '\uFDD0'
/** Whatever the person sets an option to. */
export const OPTION = '\uFDD1'

export type Constant = string | number
export type Value = Constant | ObjectValue | Closure | Native

/** The objects that one expression makes. */
export interface ObjectValue {
  readonly kind: 'object' | 'list' | 'map'
  readonly fields: Map<string, Cell>
  /** The names in `fields`. */
  readonly keys: Cell
  /** What was written under a key that is not known. */
  readonly anywhere: Cell
  /** What a list holds after its first `known` items. */
  readonly tail: Cell
  readonly known: number
  /** All of the above. */
  readonly contents: Cell
  /** Where it stands for many objects: those, and what is written to them through it. See merged.ts. */
  readonly merges?: { readonly members: Set<ObjectValue>; readonly written: ObjectValue }
}

/** What takes the writes to an object that came out of a cell. */
export const writable = (shape: ObjectValue): ObjectValue => shape.merges?.written ?? shape

/** A function of the mod, with the variables that it closes over. A class body counts as one: it sets the fields. */
export interface Closure {
  readonly kind: 'closure'
  readonly node: Node
  readonly outer: Activation
  readonly superclass?: Cell
  /** By the latest calls that led here, so that a helper's callers are told apart. */
  readonly activations: Map<string, Activation>
}

/** Something that the language or the engine supplies, by its path: `$.model.complete`, `Promise.all`. */
export interface Native {
  readonly kind: 'native'
  readonly name: string
  readonly invoke?: (call: FlowCall) => void
}

/** A promise shares a cell with what it resolves to, and this marks it. */
export const PROMISE: Native = { kind: 'native', name: 'promise' }
/** A promise that other code settles, who knows when. */
export const DEFERRED: Native = { kind: 'native', name: 'promise' }

/** Among an object's unknown fields: those that `next` gave, which the mod only passes on. */
export const PASSED_ON: Native = { kind: 'native', name: 'passed' }

export const isConstant = (value: Value): value is Constant => typeof value !== 'object'
export const isShape = (value: Value): value is ObjectValue => typeof value === 'object' && 'fields' in value
export const isPromise = (value: Value): boolean => value === PROMISE || value === DEFERRED
export const isKnown = (value: Value): value is Constant =>
  isConstant(value) && !String(value).includes(UNKNOWN) && !String(value).includes(OPTION)

/** A function's body, or a module's, as run from one place. */
export interface Activation {
  readonly node: Node
  readonly module: Module
  readonly closure?: Closure
  readonly context: readonly number[]
  readonly variables: Map<object, Cell>
  /** Lists, one for each call. */
  readonly args: Cell
  readonly self: Cell
  readonly returned: Cell
  readonly steps: Step[]
}

/** The order in which a body calls and waits. Most early exits are left out, which can only add work. */
export type Step =
  | CodeSite
  | { readonly kind: 'await'; readonly awaited: Cell }
  | { readonly kind: 'either'; readonly branches: readonly Step[][] }
  | { readonly kind: 'loop'; readonly body: Step[]; readonly times: () => number }

/** One call in one activation. */
export interface CodeSite {
  readonly kind: 'site'
  readonly id: number
  readonly node: Node
  readonly activation: Activation
  readonly edges: CallEdge[]
  readonly uses: Use[]
}

export type Timing =
  | { readonly when: 'now' | 'then' | 'executor' }
  | { readonly when: 'each'; readonly times: () => number }
  | { readonly when: 'after' | 'every'; readonly period: Cell }

export type CallEdge = Timing & { readonly to: Activation }

/** A call on `$`, or a web timer under the name of its equivalent on `$.clock`. */
export interface Use {
  readonly method: string
  readonly args: readonly Cell[]
}

export interface Part {
  readonly cell: Cell
  readonly isSpread?: boolean
}

export interface FlowCall {
  readonly site: CodeSite
  readonly args: readonly Part[]
  readonly self?: Cell
  readonly result: Cell
  readonly timing?: Timing
  /** If it makes a generator, that is read to its end right here. */
  readonly isIterated?: boolean
}

const MOST_CONSTANTS = 24
const LONGEST_CONSTANT = 4000
/** This many values in one place are the mark of a bus or a registry. */
export const CROWD = 32
const NO_VALUES: ReadonlySet<Value> = new Set()

/** A set of values that only grows. Most hold one value or none, and have as few listeners, so room is made on demand. */
export class Cell implements Listener {
  readonly owner: Activation | undefined
  #values: Set<Value> | Value | undefined
  #listeners: Listener[] | undefined
  #constants = 0

  constructor(private readonly agenda: Agenda) {
    this.owner = agenda.owner
    agenda.spend()
  }

  get values(): ReadonlySet<Value> {
    const held = this.#values
    return held instanceof Set ? held : held === undefined ? NO_VALUES : new Set([held])
  }

  add(value: Value): this {
    const held = this.#values
    if (held instanceof Set ? held.has(value) : Object.is(held, value)) return this
    // Without a limit, `count += 1` would never settle.
    if (isConstant(value) && value !== UNKNOWN) {
      if (this.#constants++ >= MOST_CONSTANTS || String(value).length > LONGEST_CONSTANT) return this.add(UNKNOWN)
    }
    if (!(held instanceof Set)) this.#values = held === undefined ? value : new Set([held, value])
    else if (held.add(value).size === CROWD && this.owner) this.agenda.noteCrowd(this.owner)
    if (this.#listeners) for (const listener of this.#listeners) this.agenda.add(listener, value)
    return this
  }

  /** Hears each value once, whether it is here already or comes later. */
  each(add: (value: Value) => void): void {
    this.#listen({ add, owner: this.agenda.owner })
  }

  into(target: Cell): Cell {
    this.#listen(target)
    return target
  }

  #listen(listener: Listener): void {
    if (this.#listeners) this.#listeners.push(listener)
    else this.#listeners = [listener]
    const held = this.#values
    if (held instanceof Set) for (const value of held) this.agenda.add(listener, value)
    else if (held !== undefined) this.agenda.add(listener, held)
  }
}

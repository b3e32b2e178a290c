// Calls and property access: how values reach functions, and which functions the engine may start.
import { entry } from '../../base/maps.ts'
import type { Node } from '../../plugin/ast.ts'
import type { Module } from '../../plugin/graph.ts'
import type { Agenda } from './agenda.ts'
import { Heap } from './heap.ts'
import { mergeObjects } from './merged.ts'
import { ADDRESS_PARTS, partOfUrl } from './urls.ts'
import {
  type Activation,
  type Cell,
  type Closure,
  type CodeSite,
  CROWD,
  type FlowCall,
  isConstant,
  isKnown,
  isPromise,
  isShape,
  type Native,
  type ObjectValue,
  OPTION,
  type Part,
  PROMISE,
  UNKNOWN,
  type Value,
  writable,
} from './values.ts'

/** A way into the mod. The edges of `site` lead to the functions that it starts. */
export type EntryPoint = { readonly site: CodeSite } & (
  | { readonly kind: 'load' | 'untraced' }
  | { readonly kind: 'control'; readonly prop: string }
  | { readonly kind: 'hook'; readonly pattern: string; readonly matcher: Cell }
)

/** A method that the language supplies, on all the receivers of one family. */
export interface Method {
  readonly family: 'promise' | 'list' | 'map' | 'function' | 'text' | 'unknown'
  readonly name: string
  readonly receivers: Cell
  /** The receivers of every family. */
  readonly all: Cell
}

function familyOf(receiver: Value, name: string): Method['family'] | undefined {
  if (isConstant(receiver)) return receiver === UNKNOWN || receiver === OPTION ? 'unknown' : 'text'
  if (isShape(receiver)) return receiver.kind === 'object' ? undefined : receiver.kind
  if (isPromise(receiver)) return 'promise'
  if (receiver.kind === 'closure') return 'function'
  // In `$.tool.call` and `Reflect.apply` these names are only part of a path.
  const isFunction = receiver.invoke !== undefined || /^\$\.\w+\./.test(receiver.name)
  return isFunction && /^(call|apply|bind)$/.test(name) ? 'function' : undefined
}

/** The parts of the analysis that build on this one. */
export interface Semantics {
  runBody(flow: Flow, activation: Activation): void
  readNative(flow: Flow, native: Native, key: Value, result: Cell): void
  callNative(flow: Flow, native: Native, call: FlowCall): void
  /** A method of a string, a promise, a collection, a function or an unknown value. */
  callMethod(flow: Flow, method: Method, call: FlowCall): void
}

/** What one attempt gives up, to end sooner. */
export interface Precision {
  /** How many calls back a function's callers are told apart. */
  readonly depth: number
  /** Functions whose callers are not told apart. With these, a call of a crowd of functions merges its arguments. */
  readonly hubs?: ReadonlySet<Node> | undefined
}

const HANDLER_PROPS = /^on(Press|Input|Submit|Select|LinkPress)$/
/** The language calls these with no call in the source. */
const IMPLICIT_METHODS = /^(then|toString|valueOf|toJSON)$/

export class Flow extends Heap {
  readonly entries: EntryPoint[] = []
  readonly activations: Activation[] = []
  readonly closures: Closure[] = []
  readonly globals = this.shape('object')
  readonly environment = this.shape('object')
  /** Holds `UNKNOWN` once the mod changes any `URL` in place. */
  readonly changedUrls = this.cell()
  readonly #natives = new Map<string, Native>()
  readonly #siteIds = new Map<Node, number>()
  readonly #mergedArguments = new Map<readonly Part[], ObjectValue>()
  readonly #escaped = new Set<Value>()
  readonly #instances = new Map<ObjectValue, Cell>()

  constructor(
    private readonly semantics: Semantics,
    readonly plugin: { readonly name: string; readonly root: string },
    private readonly precision: Precision,
    agenda: Agenda,
  ) {
    super(agenda)
  }

  native(name: string): Native {
    const native = this.#natives.get(name) ?? { kind: 'native', name }
    this.#natives.set(name, native)
    return native
  }

  site(node: Node, activation: Activation): CodeSite {
    const id = this.#siteIds.get(node) ?? this.#siteIds.size
    this.#siteIds.set(node, id)
    return { kind: 'site', id, node, activation, edges: [], uses: [] }
  }

  closure(node: Node, outer: Activation, superclass = outer.closure?.superclass): Closure {
    const closure: Closure = { kind: 'closure', node, outer, superclass, activations: new Map() }
    this.closures.push(closure)
    return closure
  }

  activate(node: Node, module: Module, closure?: Closure, context: readonly number[] = []): Activation {
    const [args, self, returned] = [this.cell(), this.cell(), this.cell()]
    const activation = { node, module, closure, context, variables: new Map(), args, self, returned, steps: [] }
    this.activations.push(activation)
    this.agenda.add({ owner: activation, add: () => this.semantics.runBody(this, activation) }, UNKNOWN)
    return activation
  }

  /** Records that the engine may call `callee`, and gives what that returns. */
  enter(entry: EntryPoint, callee: Cell, args: readonly Cell[], self?: Cell): Cell {
    this.entries.push(entry)
    const call = { site: entry.site, args: args.map(cell => ({ cell })), self, result: this.cell(), isIterated: true }
    this.call(callee, call)
    return call.result
  }

  /** Something that is not followed may call `callee`, at any time. */
  enterUntraced(callee: Cell, from: CodeSite, self = this.cell(UNKNOWN), given = this.cell(UNKNOWN)): Cell {
    return this.derive(callee, (value, result) => {
      if (isConstant(value) || isShape(value) || isPromise(value)) return
      const site = this.site(from.node, from.activation)
      this.entries.push({ kind: 'untraced', site })
      this.#apply(value, { site, args: [{ cell: this.cell(this.bag(given)), isSpread: true }], self, result })
    })
  }

  /** The values leave the analysis's sight, so every function in them counts as untraced. */
  escape(cell: Cell, from: CodeSite, owner?: ObjectValue): void {
    cell.each(value => {
      if (isConstant(value) || this.#escaped.has(value)) return
      this.#escaped.add(value)
      if (isShape(value)) {
        writable(value).anywhere.add(UNKNOWN)
        this.escape(value.contents, from, value)
      } else this.escape(this.enterUntraced(this.cell(value), from, this.cell(owner ?? UNKNOWN)), from)
    })
  }

  /** A call of which nothing is known. */
  callUnknown({ site, args, result }: FlowCall): void {
    for (const { cell } of args) this.escape(cell, site)
    result.add(UNKNOWN)
  }

  argument({ args }: FlowCall, index: number): Cell {
    if (args.slice(0, index + 1).some(part => part.isSpread)) return this.item(this.cell(this.list(args)), index)
    return args[index]?.cell ?? this.cell()
  }

  call(callee: Cell, call: FlowCall): void {
    callee.each(value => this.#apply(value, call))
  }

  #apply(callee: Value, call: FlowCall): void {
    if (callee === UNKNOWN) this.callUnknown(call)
    else if (isConstant(callee) || isShape(callee) || isPromise(callee)) return
    else if (callee.kind === 'closure') this.#applyClosure(callee, call)
    else if (callee.invoke) callee.invoke(call)
    else this.semantics.callNative(this, callee, call)
  }

  #applyClosure(closure: Closure, call: FlowCall): void {
    const { site, args, self, result, timing = { when: 'now' } } = call
    const { depth, hubs } = this.precision
    const context = hubs?.has(closure.node) ? [] : [site.id, ...site.activation.context].slice(0, depth)
    const key = context.join()
    const to = closure.activations.get(key) ?? this.activate(closure.node, closure.outer.module, closure, context)
    closure.activations.set(key, to)
    site.edges.push({ ...timing, to })
    to.args.add(hubs && site.edges.length > CROWD ? this.#merged(args) : this.list(args))
    self?.into(to.self)

    const { async, generator } = closure.node as { async?: boolean; generator?: boolean }
    if (!generator) return void to.returned.into(async ? result.add(PROMISE) : result)
    result.add(this.bag(to.returned))
    // A generator's body runs when it is iterated. Unless that is right here, it could be from anywhere.
    if (!call.isIterated)
      this.entries.push({ kind: 'untraced', site: { ...site, uses: [], edges: [{ when: 'now', to }] } })
  }

  #merged(args: readonly Part[]): ObjectValue {
    const merge = (part: Part): Part => ({ ...part, cell: mergeObjects(this, part.cell) })
    return entry(this.#mergedArguments, args, () => this.list(args.map(merge)))
  }

  instancesOf(shape: ObjectValue): Cell {
    const instances = this.#instances.get(shape) ?? this.cell()
    this.#instances.set(shape, instances)
    return instances
  }

  /** `new`, and `super()`, which passes the instance as `self`. */
  construct(callee: Cell, call: FlowCall): void {
    callee.each(value => {
      if (isConstant(value) || value.kind === 'native') return this.#apply(value, call)
      const instance = this.shape('object')
      const self = call.self ?? this.cell(instance)
      self.into(call.result)
      if (value.kind === 'closure') {
        // What it inherits was written to its `prototype`, and so has escaped.
        this.escape(self, call.site)
        return this.#apply(value, { ...call, self })
      }
      this.copy(value, instance)
      self.into(this.instancesOf(value))
      this.call(this.read(this.cell(value), this.cell('constructor')), { ...call, self })
    })
  }

  /** A built-in method is applied once to each family, or `list = list.map(…)` would make new lists for ever. */
  callMethod(all: Cell, key: Cell, call: FlowCall): void {
    key.each(written => {
      const name = isKnown(written) ? String(written) : UNKNOWN
      const families = new Map<Method['family'], Cell>()
      all.each(receiver => {
        const family = familyOf(receiver, name)
        const receivers = this.cell(receiver)
        if (!family) return this.call(this.#methodOf(receivers, name), { ...call, self: call.self ?? receivers })
        if (families.get(family)?.add(receiver)) return
        families.set(family, receivers)
        this.semantics.callMethod(this, { family, name, receivers, all }, call)
      })
    })
  }

  /** An object shares its cell with a promise of it, whose `then` is not one of the object's unknown fields. */
  #methodOf(receivers: Cell, name: string): Cell {
    const methods = this.read(receivers, this.cell(name))
    if (!/^(then|catch|finally)$/.test(name) || ![...receivers.values].every(isShape)) return methods
    return this.derive(methods, (method, result) => method === UNKNOWN || result.add(method))
  }

  read(object: Cell, key: Cell): Cell {
    return this.derive(object, (value, result) =>
      key.each(name => {
        if (isShape(value)) {
          if (value.kind !== 'object' && (name === 'length' || name === 'size')) result.add(UNKNOWN)
          else this.lookUp(value, name, result)
        } else if (typeof value === 'object' && value.kind === 'native') {
          if (!isPromise(value)) this.semantics.readNative(this, value, name, result)
        } else result.add(isConstant(value) ? partOfUrl(value, name) : UNKNOWN)
      }),
    )
  }

  write(object: Cell, key: Cell, value: Cell, site: CodeSite): void {
    object.each(target => {
      const shape = target === this.native('globalThis') ? this.globals : target
      if (isShape(shape)) key.each(name => this.define(shape, name, value, site))
      else if (!isConstant(shape) || shape === UNKNOWN) this.escape(value, site)
      else key.each(name => isConstant(name) && ADDRESS_PARTS.test(String(name)) && this.changedUrls.add(UNKNOWN))
    })
  }

  define(shape: ObjectValue, key: Value, value: Cell, site: CodeSite): void {
    this.put(shape, key, value)
    const isSymbol = typeof key === 'object' && key.kind === 'native' && key.name.startsWith('Symbol.')
    if (isSymbol || key === '__proto__') this.escape(this.cell(shape), site)
    else if (typeof key !== 'string') return
    else if (IMPLICIT_METHODS.test(key)) this.escape(this.enterUntraced(value, site, this.cell(shape)), site)
    else if (HANDLER_PROPS.test(key)) {
      const unknown = this.cell(UNKNOWN)
      this.enter({ kind: 'control', prop: key, site: this.site(site.node, site.activation) }, value, [unknown, unknown])
    }
  }

  /** `{ ...source }`. */
  spread(source: Cell, target: ObjectValue): void {
    source.each(value => {
      if (isShape(value)) this.copy(value, target)
      else if (!isPromise(value)) this.read(this.cell(value), this.cell(UNKNOWN)).into(writable(target).anywhere)
    })
  }
}

import { argumentOf, callOf, keyOf, type Node, type NodeOf, propertyOf, stringOf, uncast, userOf } from '../ast.ts'
import type { Module } from '../graph.ts'
import type { Binding } from '../scope.ts'
import type { CallSite } from './calls.ts'
import { initializerOf, type Located, libraryNameOf, refuse } from './names.ts'

export interface StateAddress {
  readonly plugin: string
  readonly key: string
}

/** One place that reads or writes a value of `$.state`. */
export interface StateUse extends Located, StateAddress {
  readonly access: 'read' | 'write' | 'keep'
}

/** By function of the state library: the argument that names a value, and the methods of `$` that it calls. */
const LIBRARY = new Map([
  ['atom', { index: 0, methods: [] }],
  ['memberOf', { index: 0, methods: [] }],
  ['derive', { index: 0, methods: [] }],
  ['read', { index: 1, methods: ['state.get'] }],
  ['update', { index: 1, methods: ['state.get', 'state.set'] }],
])

const FORM = "{ plugin: 'name', key: 'key' } with both as string literals, written here or in a const of this file"

/** Each call of the state library in a module. */
function libraryCalls(module: Module) {
  return [...module.imports].flatMap(([binding, { specifier, name }]) => {
    const row = specifier === 'claude-code' ? LIBRARY.get(name) : undefined
    return row ? binding.references.flatMap(node => callOf(node) ?? []).map(node => ({ node, name, ...row })) : []
  })
}

/** Reads the addresses that a module's expressions name. */
class Addresses {
  readonly #known = new Map<Binding, StateAddress[] | undefined>()
  readonly #stateCalls: ReadonlySet<Node>

  constructor(
    readonly module: Module,
    stateCalls: readonly Node[],
  ) {
    this.#stateCalls = new Set(stateCalls)
  }

  of(expression: Node | null | undefined): StateAddress[] | undefined {
    const node = expression && uncast(expression)
    if (node?.type === 'ObjectExpression') return this.#ofObject(node)
    if (node?.type === 'Identifier') return this.#ofName(node)
    if (node?.type !== 'CallExpression') return undefined
    const [source] = node.arguments
    const name = libraryNameOf({ module: this.module, node: node.callee })
    if (name === 'atom' || name === 'memberOf') return this.of(source)
    const list = name === 'derive' && source ? uncast(source) : undefined
    const parts = list?.type === 'ArrayExpression' ? list.elements.map(element => this.of(element)) : [undefined]
    if (!parts.every(part => part !== undefined)) return undefined
    return [...new Map(parts.flat().map(address => [`${address.plugin}\0${address.key}`, address])).values()]
  }

  #ofObject({ properties }: NodeOf<'ObjectExpression'>): StateAddress[] | undefined {
    const found: { plugin?: string; key?: string } = {}
    for (const property of properties) {
      const name = keyOf(property)
      if (property.type === 'SpreadElement' || name === undefined) {
        const [spread] = (property.type === 'SpreadElement' && this.of(property.argument)) || []
        if (!spread) return undefined
        Object.assign(found, spread)
      } else if (name === 'plugin' || name === 'key') found[name] = stringOf(property.value)
    }
    const { plugin, key } = found
    return plugin === undefined || key === undefined ? undefined : [{ plugin, key }]
  }

  #ofName(node: Node): StateAddress[] | undefined {
    const binding = this.module.scopes.bindingOf(node)
    if (!binding || this.#known.has(binding)) return binding && this.#known.get(binding)
    // Set first, so that a const that names itself ends the search.
    this.#known.set(binding, undefined)
    const value = initializerOf(binding)
    const addresses = this.of(value)
    if (addresses && value?.type === 'ObjectExpression') this.#refuseLeaks(binding)
    this.#known.set(binding, addresses)
    return addresses
  }

  /** A plain object can be changed by whoever holds it, so its address is known only while nobody else does. */
  #refuseLeaks(binding: Binding): void {
    const isExported = binding.declaration.parent?.parent?.type === 'ExportNamedDeclaration'
    const leak = isExported ? binding.id : binding.references.find(node => !this.#isStateUse(node))
    if (!leak) return
    const reason = `"${binding.name}" names a value of $.state, so it may only go to $.state, to the state library or into a spread`
    refuse({ module: this.module, node: leak }, `${reason}; write a second object for other uses`)
  }

  #isStateUse(node: Node): boolean {
    const user = userOf(node)
    if (user?.type === 'SpreadElement') return user.parent?.type === 'ObjectExpression'
    const passed = argumentOf(user?.type === 'ArrayExpression' ? user : node)
    return passed !== undefined && this.#stateCalls.has(passed.call)
  }
}

/** What a module reads and writes of `$.state`, and the calls on `$` that the state library makes for it. */
export function findState(module: Module, sites: readonly CallSite[]): { uses: StateUse[]; sites: CallSite[] } {
  const direct = sites.filter(({ method }) => method === 'state.get' || method === 'state.set')
  const library = libraryCalls(module)
  const addresses = new Addresses(
    module,
    [...direct, ...library].map(({ node }) => node),
  )
  const uses: StateUse[] = []

  function note(node: NodeOf<'CallExpression'>, name: string, source: Node | undefined, options: Node | undefined) {
    const found = addresses.of(source) ?? refuse({ module, node: source ?? node }, `${name} takes ${FORM}`)
    const lasts = propertyOf(options, 'lasts')
    if (lasts && stringOf(lasts) !== 'transcript')
      refuse({ module, node: lasts }, "lasts takes the literal 'transcript'")
    const accesses: StateUse['access'][] =
      name === '$.state.set' ? ['write'] : name === 'update' ? ['read', 'write'] : ['read']
    if (lasts) accesses.push('keep')
    for (const access of accesses) for (const address of found) uses.push({ module, node, access, ...address })
  }

  for (const { node, method } of direct) note(node, `$.${method}`, node.arguments[0], node.arguments[2])
  for (const { node, name, index, methods } of library) {
    const options = name === 'update' ? node.arguments[3] : undefined
    note(node, name, methods.length > 0 ? node.arguments[index] : node, options)
  }
  const made = library.flatMap(({ node, methods }) =>
    methods.map(method => ({ module, node, method, via: undefined, isByLibrary: true as const })),
  )
  return { uses, sites: made }
}

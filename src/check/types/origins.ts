// TypeScript infers nothing for a parameter from its callers. This follows the mod API's values into the mod's functions.
import { METHODS } from '../../api/methods.ts'
import { type Callable, callOf, type Node, parametersOf, uncast, walk } from '../../plugin/ast.ts'
import type { Module } from '../../plugin/graph.ts'
import { fieldOf, spell, stringsOf } from '../../plugin/scan/matcher.ts'
import { functionNamed, functionOf, initializerOf, type Located } from '../../plugin/scan/names.ts'
import type { Registration } from '../../plugin/scan/registrations.ts'
import type { Survey } from '../../plugin/scan/scan.ts'

const api = (name: string): string => `import('claude-code').${name}`

/** The matcher's fields that tell the kinds of one event apart. */
const DISCRIMINANTS = ['tool', 'component']

function hookType({ module, event, matcher }: Registration): string {
  const spelled = spell(module, matcher)
  const fields = DISCRIMINANTS.flatMap(key => {
    const values = stringsOf(fieldOf(spelled, key))
    return values?.every(value => /^\w+$/.test(value)) ? [[key, values]] : []
  })
  const pattern = JSON.stringify(event)
  if (fields.length === 0) return `${api('HookFor')}<${pattern}>`
  return `${api('MatchedHook')}<${pattern}, ${JSON.stringify(Object.fromEntries(fields))}>`
}

function functionAt(place: Located): Callable | undefined {
  const binding = place.module.scopes.bindingOf(place.node)
  return (binding && functionOf(binding)) ?? functionNamed(place)?.node
}

/** Says which values come from the mod API, each with its type as TypeScript source. */
export class Origins {
  /** For each function, what each of its uses hands to the parameter at an index. */
  readonly #uses = new Map<Node, ((index: number) => string | undefined)[]>()
  readonly #parameters = new Map<Node, string | undefined>()
  readonly #methods: ReadonlyMap<Node, string>
  readonly #following = new Set<Node>()

  constructor({ graph, registrations, sites }: Survey) {
    this.#methods = new Map(sites.map(({ node, method }) => [node, method]))
    const exported = graph.entry.exports.get('register')
    const register = exported && 'binding' in exported && functionOf(exported.binding)
    if (register) this.#add(register, index => (index === 0 ? api('On') : undefined))
    const hooks = new Set<Node>()
    for (const registration of registrations) {
      const type = hookType(registration)
      const { hook, handler } = registration
      this.#add(hook.node, index => (index === 0 ? api('EngineInterface') : `Parameters<${type}>[${index}]`))
      if (handler) this.#add(handler.node, index => `Parameters<${api('CatchHandler')}<${type}>>[${index}]`)
      hooks.add(hook.node).add((handler ?? hook).node)
    }
    for (const module of graph.modules) this.#addCalls(module, hooks)
  }

  #add(callable: Node, use: (index: number) => string | undefined): void {
    const uses = this.#uses.get(callable) ?? []
    uses.push(use)
    this.#uses.set(callable, uses)
  }

  #addCalls(module: Module, hooks: ReadonlySet<Node>): void {
    walk(module.ast, node => {
      const binding = node.type === 'Identifier' ? module.scopes.bindingOf(node) : undefined
      const isUse = binding && binding.id !== node && !/^(Import|Export)/.test(node.parent?.type ?? '')
      const callable = isUse && functionAt({ module, node })
      if (!callable) return
      const call = callOf(node)
      if (call) this.#add(callable, index => this.typeOf(module, call.arguments[index]))
      // A function that is passed around may be given anything.
      else if (!hooks.has(callable)) this.#add(callable, () => undefined)
    })
  }

  /** A parameter's type, if every use of its function hands it a value of the API's. */
  typeOfParameter(callable: Callable, parameter: Node): string | undefined {
    if (!this.#parameters.has(parameter)) {
      this.#parameters.set(parameter, undefined)
      const index = parametersOf(callable).indexOf(parameter)
      const types = new Set(index < 0 ? [] : this.#uses.get(callable)?.map(use => use(index)))
      // The loader lets `$` go only where it can be followed, so one caller is proof enough.
      const dollar = api('EngineInterface')
      if (types.has(dollar)) this.#parameters.set(parameter, dollar)
      else if (types.size > 0 && !types.has(undefined)) {
        const union = [...types].join(' | ')
        // Each helper in a chain can double the text.
        if (union.length < 4000) this.#parameters.set(parameter, types.size > 1 ? `(${union})` : union)
      }
    }
    return this.#parameters.get(parameter)
  }

  typeOf(module: Module, node: Node | undefined): string | undefined {
    if (!node || this.#following.has(node)) return undefined
    this.#following.add(node)
    const type = this.#follow(module, uncast(node))
    this.#following.delete(node)
    return type
  }

  #follow(module: Module, node: Node): string | undefined {
    switch (node.type) {
      case 'Identifier': {
        const binding = module.scopes.bindingOf(node)
        if (!binding || binding.isReassigned) return undefined
        const isParameter = binding.kind === 'parameter' && this.#uses.has(binding.declaration)
        if (isParameter) return this.typeOfParameter(binding.declaration as Callable, binding.id)
        return this.typeOf(module, initializerOf(binding))
      }
      case 'ChainExpression':
        return this.typeOf(module, node.expression)
      case 'MemberExpression': {
        const object = node.computed ? undefined : this.typeOf(module, node.object)
        return object && !node.computed ? `${api('FieldAt')}<${object}, '${node.property.name}'>` : undefined
      }
      case 'AwaitExpression': {
        const promise = this.typeOf(module, node.argument)
        return promise && `Awaited<${promise}>`
      }
      case 'CallExpression': {
        const method = this.#methods.get(node)
        const isOwn = method ? !Object.hasOwn(METHODS, method) : uncast(node.callee).type !== 'Identifier'
        const callee = isOwn ? undefined : this.typeOf(module, node.callee)
        return callee && `AnyResult<${callee}>`
      }
      default:
        return undefined
    }
  }
}

/** What the types above need declared. `ReturnType` would see only the last overload. */
export const ORIGIN_TYPES = `type AnyResult<F> = F extends {
  (...args: any): infer A; (...args: any): infer B; (...args: any): infer C; (...args: any): infer D
} ? A | B | C | D : any`

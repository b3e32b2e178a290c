// Follows an expression back to the literals, and the fields of events, that its value may be made from.

import { entry } from '../../base/maps.ts'
import {
  argumentOf,
  type Callable,
  callOf,
  isCallable,
  keyOf,
  type Node,
  type NodeOf,
  parametersOf,
  propertyOf,
  stringOf,
  uncast,
  walk,
} from '../../plugin/ast.ts'
import { type Graph, type Module, originOf } from '../../plugin/graph.ts'
import { functionOf, type Located } from '../../plugin/scan/names.ts'
import type { Registration } from '../../plugin/scan/registrations.ts'
import type { Binding } from '../../plugin/scope.ts'
import { textsMatching } from './patterns.ts'

/** Something that a scenario can set: a field of a hook's event, an option, or an environment variable. */
export type Input =
  | { readonly kind: 'field'; readonly name: string; readonly hook: Registration }
  | { readonly kind: 'option' | 'env'; readonly name: string }

export type Origin = Input | { readonly kind: 'text'; readonly text: string }

/** The properties that are read from a value, outermost first. */
type Path = readonly string[]

/** Expressions visited for one question, and how deep they may nest. */
const [MOST_STEPS, DEEPEST] = [400, 40]

const texts = (list: readonly string[]): Origin[] => list.map(text => ({ kind: 'text', text }))

function returnsOf({ body }: Callable): Node[] {
  if (body?.type !== 'BlockStatement') return body ? [body] : []
  const found: Node[] = []
  walk(body, node => {
    if (node.type === 'ReturnStatement' && node.argument) found.push(node.argument)
    return !isCallable(node)
  })
  return found
}

/** From a name in a pattern up to the whole pattern, with the keys on the way. */
function patternOf(node: Node, path: Path): [whole: Node, path: Path] {
  const { parent } = node
  if (parent?.type === 'Property') return patternOf(parent, [keyOf(parent) ?? '', ...path])
  return parent && /Pattern$|^RestElement$/.test(parent.type) ? patternOf(parent, path) : [node, path]
}

export class Origins {
  readonly #calls = new Map<Node, Located<NodeOf<'CallExpression'>>[]>()
  #seen = new Set<string>()
  #depth = 0

  constructor(
    private readonly graph: Graph,
    private readonly hooks: readonly Registration[],
  ) {
    for (const module of graph.modules) {
      walk(module.ast, node => {
        if (node.type !== 'CallExpression') return
        const callee = this.#functionAt({ module, node: node.callee })
        if (callee) entry(this.#calls, callee.node, () => []).push({ module, node })
      })
    }
  }

  of({ module, node }: Located): Origin[] {
    this.#seen = new Set()
    return this.#follow(module, node, [])
  }

  #declarationOf({ module, node }: Located): { module: Module; binding: Binding } | undefined {
    const binding = module.scopes.bindingOf(uncast(node))
    const origin = binding && originOf(module, binding)
    return origin && 'binding' in origin ? origin : undefined
  }

  #functionAt(place: Located): Located<Callable> | undefined {
    const declared = this.#declarationOf(place)
    const node = declared && functionOf(declared.binding)
    return node && { module: declared.module, node }
  }

  #follow(module: Module, node: Node | null | undefined, path: Path): Origin[] {
    const key = `${module.file} ${node?.start} ${node?.end} ${path}`
    if (!node || this.#seen.has(key) || this.#seen.size > MOST_STEPS || this.#depth > DEEPEST) return []
    this.#seen.add(key)
    this.#depth++
    const found = this.#expression(module, uncast(node), path)
    this.#depth--
    return found
  }

  #expression(module: Module, node: Node, path: Path): Origin[] {
    const all = (parts: readonly (Node | null)[], rest = path) =>
      parts.flatMap(part => this.#follow(module, part, rest))
    const text = stringOf(node)
    if (text !== undefined) return texts([text])
    switch (node.type) {
      case 'Literal':
        return 'regex' in node ? texts(textsMatching(node.regex.pattern, node.regex.flags)) : []
      case 'Identifier':
        return this.#variable({ module, node }, path)
      case 'MemberExpression':
        return all([node.object], node.computed ? path : [node.property.name, ...path])
      case 'ObjectExpression': {
        if (path.length === 0) return texts(node.properties.flatMap(property => keyOf(property) ?? []))
        const named = propertyOf(node, path[0] ?? '')
        return this.#follow(module, named, path.slice(1))
      }
      case 'ArrayExpression':
        return all(node.elements)
      case 'TemplateLiteral':
        return all(node.expressions, [])
      case 'LogicalExpression':
        return all([node.left, node.right])
      case 'BinaryExpression':
        return node.operator === '+' ? all([node.left, node.right]) : []
      case 'ConditionalExpression':
        return all([node.consequent, node.alternate])
      case 'ChainExpression':
        return all([node.expression])
      case 'AwaitExpression':
      case 'SpreadElement':
        return all([node.argument])
      case 'NewExpression': {
        const [first = null] = node.arguments
        const pattern = node.callee.type === 'Identifier' && node.callee.name === 'RegExp' && stringOf(first)
        return pattern ? texts(textsMatching(pattern)) : all([first])
      }
      case 'CallExpression':
        return this.#result({ module, node }, path)
      default:
        return []
    }
  }

  #result({ module, node }: Located<NodeOf<'CallExpression'>>, path: Path): Origin[] {
    const own = this.#functionAt({ module, node: node.callee })
    const callee = uncast(node.callee)
    const variable = /\.env\.get$/.test(module.text.slice(callee.start, callee.end)) && stringOf(node.arguments[0])
    if (variable) return [{ kind: 'env', name: variable }]
    const made = own
      ? returnsOf(own.node).flatMap(value => this.#follow(own.module, value, path))
      : this.#follow(module, callee.type === 'MemberExpression' ? callee.object : undefined, path)
    // What goes into `String(x)` or a parser comes out in some form, but the literal in `split(' ')` does not.
    const passed = node.arguments.flatMap(argument => this.#follow(module, argument, []))
    return [...made, ...passed.filter(({ kind }) => kind !== 'text')]
  }

  #variable(place: Located, read: Path): Origin[] {
    const declared = this.#declarationOf(place)
    if (!declared) return []
    const { module, binding } = declared
    const { declaration, id, references } = binding
    const [whole, path] = patternOf(id, read)
    const assigned = references.flatMap(node => {
      const { parent } = node
      return parent?.type === 'AssignmentExpression' && parent.left === node
        ? this.#follow(module, parent.right, read)
        : []
    })
    if (binding.kind === 'parameter' && isCallable(declaration)) {
      const index = parametersOf(declaration).indexOf(whole)
      return [...this.#parameter({ module, node: declaration }, index, path), ...assigned]
    }
    if (declaration.type !== 'VariableDeclarator') return []
    const loop = declaration.parent?.parent
    const given = declaration.init ?? (loop?.type === 'ForOfStatement' ? loop.right : undefined)
    return [...this.#follow(module, given, path), ...assigned]
  }

  #parameter({ module, node }: Located<Callable>, index: number, path: Path): Origin[] {
    // `tool.check` and the classic hooks hold a tool's input one level down.
    const name = /^(tool_)?input$/.test(path[0] ?? '') ? path[1] : path[0]
    const hooks = this.hooks.filter(({ hook }) => hook.node === node)
    if (hooks.length > 0) return index === 1 && name ? hooks.map(hook => ({ kind: 'field', name, hook })) : []
    const register = this.graph.entry.exports.get('register')
    if (register && 'binding' in register && functionOf(register.binding) === node)
      return index === 1 && name ? [{ kind: 'option', name }] : []

    // The callback of `list.some(...)` gets the items of the list.
    const method = argumentOf(node)?.call.callee
    if (method?.type === 'MemberExpression' && callOf(method))
      return index === 0 ? this.#follow(module, method.object, path) : []
    return (this.#calls.get(node) ?? []).flatMap(call => this.#follow(call.module, call.node.arguments[index], path))
  }
}

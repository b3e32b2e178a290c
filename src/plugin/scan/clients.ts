import path from 'node:path'
import { type Node, propertyOf, stringOf, uncast, walk } from '../ast.ts'
import { type Graph, type Module, readGraph } from '../graph.ts'
import type { Sources } from '../sources.ts'
import { type Located, refuse } from './names.ts'

/** One `Client` element in the source. `node` is its `module`. */
export interface ClientUse extends Located {
  /** The path as written, from the file that holds the element. */
  readonly spelled: string
  readonly file: string
}

function isClient(expression: Node | undefined): boolean {
  const node = expression && uncast(expression)
  if (node?.type === 'MemberExpression' || node?.type === 'JSXMemberExpression') return isClient(node.property)
  return (node?.type === 'Identifier' || node?.type === 'JSXIdentifier') && node.name === 'Client'
}

/** What `<Client>`, `Client(...)` or `h(Client, ...)` is given as `module`. */
function modulePropOf(node: Node): Node | undefined {
  if (node.type === 'CallExpression') {
    const [first, second] = node.arguments
    return propertyOf(isClient(node.callee) ? first : isClient(first) ? second : undefined, 'module')
  }
  if (node.type !== 'JSXOpeningElement' || !isClient(node.name)) return undefined
  const prop = node.attributes.findLast(one => one.type === 'JSXAttribute' && one.name.name === 'module')
  const value = prop?.type === 'JSXAttribute' ? prop.value : undefined
  return value?.type === 'JSXExpressionContainer' ? value.expression : (value ?? undefined)
}

export function findClients(module: Module): ClientUse[] {
  const uses: ClientUse[] = []
  if (!module.text.includes('Client')) return uses
  walk(module.ast, element => {
    const node = modulePropOf(element)
    if (!node) return
    const spelled =
      stringOf(node) ?? refuse({ module, node }, "a Client's module must be a string literal: './board.tsx'")
    uses.push({ module, node, spelled, file: path.resolve(path.dirname(module.file), spelled) })
  })
  return uses
}

/** Reads a `Client`'s module and its imports, and checks that it has a component to draw. */
export function readClient(sources: Sources, use: ClientUse, builtins: readonly string[]): Graph {
  const graph = readGraph(
    sources,
    sources.follow(use.file, use.spelled, () => use.module.at(use.node)),
    builtins,
  )
  const { exports, stars } = graph.entry
  const hasComponent = exports.has('default') || [...exports.keys()].some(name => /^[A-Z]/.test(name))
  if (!hasComponent && stars.length === 0) {
    refuse(use, `"${use.spelled}" exports no component; give it a default export, or one with a capital letter`)
  }
  return graph
}

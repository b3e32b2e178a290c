import path from 'node:path'
import { keyOf, type Node, stringOf, uncast, walk } from '../ast.ts'
import { type Graph, type Module, readGraph } from '../graph.ts'
import { BUILTINS } from '../layout.ts'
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

/** The props of `<Client>`, `Client(...)` or `h(Client, ...)`. Nothing for any other node. */
function propsOf(node: Node): readonly Node[] | undefined {
  if (node.type === 'JSXOpeningElement') return isClient(node.name) ? node.attributes : undefined
  if (node.type !== 'CallExpression') return undefined
  const [first, second] = node.arguments
  const isMadeByH = node.callee.type === 'Identifier' && node.callee.name === 'h' && isClient(first)
  if (!isMadeByH && !isClient(node.callee)) return undefined
  const given = isMadeByH ? second : first
  const props = given && uncast(given)
  return props?.type === 'ObjectExpression' ? props.properties : []
}

/** The value of a prop, if it is `module`. A spread stands for itself, because it may hold one. */
function moduleIn(prop: Node): Node | undefined {
  if (prop.type === 'Property') return keyOf(prop) === 'module' ? prop.value : undefined
  if (prop.type !== 'JSXAttribute') return prop
  if (prop.name.name !== 'module') return undefined
  return prop.value?.type === 'JSXExpressionContainer' ? prop.value.expression : (prop.value ?? prop)
}

export function findClients(module: Module): ClientUse[] {
  const uses: ClientUse[] = []
  walk(module.ast, element => {
    const props = propsOf(element)
    if (!props) return
    const node = props.map(moduleIn).findLast(Boolean) ?? element
    const spelled = stringOf(node)
    if (spelled === undefined) {
      refuse({ module, node }, 'a Client takes its module as a string literal, after any spread: module="./board.tsx"')
    }
    uses.push({ module, node, spelled, file: path.resolve(path.dirname(module.file), spelled) })
  })
  return uses
}

/** Reads a `Client`'s module and its imports, and checks that it has a component to draw. */
export function readClient(sources: Sources, use: ClientUse): Graph {
  const source = sources.follow(use.file, use.spelled, () => use.module.at(use.node))
  const graph = readGraph(sources, source, BUILTINS)
  const { exports, stars } = graph.entry
  const hasComponent = exports.has('default') || [...exports.keys()].some(name => /^[A-Z]/.test(name))
  if (!hasComponent && stars.length === 0) {
    refuse(use, `"${use.spelled}" exports no component; give it a default export, or one with a capital letter`)
  }
  return graph
}

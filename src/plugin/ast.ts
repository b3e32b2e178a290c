import { type ArrowFunctionExpression, type Function as FunctionNode, type Node, visitorKeys } from 'oxc-parser'

export type { Node }
export type NodeOf<Type extends Node['type']> = Node & { type: Type }
export type Callable = FunctionNode | ArrowFunctionExpression

const CALLABLES = new Set(['FunctionDeclaration', 'FunctionExpression', 'ArrowFunctionExpression'])
const CASTS = new Set([
  'TSAsExpression',
  'TSSatisfiesExpression',
  'TSNonNullExpression',
  'TSTypeAssertion',
  'TSInstantiationExpression',
])
const TYPESCRIPT_THAT_RUNS = new Set([
  ...CASTS,
  'TSEnumDeclaration',
  'TSEnumBody',
  'TSEnumMember',
  'TSModuleDeclaration',
  'TSModuleBlock',
  'TSParameterProperty',
])

export const isCallable = (node: Node): node is Callable => CALLABLES.has(node.type)

/** Whether a node is TypeScript that leaves nothing behind when compiled. */
export function isErased(node: Node): boolean {
  const { declare, importKind, exportKind } = node as { declare?: boolean; importKind?: string; exportKind?: string }
  if (declare || importKind === 'type' || exportKind === 'type') return true
  if (node.type === 'ImportDeclaration' || node.type === 'ExportNamedDeclaration') {
    return node.specifiers.length > 0 && node.specifiers.every(isErased)
  }
  return node.type.startsWith('TS') && !TYPESCRIPT_THAT_RUNS.has(node.type)
}

/** Calls `visit` on each child that is not erased, in source order, with the name of the field that holds it. */
export function eachChild(node: Node, visit: (child: Node, field: string) => void): void {
  for (const field of visitorKeys[node.type] ?? []) {
    const held = (node as unknown as Record<string, Node | (Node | null)[] | null>)[field]
    if (Array.isArray(held)) {
      for (const child of held) if (child && !isErased(child)) visit(child, field)
    } else if (held && !isErased(held)) visit(held, field)
  }
}

/** Visits a node and all that runs beneath it, parents first. `false` from `visit` skips what is beneath. */
export function walk(node: Node, visit: (node: Node) => unknown): void {
  if (visit(node) !== false) eachChild(node, child => walk(child, visit))
}

/** The expression inside any `as`, `satisfies` and `!`. */
export function uncast(node: Node): Node {
  return CASTS.has(node.type) ? uncast((node as NodeOf<'TSAsExpression'>).expression) : node
}

/** An expression with the `as`, `satisfies` and `!` around it. Nodes have parents once `analyze` has run. */
export function withCasts(node: Node): Node {
  return node.parent && CASTS.has(node.parent.type) ? withCasts(node.parent) : node
}

/** What uses an expression's value, casts aside. */
export const userOf = (node: Node): Node | undefined => withCasts(node).parent ?? undefined

/** The call of which this expression is the callee. */
export function callOf(callee: Node): NodeOf<'CallExpression'> | undefined {
  const user = userOf(callee)
  return user?.type === 'CallExpression' && user.callee === withCasts(callee) ? user : undefined
}

/** The `.name` read from this expression. */
export function memberOf(object: Node): { node: NodeOf<'MemberExpression'>; name: string } | undefined {
  const node = userOf(object)
  if (node?.type !== 'MemberExpression' || node.computed || node.object !== withCasts(object)) return undefined
  return { node, name: node.property.name }
}

export function enclosingCallable(node: Node): Callable | undefined {
  let outer = node.parent
  while (outer && !isCallable(outer)) outer = outer.parent
  return outer ?? undefined
}

/** The text of an identifier or a string, as in an import's name or an object's key. */
export const nameOf = (node: Node): string =>
  node.type === 'Identifier' ? node.name : String((node as { value?: unknown }).value)

/** The value of a string literal, or of a template with nothing in it. */
export function stringOf(expression: Node | null | undefined): string | undefined {
  const node = expression && uncast(expression)
  if (node?.type === 'Literal') return typeof node.value === 'string' ? node.value : undefined
  if (node?.type !== 'TemplateLiteral' || node.expressions.length > 0) return undefined
  return node.quasis[0]?.value.cooked ?? undefined
}

/** The name of an object's property, where the source spells it out. */
export function keyOf(property: Node): string | undefined {
  if (property.type !== 'Property') return undefined
  return property.computed ? stringOf(property.key) : nameOf(property.key)
}

/** What an object literal gives for a key. A later spread is not looked into. */
export function propertyOf(expression: Node | undefined, key: string): Node | undefined {
  const node = expression && uncast(expression)
  const property = node?.type === 'ObjectExpression' ? node.properties.findLast(p => keyOf(p) === key) : undefined
  return property?.type === 'Property' ? property.value : undefined
}

/** A function's parameters, less TypeScript's `this`. */
export const parametersOf = ({ params }: Callable): Node[] =>
  params.filter(parameter => parameter.type !== 'Identifier' || parameter.name !== 'this')

/** The call to which this expression is an argument, and its place among them. */
export function argumentOf(value: Node): { call: NodeOf<'CallExpression'>; index: number } | undefined {
  const call = userOf(value)
  const index = call?.type === 'CallExpression' ? (call.arguments as Node[]).indexOf(withCasts(value)) : -1
  return index < 0 ? undefined : { call: call as NodeOf<'CallExpression'>, index }
}

/** The identifiers that a pattern declares or assigns. */
export function targetsOf(pattern: Node | null): NodeOf<'Identifier'>[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern]
    case 'ObjectPattern':
      return pattern.properties.flatMap(targetsOf)
    case 'ArrayPattern':
      return pattern.elements.flatMap(targetsOf)
    case 'Property':
      return targetsOf(pattern.value)
    case 'AssignmentPattern':
      return targetsOf(pattern.left)
    case 'RestElement':
      return targetsOf(pattern.argument)
    case 'TSParameterProperty':
      return targetsOf(pattern.parameter)
    default:
      return pattern && CASTS.has(pattern.type) ? targetsOf(uncast(pattern)) : []
  }
}

// Reads of a field that a value of the mod API never has.
import { type Type, TypeFlags } from 'typescript/sync'
import { API_TYPES } from '../../authoring/compiler.ts'
import { callOf, keyOf, type Node, uncast, userOf, walk } from '../../plugin/ast.ts'
import { isInside } from '../../plugin/files.ts'
import type { Module } from '../../plugin/graph.ts'
import { suggestion } from '../../plugin/nearest.ts'
import type { Origins } from './origins.ts'
import { type Mistake, type TypedModule, valuesOf } from './typed-module.ts'

/** The fields that a mod sets itself, and so may have put on anything. */
export function assignedFields(modules: readonly Module[]): Set<string> {
  const names = new Set<string>()
  for (const { ast } of modules) {
    walk(ast, node => {
      const target = node.type === 'AssignmentExpression' ? node.left : undefined
      if (target?.type === 'MemberExpression' && !target.computed) names.add(target.property.name)
    })
  }
  return names
}

/** The name at the start of `a.b.c`. */
function rootOf(expression: Node): Node {
  const node = uncast(expression)
  if (node.type === 'ChainExpression') return rootOf(node.expression)
  return node.type === 'MemberExpression' ? rootOf(node.object) : node
}

const isFallback = (node: Node | undefined): node is Node & { type: 'LogicalExpression' } =>
  node?.type === 'LogicalExpression' && node.operator !== '&&'

const operandsOf = (node: Node): Node[] => (isFallback(node) ? [node.left, node.right].flatMap(operandsOf) : [node])

const isTest = (node: Node): boolean => (userOf(node) as { test?: Node } | undefined)?.test === node

const isConstant = (node: Node): boolean => /^(Literal|ArrayExpression|ObjectExpression)$/.test(node.type)

/** Whether the code allows for the field's absence, as in `e.path ?? e.file_path` or `typeof e.path`. */
function isHedged(read: Node, typed: TypedModule): boolean {
  let own = read
  for (
    let user = userOf(own);
    user?.type === 'ChainExpression' || user?.type === 'MemberExpression';
    user = userOf(own)
  )
    own = user
  const user = userOf(own)
  if (user?.type === 'UnaryExpression' && /^(typeof|delete)$/.test(user.operator)) return true
  let chain = own
  while (isFallback(userOf(chain))) chain = userOf(chain) as Node
  const others = operandsOf(chain).filter(operand => uncast(operand) !== own)
  // In a condition, `||` joins separate questions, unless they are two spellings of one.
  if (!isTest(chain)) return !others.every(isConstant)
  const spelling = (node: Node): string => typed.quote(node).toLowerCase().replace(/[_?]/g, '')
  return others.some(other => spelling(other) === spelling(own))
}

function isDeclaredByApi(type: Type, { checker }: TypedModule): boolean {
  const declarations = checker.getPropertiesOfType(type).flatMap(field => field.declarations)
  return (
    declarations.length > 0 && declarations.every(({ path }) => isInside(API_TYPES.toLowerCase(), path.toLowerCase()))
  )
}

export function unknownFields(typed: TypedModule, origins: Origins, assigned: ReadonlySet<string>): Mistake[] {
  const { module, checker } = typed
  const mistakes: Mistake[] = []

  function check(node: Node, name: string, holder: Node, source: Node | undefined): void {
    if (assigned.has(name) || (source && module.scopes.bindingOf(rootOf(source))?.isReassigned)) return
    const type = typed.typeOf(holder)
    const types = type ? valuesOf(type) : []
    const mayHave = (one: Type): boolean =>
      typed.isOpen(one) || checker.getPropertyOfType(checker.getApparentType(one), name) !== undefined
    if (types.length === 0 || types.some(mayHave)) return
    const fields = typed.fieldsOf(types.filter(({ flags }) => !(flags & TypeFlags.Primitive)))
    // A promise has its own rule, and another mod may add a noun to `$`.
    if (fields.includes('then') || (fields.includes('clock') && fields.includes('store'))) return
    const isDeclared = types.every(one => isDeclaredByApi(one, typed))
    if (!isDeclared && !origins.typeOf(module, source)) return
    const effect = callOf(node) ? 'calling it throws' : 'it always reads as undefined'
    const hint = isDeclared
      ? suggestion(name, fields) || (fields.length <= 12 ? `; it has ${fields.join(', ')}` : '')
      : `; its type is ${checker.typeToString(type as Type)}`
    const message = `${source ? typed.quote(source) : 'The argument'} has no field "${name}", so ${effect}${hint}`
    mistakes.push({ rule: 'unknown-field', node, message })
  }

  walk(module.ast, node => {
    if (node.type === 'MemberExpression' && !node.computed && !isHedged(node, typed)) {
      check(node, node.property.name, node.object, node.object)
    } else if (node.type === 'ObjectPattern' && node.parent?.type !== 'AssignmentExpression') {
      const source = (node.parent?.type === 'VariableDeclarator' && node.parent.init) || undefined
      for (const property of node.properties) {
        const name = keyOf(property)
        if (name) check(property, name, source ?? node, source)
      }
    }
  })
  return mistakes
}

// Promises that are used where their values are meant.
import { argumentOf, type Node, userOf, walk } from '../../plugin/ast.ts'
import { initializerOf } from '../../plugin/scan/names.ts'
import { needsValue } from '../../plugin/validate/warnings.ts'
import type { Mistake, TypedModule } from './typed-module.ts'

/** Built-in functions that make nonsense of a promise. */
const TAKES_VALUES = /^(Date|(Math|JSON|Object|Array|Number)\.\w+)$/

export function missingAwaits(typed: TypedModule, apiCalls: ReadonlySet<Node>): Mistake[] {
  const { module } = typed

  function isTakenAsValue(node: Node): boolean {
    const user = userOf(node)
    if (user?.type === 'Property') return user.value === node && isTakenAsValue(user.parent as Node)
    if (user?.type === 'JSXExpressionContainer') return true
    const call = user?.type === 'NewExpression' ? user : argumentOf(node)?.call
    if (!call) return false
    return apiCalls.has(call) || (node.type !== 'ObjectExpression' && TAKES_VALUES.test(typed.quote(call.callee)))
  }

  /** The call that gave a name its only value. A variable that is set again may hold a promise on purpose. */
  function callBehind(node: Node): Node | undefined {
    if (node.type === 'CallExpression') return node
    const binding = node.type === 'Identifier' ? module.scopes.bindingOf(node) : undefined
    if (!binding || binding.id === node || binding.isReassigned) return undefined
    const value = initializerOf({ ...binding, kind: 'const' })
    return value?.type === 'CallExpression' ? value : undefined
  }

  const mistakes = new Map<Node, Mistake>()
  walk(module.ast, node => {
    const call = callBehind(node)
    if (call?.type !== 'CallExpression' || mistakes.has(call) || !(needsValue(node) || isTakenAsValue(node))) return
    if (typed.typeOf(call)?.getSymbol()?.name !== 'Promise') return
    const use = typed.quote(userOf(node) as Node)
    const message = `${typed.quote(call.callee)} gives a promise, and line ${module.at(node).line} uses that in place of its value: ${use}`
    mistakes.set(call, { rule: 'missing-await', node: call, message })
  })
  return [...mistakes.values()]
}

import { type Node, userOf, withCasts } from './ast.ts'
import type { Source } from './source.ts'

/** Primitives and frozen objects that code often holds or passes on. */
const SAFE_TO_HOLD = /^(undefined|NaN|Infinity|Array|Boolean|Date|Function|Math|Number|Object|String|Symbol|\w*Error)$/

function mayAlter(global: Node & { name: string }): boolean {
  let value = withCasts(global)
  while (value.parent?.type === 'MemberExpression' && value.parent.object === value) value = withCasts(value.parent)
  const user = userOf(value)
  if (user?.type === 'CallExpression' || user?.type === 'NewExpression') {
    if (user.callee === value) return false
  }
  if (user?.type === 'UnaryExpression') return user.operator === 'delete'
  if (user?.type === 'AssignmentExpression' && user.left === value) return true
  return user?.type === 'UpdateExpression' || !SAFE_TO_HOLD.test(global.name)
}

/**
 * Whether a module does more with the globals than call them. Not all of them are frozen: `Temporal.Now.instant` can be
 * replaced, and `RegExp.$1` remembers the last match. It errs towards yes.
 */
export const mayAlterGlobals = ({ text, scopes }: Source): boolean =>
  /getPrototypeOf|__proto__/.test(text) || scopes.globals.some(mayAlter)

import { memberOf, type Node, userOf, withCasts } from './ast.ts'
import type { Source } from './source.ts'

/** Primitives and frozen objects that code often holds or passes on. */
const SAFE_TO_HOLD = /^(undefined|NaN|Infinity|Array|Boolean|Date|Function|Math|Number|Object|String|Symbol|\w*Error)$/

/** Nodes that may assign to a child. */
const ASSIGNS = /Pattern$|^(RestElement|UpdateExpression|ForInStatement|ForOfStatement)$/

function mayAlter(global: Node & { name: string }): boolean {
  let value = withCasts(global)
  while (value.parent?.type === 'MemberExpression' && value.parent.object === value) value = withCasts(value.parent)
  const user = userOf(value)
  if (user?.type === 'CallExpression' || user?.type === 'NewExpression') {
    // `globalThis.valueOf()` hands the object itself over.
    if (user.callee === value) return /^(valueOf|__define)/.test(memberOf(global)?.name ?? '')
  }
  if (user?.type === 'UnaryExpression') return user.operator === 'delete'
  if (user?.type === 'AssignmentExpression' && user.left === value) return true
  const holder = user?.type === 'Property' ? user.parent : user
  return ASSIGNS.test(holder?.type ?? '') || !SAFE_TO_HOLD.test(global.name)
}

/**
 * Whether a module does more with the globals than call them. Not all of them are frozen: `Temporal.Now.instant` can be
 * replaced, and `RegExp.$1` remembers the last match. It errs towards yes.
 */
export const mayAlterGlobals = ({ text, scopes }: Source): boolean =>
  /prototype|getPrototypeOf|__proto__/.test(text) || scopes.globals.some(mayAlter)

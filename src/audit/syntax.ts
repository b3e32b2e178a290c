// What the code around a call says about it.
import {
  type Callable,
  callOf,
  enclosingCallable,
  isCallable,
  memberOf,
  type Node,
  nameOf,
  uncast,
  userOf,
  withCasts,
} from '../plugin/ast.ts'
import type { Module } from '../plugin/graph.ts'

/** `loosely` is through `Promise.all` or a variable, where a rejection or an early return can cut the wait short. */
export type Waiting = 'firmly' | 'loosely' | undefined

const MOST_LINKS = 50

/** How the function around waits for this promise or, with `isList`, for each promise in this list. */
export function waitingFor(node: Node, module: Module, isList = false, links = 0): Waiting {
  const user = userOf(node)
  const inTurn = (outer: Node | null | undefined, asList = isList): Waiting =>
    outer && links < MOST_LINKS ? waitingFor(outer, module, asList, links + 1) : undefined
  switch (user?.type) {
    case 'AwaitExpression':
    case 'ReturnStatement':
    case 'ArrowFunctionExpression':
    case 'YieldExpression':
    case 'ForOfStatement':
      return isList ? undefined : 'firmly'
    case 'ConditionalExpression':
    case 'LogicalExpression':
    case 'ChainExpression':
      return inTurn(user)
    case 'ArrayExpression':
      return isList ? undefined : inTurn(user, true)
    case 'SpreadElement':
      return isList ? inTurn(user.parent) : undefined
    case 'CallExpression': {
      const callee = module.text.slice(user.callee.start, user.callee.end)
      if (callee === 'Promise.all') return inTurn(user, false) && 'loosely'
      return callee === 'Promise.allSettled' ? inTurn(user, false) : undefined
    }
    case 'MemberExpression':
      return /^(then|catch|finally)$/.test(memberOf(node)?.name ?? '') ? inTurn(callOf(user)) : undefined
    case 'VariableDeclarator': {
      const binding = module.scopes.bindingOf(user.id)
      const isAwaitedHere = (use: Node) => enclosingCallable(use) === enclosingCallable(node) && inTurn(use)
      return binding?.kind === 'const' && binding.references.some(isAwaitedHere) ? 'loosely' : undefined
    }
    default:
      return undefined
  }
}

/** The name by which an author knows a function, if it has one. */
export function functionName(node: Node): string | undefined {
  if (isCallable(node) && node.id) return node.id.name
  const user = userOf(node)
  if (user?.type === 'VariableDeclarator' && user.id.type === 'Identifier') return user.id.name
  if (user?.type === 'AssignmentExpression' && user.left.type === 'Identifier') return user.left.name
  const isMember = user?.type === 'Property' || user?.type === 'MethodDefinition' || user?.type === 'PropertyDefinition'
  if (!isMember || user.computed) return undefined
  return user.key.type === 'PrivateIdentifier' ? `#${user.key.name}` : nameOf(user.key)
}

/** The commands to which `if (e.command === …)`, an early return or a `switch` confines a call in a hook. */
export function commandsGuarding(call: Node, hook: Callable, module: Module): string[] | undefined {
  const event = hook.params[1] && module.scopes.bindingOf(hook.params[1])
  const isCommand = (node: Node): boolean =>
    node.type === 'MemberExpression' &&
    event?.references.includes(node.object) === true &&
    memberOf(node.object)?.name === 'command'
  const textOf = (node: Node | null): string[] | undefined => {
    const binding = node && module.scopes.bindingOf(node)
    const value =
      binding?.kind === 'const' && binding.declaration.type === 'VariableDeclarator' ? binding.declaration.init : node
    const literal = value && uncast(value)
    return literal?.type === 'Literal' && typeof literal.value === 'string' ? [literal.value] : undefined
  }

  /** The commands for which `test` can come out as `outcome`. */
  function implied(test: Node, outcome: boolean): string[] | undefined {
    if (test.type === 'BinaryExpression' && test.operator.startsWith(outcome ? '==' : '!=')) {
      return isCommand(test.left) ? textOf(test.right) : isCommand(test.right) ? textOf(test.left) : undefined
    }
    if (test.type !== 'LogicalExpression' || test.operator === '??') return undefined
    const [left, right] = [implied(test.left, outcome), implied(test.right, outcome)]
    return (test.operator === '&&') === outcome ? (left ?? right) : left && right && [...left, ...right]
  }

  const leaves = (node: Node | undefined): boolean =>
    node?.type === 'BlockStatement'
      ? leaves(node.body.at(-1))
      : /^(Return|Break|Throw)Statement$/.test(node?.type ?? '')

  function guardOf(child: Node, parent: Node): string[] | undefined {
    if ((parent.type === 'IfStatement' || parent.type === 'ConditionalExpression') && child !== parent.test) {
      return implied(parent.test, child === parent.consequent)
    }
    if (parent.type === 'SwitchStatement' && child.type === 'SwitchCase' && isCommand(parent.discriminant)) {
      const before = parent.cases.slice(0, parent.cases.indexOf(child))
      const entered = [...before.slice(before.findLastIndex(one => leaves(one.consequent.at(-1))) + 1), child].map(
        one => textOf(one.test),
      )
      return entered.every(names => names !== undefined) ? entered.flat() : undefined
    }
    if (parent.type !== 'BlockStatement') return undefined
    const earlier = parent.body.filter(statement => statement.end <= child.start)
    return earlier
      .map(one => (one.type === 'IfStatement' && leaves(one.consequent) ? implied(one.test, false) : undefined))
      .find(Boolean)
  }

  if (event?.isReassigned) return undefined
  for (let node = withCasts(call); node !== hook && node.parent; node = node.parent) {
    const names = guardOf(node, node.parent)
    if (names) return names
  }
  return undefined
}

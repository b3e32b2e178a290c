import { type Node, type NodeOf, userOf, withCasts } from '../../plugin/ast.ts'
import type { Evaluation, NodeRules } from './evaluation.ts'
import { mostOf, sizeOf } from './heap.ts'
import { assign } from './patterns.ts'
import { UNKNOWN } from './values.ts'

function loop(frame: Evaluation, times: () => number, readBody: () => unknown): void {
  frame.emit({ kind: 'loop', times, body: frame.stepsOf(readBody) })
}

const unbounded = (): number => Infinity

const MOST_COUNTED = 16

function stepOf(update: Node | null): unknown {
  if (update?.type === 'UpdateExpression') return update.operator === '++' && 1
  return (
    update?.type === 'AssignmentExpression' && update.operator === '+=' && (update.right as { value?: unknown }).value
  )
}

function isWrite(use: Node): boolean {
  const user = userOf(use)
  if (user?.type === 'AssignmentExpression' || user?.type === 'ForOfStatement') return user.left === withCasts(use)
  return /^(UpdateExpression|ForInStatement|RestElement)$|Pattern$/.test(
    (user?.type === 'Property' ? user.parent : user)?.type ?? '',
  )
}

/** Reads `for (let i = 0; i < limit; i++)`, whose passes and values of `i` can be told. Declines any other form. */
function countedLoop(frame: Evaluation, { init, test, update, body }: NodeOf<'ForStatement'>): boolean {
  const [counter] = init?.type === 'VariableDeclaration' && init.kind === 'let' ? init.declarations : []
  const binding = counter && frame.activation.module.scopes.bindingOf(counter.id)
  const start = counter?.init?.type === 'Literal' && counter.init.value
  const step = stepOf(update)
  if (!binding || typeof start !== 'number' || typeof step !== 'number' || step <= 0) return false
  if (test?.type !== 'BinaryExpression' || !/^<=?$/.test(test.operator) || !binding.references.includes(test.left))
    return false
  const writes = binding.references.filter(isWrite)
  if (writes.length !== 1 || writes[0]?.parent !== update) return false

  const passesUpTo = (limit: number): number =>
    Math.max(0, test.operator === '<' ? Math.ceil((limit - start) / step) : Math.floor((limit - start) / step) + 1)
  let limit = frame.flow.cell()
  const readBody = () => {
    limit = frame.run(test.right)
    frame.run(body)
  }
  loop(frame, () => passesUpTo(mostOf(limit)), readBody)
  const values = frame.flow.derive(frame.flow.orUnknown(limit), (value, result) => {
    const passes = typeof value === 'number' ? passesUpTo(value) : Infinity
    if (passes > MOST_COUNTED) result.add(UNKNOWN)
    else for (let pass = 0; pass < passes; pass++) result.add(start + pass * step)
  })
  assign(frame, counter.id, values)
  return true
}

const runAll = (frame: Evaluation, nodes: readonly (Node | null)[]): void => {
  for (const node of nodes) frame.run(node)
}

function endsIn(node: Node | undefined, exits: RegExp): boolean {
  return node?.type === 'BlockStatement' ? endsIn(node.body.at(-1), exits) : exits.test(node?.type ?? '')
}

/** What follows `if (…) return` is that statement's other branch. */
function runBlock(frame: Evaluation, statements: readonly Node[]): void {
  for (const [index, node] of statements.entries()) {
    if (node.type !== 'IfStatement' || node.alternate || !endsIn(node.consequent, /^ReturnStatement$/)) {
      frame.run(node)
      continue
    }
    frame.run(node.test)
    const branches = [() => frame.run(node.consequent), () => runBlock(frame, statements.slice(index + 1))]
    frame.emit({ kind: 'either', branches: branches.map(read => frame.stepsOf(read)) })
    return
  }
}

export const STATEMENTS: NodeRules = {
  BlockStatement: (frame, { body }) => runBlock(frame, body),
  ImportDeclaration() {},
  ExportAllDeclaration() {},
  ExportNamedDeclaration: (frame, { declaration }) => frame.run(declaration),
  ExportDefaultDeclaration(frame, { declaration }) {
    frame.run(declaration).into(frame.valueAt({ module: frame.activation.module, expression: declaration }))
  },

  VariableDeclarator(frame, { id, init }) {
    assign(frame, id, frame.run(init))
  },

  FunctionDeclaration(frame, node) {
    const value = frame.flow.cell(frame.flow.closure(node, frame.activation))
    if (node.id) assign(frame, node.id, value)
    return value
  },

  ReturnStatement: (frame, { argument }) => frame.run(argument).into(frame.activation.returned),
  ThrowStatement: (frame, node) => frame.flow.escape(frame.run(node.argument), frame.place(node)),

  IfStatement(frame, { test, consequent, alternate }) {
    frame.run(test)
    frame.either(consequent, alternate)
  },
  LabeledStatement: (frame, { body }) => frame.either(body),
  SwitchStatement(frame, { discriminant, cases }) {
    frame.run(discriminant)
    const isLeft = ({ consequent }: NodeOf<'SwitchCase'>): boolean =>
      consequent.length === 0 || endsIn(consequent.at(-1), /^(Break|Return|Throw|Continue)Statement$/)
    if (!cases.slice(0, -1).every(isLeft)) for (const one of cases) frame.either(one)
    else frame.emit({ kind: 'either', branches: [[], ...cases.map(one => frame.stepsOf(() => frame.run(one)))] })
  },
  TryStatement(frame, { block, handler, finalizer }) {
    frame.either(block)
    if (handler?.param) assign(frame, handler.param, frame.flow.cell(UNKNOWN))
    frame.either(handler?.body)
    frame.run(finalizer)
  },

  WhileStatement: (frame, { test, body }) => loop(frame, unbounded, () => runAll(frame, [test, body])),
  DoWhileStatement: (frame, { test, body }) => loop(frame, unbounded, () => runAll(frame, [body, test])),
  ForStatement(frame, node) {
    frame.run(node.init)
    if (!countedLoop(frame, node)) loop(frame, unbounded, () => runAll(frame, [node.test, node.body, node.update]))
  },
  ForInStatement(frame, { left, right, body }) {
    frame.run(right)
    assign(frame, left, frame.flow.cell(UNKNOWN))
    loop(frame, unbounded, () => frame.run(body))
  },
  ForOfStatement(frame, { left, right, body, await: awaits }) {
    const { flow } = frame
    // A generator waits between its items, so `for await` takes its call into the loop.
    let source = awaits ? flow.cell() : frame.run(right)
    const readBody = () => {
      if (awaits) source = frame.emit({ kind: 'await', awaited: frame.run(right) }).awaited
      assign(frame, left, flow.items(source))
      frame.run(body)
    }
    loop(frame, () => (awaits ? Infinity : sizeOf(source)), readBody)
  },
}

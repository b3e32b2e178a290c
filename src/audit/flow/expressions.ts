import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { type Node, type NodeOf, uncast, userOf } from '../../plugin/ast.ts'
import type { Evaluation, NodeRules } from './evaluation.ts'
import { concatenate, numeric } from './heap.ts'
import { assign, keyOf } from './patterns.ts'
import { type Cell, type Constant, type FlowCall, OPTION, type Part, UNKNOWN } from './values.ts'

function add(left: Constant, right: Constant): Constant {
  const mayBeNumber = (value: Constant) => typeof value === 'number' || value === UNKNOWN || value === OPTION
  return mayBeNumber(left) && mayBeNumber(right) ? numeric((a, b) => a + b)(left, right) : concatenate(left, right)
}

const OPERATORS: Readonly<Record<string, (left: Constant, right: Constant) => Constant>> = {
  '+': add,
  '-': numeric((a, b) => a - b),
  '*': numeric((a, b) => a * b),
  '/': numeric((a, b) => a / b),
  '**': numeric((a, b) => a ** b),
}

function partsOf(frame: Evaluation, nodes: readonly (Node | null)[]): Part[] {
  return nodes.map(node =>
    node?.type === 'SpreadElement' ? { cell: frame.run(node.argument), isSpread: true } : { cell: frame.run(node) },
  )
}

function invoke(frame: Evaluation, node: Node, calleeNode: Node, readArgs: () => Part[]): Cell {
  const { flow } = frame
  const callee = uncast(calleeNode)
  const isMethod = callee.type === 'MemberExpression' && node.type !== 'NewExpression'
  const target = frame.run(isMethod ? callee.object : callee)
  const key = isMethod && keyOf(frame, callee.property, callee.computed)
  const args = readArgs()
  const isOnSuper = (isMethod ? callee.object : callee).type === 'Super'
  const self = isOnSuper ? frame.receiver.self : undefined
  const isIterated = /^(ForOfStatement|SpreadElement|YieldExpression)$/.test(userOf(node)?.type ?? '')
  const call: FlowCall = { site: frame.emit(frame.place(node)), args, self, isIterated, result: flow.cell() }
  if (key) flow.callMethod(target, key, call)
  else if (node.type === 'NewExpression' || isOnSuper) flow.construct(target, call)
  else flow.call(target, call)
  return call.result
}

function jsxName(frame: Evaluation, name: Node): Cell {
  const { flow } = frame
  if (name.type === 'JSXMemberExpression') return flow.read(jsxName(frame, name.object), flow.cell(name.property.name))
  if (name.type !== 'JSXIdentifier') return flow.cell()
  return name.name === 'this' ? frame.receiver.self : frame.component(name.name)
}

/** A function component is called at once. An element of the engine's only needs its handlers noted. */
function jsx(frame: Evaluation, node: NodeOf<'JSXElement'>): Cell {
  const { flow } = frame
  const props = flow.shape('object')
  for (const attribute of node.openingElement.attributes) {
    if (attribute.type === 'JSXSpreadAttribute') flow.spread(frame.run(attribute.argument), props)
    else {
      const key = attribute.name.type === 'JSXIdentifier' ? attribute.name.name : UNKNOWN
      flow.define(props, key, frame.run(attribute.value), frame.place(attribute))
    }
  }
  const children = flow.union(...node.children.map(child => frame.run(child)))
  flow.put(props, 'children', flow.union(children, flow.cell(flow.bag(children))))
  const call = { site: frame.emit(frame.place(node)), args: [{ cell: flow.cell(props) }], result: flow.cell() }
  flow.call(jsxName(frame, node.openingElement.name), call)
  return call.result
}

export const EXPRESSIONS: NodeRules = {
  Identifier: (frame, node) => frame.variable(node),
  ThisExpression: frame => frame.receiver.self,
  Super: frame => frame.activation.closure?.superclass,

  MetaProperty({ flow, activation }, { meta }) {
    if (meta.name !== 'import') return flow.cell(UNKNOWN)
    const { file } = activation.module
    const shape = flow.shape('object')
    const fields = { url: pathToFileURL(file).href, dir: path.dirname(file), file: path.basename(file) }
    for (const [key, text] of Object.entries(fields)) flow.field(shape, key).add(text)
    return flow.cell(shape)
  },

  Literal({ flow }, { value }) {
    if (value === null || value === false) return undefined
    return flow.cell(typeof value === 'string' || typeof value === 'number' ? value : UNKNOWN)
  },

  TemplateLiteral(frame, { quasis, expressions }) {
    const { flow } = frame
    const text = (index: number) => quasis[index]?.value.cooked ?? ''
    return expressions.reduce(
      (head, part, index) => flow.combine(head, frame.run(part), (left, right) => `${left}${right}${text(index + 1)}`),
      flow.cell(text(0)),
    )
  },

  BinaryExpression(frame, { operator, left, right }) {
    const [one, other] = [frame.run(left), frame.run(right)]
    const operate = OPERATORS[operator]
    return operate ? frame.flow.combine(one, other, operate) : frame.flow.cell(UNKNOWN)
  },

  LogicalExpression(frame, { operator, left, right }) {
    const [one, other] = [frame.run(left), frame.either(right)]
    return operator === '&&' ? other : frame.flow.union(one, other)
  },

  ConditionalExpression(frame, { test, consequent, alternate }) {
    frame.run(test)
    return frame.either(consequent, alternate)
  },

  SequenceExpression: (frame, { expressions }) => expressions.map(node => frame.run(node)).at(-1),
  ChainExpression: (frame, { expression }) => frame.either(expression),

  AssignmentExpression(frame, { operator, left, right }) {
    const { flow } = frame
    const isLogical = /^(\|\||&&|\?\?)=$/.test(operator)
    let value = isLogical ? frame.either(right) : frame.run(right)
    if (operator === '+=') value = flow.combine(frame.run(left), value, add)
    else if (operator !== '=' && !isLogical) value = flow.cell(UNKNOWN)
    assign(frame, left, value)
    return isLogical ? frame.run(left) : value
  },

  UpdateExpression(frame, { argument }) {
    const value = frame.flow.cell(UNKNOWN)
    assign(frame, argument, value)
    return value
  },

  MemberExpression: (frame, node) =>
    frame.flow.read(frame.run(node.object), keyOf(frame, node.property, node.computed)),
  ArrayExpression: (frame, node) => frame.flow.cell(frame.flow.list(partsOf(frame, node.elements))),

  CallExpression: (frame, node) => invoke(frame, node, node.callee, () => partsOf(frame, node.arguments)),
  NewExpression: (frame, node) => invoke(frame, node, node.callee, () => partsOf(frame, node.arguments)),
  TaggedTemplateExpression: (frame, node) =>
    invoke(frame, node, node.tag, () => [
      { cell: frame.flow.cell(UNKNOWN) },
      ...partsOf(frame, node.quasi.expressions),
    ]),

  AwaitExpression(frame, { argument }) {
    const { awaited } = frame.emit({ kind: 'await', awaited: frame.run(argument) })
    return frame.flow.awaited(awaited)
  },

  YieldExpression(frame, { argument, delegate }) {
    const { awaited } = frame.emit({ kind: 'await', awaited: frame.run(argument) })
    const yielded = delegate ? frame.flow.items(awaited) : awaited
    yielded.into(frame.activation.returned)
    return frame.flow.union(frame.flow.cell(UNKNOWN), ...(delegate ? [yielded] : []))
  },

  ArrowFunctionExpression: ({ flow, activation }, node) => flow.cell(flow.closure(node, activation)),
  FunctionExpression: ({ flow, activation }, node) => flow.cell(flow.closure(node, activation)),

  JSXElement: jsx,
  JSXExpressionContainer: (frame, { expression }) => frame.run(expression),
}

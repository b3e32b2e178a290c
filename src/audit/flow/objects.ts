// Object literals, classes, enums and namespaces.
import { isErased, type Node, type NodeOf, nameOf, targetsOf } from '../../plugin/ast.ts'
import type { Evaluation, NodeRules } from './evaluation.ts'
import { assign, keyOf } from './patterns.ts'
import { type Cell, isShape, type ObjectValue, UNKNOWN } from './values.ts'

interface Member {
  readonly key: Node
  readonly computed: boolean
  readonly kind?: string
}

function defineMember(
  frame: Evaluation,
  shape: ObjectValue,
  member: Node & Member,
  value: Cell,
  instances: Cell,
): void {
  const { flow } = frame
  const site = frame.place(member)
  keyOf(frame, member.key, member.computed).each(key => {
    if (member.kind !== 'get' && member.kind !== 'set') return flow.define(shape, key, value, site)
    // An accessor runs wherever its property is touched, which is not followed.
    const stored = flow.read(instances, flow.cell(key))
    flow.put(shape, key, flow.enterUntraced(value, site, instances, stored))
  })
}

const isField = (member: Node): member is NodeOf<'PropertyDefinition' | 'AccessorProperty'> =>
  member.type === 'PropertyDefinition' || member.type === 'AccessorProperty'

/** A class is one object that holds its methods and its statics. Each instance starts as a copy of it. */
function defineClass(frame: Evaluation, node: NodeOf<'ClassDeclaration' | 'ClassExpression'>): Cell {
  const { flow, activation } = frame
  const shape = flow.shape('object')
  const self = flow.cell(shape)
  const superclass = frame.run(node.superClass)
  superclass.each(parent => {
    if (!isShape(parent)) return void shape.anywhere.add(UNKNOWN)
    flow.copy(parent, shape)
    flow.instancesOf(shape).into(flow.instancesOf(parent))
  })
  if (node.id) assign(frame, node.id, self)

  const initializer = flow.closure(node.body, activation, superclass)
  flow.field(shape, 'constructor').add(initializer)
  flow.field(shape, 'prototype').add(shape)
  const instances = flow.union(self, flow.instancesOf(shape))
  for (const member of node.body.body) {
    if (isErased(member)) continue
    if (member.type === 'MethodDefinition' && member.value.body) {
      defineMember(frame, shape, member, flow.cell(flow.closure(member.value, activation, superclass)), instances)
    } else if (member.type === 'StaticBlock' || (isField(member) && member.static)) {
      const call = { site: frame.emit(frame.place(member)), args: [], self, result: flow.cell() }
      flow.call(flow.cell(flow.closure(member, activation, superclass)), call)
    }
  }
  for (const { decorators = [] } of [node, ...node.body.body] as { decorators?: NodeOf<'Decorator'>[] }[]) {
    for (const { expression } of decorators)
      flow.escape(flow.union(self, frame.run(expression)), frame.place(expression))
  }
  return self
}

function setField(frame: Evaluation, member: NodeOf<'PropertyDefinition' | 'AccessorProperty'>): void {
  const key = keyOf(frame, member.key, member.computed)
  frame.flow.write(frame.activation.self, key, frame.run(member.value), frame.place(member))
}

export const OBJECTS: NodeRules = {
  ObjectExpression(frame, { properties }) {
    const shape = frame.flow.shape('object')
    const self = frame.flow.cell(shape)
    for (const property of properties) {
      if (property.type === 'SpreadElement') frame.flow.spread(frame.run(property.argument), shape)
      else defineMember(frame, shape, property, frame.run(property.value), self)
    }
    return self
  },

  ClassDeclaration: defineClass,
  ClassExpression: defineClass,
  PropertyDefinition: setField,
  AccessorProperty: setField,
  ClassBody(frame, { body }) {
    for (const member of body) if (isField(member) && !member.static && !isErased(member)) setField(frame, member)
  },

  TSEnumDeclaration(frame, { id, body }) {
    const { flow } = frame
    const shape = flow.shape('object')
    for (const member of body.members) {
      flow.put(shape, nameOf(member.id), member.initializer ? frame.run(member.initializer) : flow.cell(UNKNOWN))
    }
    assign(frame, id, flow.cell(shape))
  },

  TSModuleDeclaration(frame, node) {
    const { flow } = frame
    const shape = flow.shape('object')
    for (const statement of node.body?.body ?? []) {
      if (isErased(statement)) continue
      frame.run(statement)
      if (statement.type !== 'ExportNamedDeclaration' || !statement.declaration) continue
      const { declaration } = statement
      const declared = declaration.type === 'VariableDeclaration' ? declaration.declarations : [declaration]
      for (const id of declared.flatMap(one => targetsOf((one as { id: Node }).id)))
        flow.put(shape, id.name, frame.run(id))
    }
    let id: Node = node.id
    // `namespace a.b {}`: each level stands for all of them.
    for (; id.type === 'TSQualifiedName'; id = id.left) flow.field(shape, id.right.name).add(shape)
    assign(frame, id, flow.cell(shape))
  },
}

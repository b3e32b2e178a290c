// Assignment and destructuring.
import { type Node, uncast } from '../../plugin/ast.ts'
import type { Evaluation } from './evaluation.ts'
import { type Cell, isShape, UNKNOWN } from './values.ts'

export function keyOf(frame: Evaluation, key: Node, isComputed: boolean): Cell {
  if (key.type === 'PrivateIdentifier') return frame.flow.cell(`#${key.name}`)
  if (!isComputed && key.type === 'Identifier') return frame.flow.cell(key.name)
  return frame.flow.orUnknown(frame.run(key))
}

/** Binds patterns to the items of `lists`. Only a rest parameter keeps their order: `[, ...a] = a` would never settle. */
export function assignItems(frame: Evaluation, patterns: readonly (Node | null)[], lists: Cell): void {
  const { flow } = frame
  patterns.forEach((pattern, index) => {
    if (pattern?.type === 'RestElement') {
      const rest =
        pattern.parent?.type === 'ArrayPattern'
          ? flow.cell(flow.bag(flow.items(lists)))
          : flow.derive(lists, (list, result) => isShape(list) && result.add(flow.rest(list, index)))
      assign(frame, pattern.argument, rest)
    } else if (pattern) assign(frame, pattern, flow.item(lists, index))
  })
}

export function assign(frame: Evaluation, pattern: Node, value: Cell): void {
  const { flow } = frame
  const target = uncast(pattern)
  switch (target.type) {
    case 'Identifier':
      if (frame.activation.module.scopes.bindingOf(target)) value.into(frame.variable(target))
      else flow.put(flow.globals, target.name, value)
      break
    case 'MemberExpression':
      flow.write(frame.run(target.object), keyOf(frame, target.property, target.computed), value, frame.place(target))
      break
    case 'AssignmentPattern':
      assign(frame, target.left, flow.union(value, frame.either(target.right)))
      break
    case 'ArrayPattern':
      assignItems(frame, target.elements, value)
      break
    case 'ObjectPattern':
      for (const property of target.properties) {
        if (property.type === 'RestElement') assign(frame, property.argument, value)
        else assign(frame, property.value, flow.read(value, keyOf(frame, property.key, property.computed)))
      }
      break
    case 'TSParameterProperty': {
      const { parameter } = target
      assign(frame, parameter, value)
      const name = parameter.type === 'AssignmentPattern' ? parameter.left : parameter
      const key = flow.cell(name.type === 'Identifier' ? name.name : UNKNOWN)
      flow.write(frame.activation.self, key, frame.run(name), frame.place(target))
      break
    }
    case 'VariableDeclaration':
      for (const { id } of target.declarations) assign(frame, id, value)
  }
}

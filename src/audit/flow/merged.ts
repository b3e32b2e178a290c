// A bus may hand any of a thousand messages to any of a thousand listeners. Each listener then gets one object that
// stands for them all: to read it is to read each of them, and to write to it is to write to each.
import { entry } from '../../base/maps.ts'
import type { Flow } from './flow.ts'
import { type Cell, isShape, type ObjectValue, type Value } from './values.ts'

type Merged = ObjectValue & Required<Pick<ObjectValue, 'merges'>>

/** The values of `source`, with one object for all of a kind and length. What they hold is merged into the same. */
export function mergeObjects(flow: Flow, source: Cell): Cell {
  const byKind = new Map<string, Merged>()

  function standIn(value: Value): Value {
    if (!isShape(value) || value.merges) return value
    const { kind, known } = value
    const all = entry(byKind, `${kind} ${known}`, () => ({
      ...flow.shape(kind, known),
      merges: { members: new Set<ObjectValue>(), written: flow.shape(kind, known) },
    }))
    const { members, written } = all.merges
    if (members.has(value)) return all
    members.add(value)
    link(value, all, standIn)
    link(written, value, same => same)
    flow.instancesOf(all).into(flow.instancesOf(value))
    return all
  }

  function link(from: ObjectValue, to: ObjectValue, convert: (value: Value) => Value): void {
    const pour = (cell: Cell, target: Cell): void => cell.each(value => target.add(convert(value)))
    flow.eachField(from, (name, cell) => pour(cell, flow.field(to, name)))
    pour(from.anywhere, to.anywhere)
    pour(from.tail, to.tail)
  }

  return flow.derive(source, (value, result) => result.add(standIn(value)))
}

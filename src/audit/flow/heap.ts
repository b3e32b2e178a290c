// Objects, lists and maps, and arithmetic on constants.
import type { Agenda } from './agenda.ts'
import {
  Cell,
  type Constant,
  isConstant,
  isKnown,
  isPromise,
  isShape,
  type ObjectValue,
  OPTION,
  PASSED_ON,
  type Part,
  UNKNOWN,
  type Value,
  writable,
} from './values.ts'

export class Heap {
  readonly #needed: Cell[] = []

  constructor(readonly agenda: Agenda) {}

  cell(...values: Value[]): Cell {
    const cell = new Cell(this.agenda)
    for (const value of values) cell.add(value)
    return cell
  }

  union(...cells: Cell[]): Cell {
    const all = this.cell()
    for (const cell of cells) cell.into(all)
    return all
  }

  /** The cell's values, or `UNKNOWN` if none has reached it by the end, so that what depends on it still happens. */
  orUnknown(cell: Cell): Cell {
    const needed = this.union(cell)
    this.#needed.push(needed)
    return needed
  }

  /** Propagates values until no cell grows. */
  settle(): void {
    this.agenda.run()
    while (this.#needed.length > 0) {
      for (const cell of this.#needed.splice(0)) if (cell.values.size === 0) cell.add(UNKNOWN)
      this.agenda.run()
    }
  }

  /** A cell that `fill` adds to, for each value of `source`. */
  derive(source: Cell, fill: (value: Value, result: Cell) => unknown): Cell {
    const result = this.cell()
    source.each(value => fill(value, result))
    return result
  }

  shape(kind: ObjectValue['kind'], known = 0): ObjectValue {
    const [anywhere, tail] = [this.cell(), this.cell()]
    return { kind, known, fields: new Map(), keys: this.cell(), anywhere, tail, contents: this.union(anywhere, tail) }
  }

  field(shape: ObjectValue, key: string): Cell {
    let cell = shape.fields.get(key)
    if (!cell) {
      cell = this.cell()
      shape.fields.set(key, cell)
      cell.into(shape.contents)
      // Wrapped, as a cell keeps only so many constants.
      shape.keys.add({ kind: 'native', name: key })
    }
    return cell
  }

  /** Adds to `result` what a shape may hold under a key. */
  lookUp(shape: ObjectValue, key: Value, result: Cell): void {
    const add = (value: Value) => result.add(value === PASSED_ON ? UNKNOWN : value)
    if (!isKnown(key)) return void shape.contents.each(add)
    this.field(shape, String(key)).into(result)
    shape.anywhere.each(add)
    if (Number(key) >= shape.known) shape.tail.into(result)
  }

  put(shape: ObjectValue, key: Value, value: Cell): void {
    value.into(isKnown(key) ? this.field(writable(shape), String(key)) : writable(shape).anywhere)
  }

  /** Hears each field that a shape has now or later. */
  eachField(shape: ObjectValue, listener: (name: string, cell: Cell) => unknown): void {
    shape.keys.each(key => {
      const { name } = key as { name: string }
      listener(name, this.field(shape, name))
    })
  }

  /** `{ ...source }`, for all that `source` holds now or later. */
  copy(source: ObjectValue, to: ObjectValue): void {
    const target = writable(to)
    this.eachField(source, (name, cell) => cell.into(this.field(target, name)))
    source.anywhere.into(target.anywhere)
    source.tail.into(target.anywhere)
  }

  /** A list of these values in no known order. */
  bag(...cells: Cell[]): ObjectValue {
    const list = this.shape('list')
    for (const cell of cells) cell.into(list.tail)
    return list
  }

  /** An array literal, or a call's arguments. */
  list(parts: readonly Part[]): ObjectValue {
    const firstSpread = parts.findIndex(part => part.isSpread)
    const known = firstSpread < 0 ? parts.length : firstSpread
    const list = this.shape('list', firstSpread === 0 ? 1 : known)
    parts.forEach(({ cell, isSpread }, index) => {
      if (index < known) cell.into(this.field(list, String(index)))
      else (isSpread ? this.items(cell) : cell).into(list.tail)
    })
    // In `[...git, branch]` the first item, which may be a program, is still known.
    if (firstSpread === 0) {
      const head = this.field(list, '0')
      parts[0]?.cell.each(value => {
        if (isShape(value) && value.kind === 'list' && value.known > 0) this.lookUp(value, 0, head)
        else list.tail.into(head)
      })
    }
    return list
  }

  /** The list without its first `count` items. */
  rest(list: ObjectValue, count: number): ObjectValue {
    const parts = Array.from({ length: Math.max(0, list.known - count) }, (_, index) => ({
      cell: this.item(this.cell(list), count + index),
    }))
    const rest = this.list(parts)
    list.tail.into(rest.tail)
    list.anywhere.into(rest.anywhere)
    return rest
  }

  /** What iterating gives. */
  items(source: Cell): Cell {
    return this.derive(source, (value, result) => {
      if (isPromise(value)) return
      if (!isShape(value) || value.kind === 'object') result.add(value === OPTION ? OPTION : UNKNOWN)
      else if (value.kind === 'list') value.contents.into(result)
      else result.add(this.pair(value.contents))
    })
  }

  item(source: Cell, index: number): Cell {
    return this.derive(source, (value, result) => {
      if (isShape(value) && value.kind === 'list') this.lookUp(value, index, result)
      else this.items(this.cell(value)).into(result)
    })
  }

  /** An entry of a map or an object. */
  pair(value: Cell): ObjectValue {
    return this.list([{ cell: this.cell(UNKNOWN) }, { cell: value }])
  }

  awaited(source: Cell): Cell {
    return this.derive(source, (value, result) => isPromise(value) || result.add(value))
  }

  /** Applies `operate` to every pair of values. Whatever is not a constant counts as unknown text. */
  combine(left: Cell, right: Cell, operate: (left: Constant, right: Constant) => Constant): Cell {
    const result = this.cell()
    const constant = (value: Value): Constant => (isConstant(value) ? value : UNKNOWN)
    const others = this.orUnknown(right)
    this.orUnknown(left).each(one => others.each(other => result.add(operate(constant(one), constant(other)))))
    return result
  }
}

export const concatenate = (left: Constant, right: Constant): Constant => `${left}${right}`

/** Lifts arithmetic to constants. What is worked out from an option is still the person's choice. */
export const numeric =
  (operate: (left: number, right: number) => number) =>
  (left: Constant, right: Constant): Constant => {
    if (isKnown(left) && isKnown(right)) return operate(Number(left), Number(right))
    return [left, right].every(value => value === OPTION || isKnown(value)) ? OPTION : UNKNOWN
  }

/** How many items the collections in a cell have at most. */
export function sizeOf(cell: Cell): number {
  const sizes = [...cell.values].map(value => {
    const isFixed = isShape(value) && value.kind === 'list' && value.tail.values.size + value.anywhere.values.size === 0
    if (!isFixed) return Infinity
    const isGrown = [...value.fields].some(([key, held]) => Number(key) >= value.known && held.values.size > 0)
    return isGrown ? Infinity : value.known
  })
  return Math.max(0, ...sizes)
}

/** The largest number in a cell, or Infinity if it may hold anything else. */
export function mostOf(cell: Cell | undefined): number {
  const values = [...(cell?.values ?? [])]
  return values.length > 0 && values.every(value => typeof value === 'number') ? Math.max(...values) : Infinity
}

// The text in which values cross between realms. This file runs on both sides.

type Fields = Record<string, unknown>
/** A primitive that JSON can spell, `[n]` for the table's nth object, or `[tag, text]` for the other primitives. */
type Cell = string | number | boolean | null | [number] | [string, string]

/** No JSON text starts with it. */
const TABLE_MARK = '!'
/** Anything deeper may be a cycle. */
const JSON_DEPTH = 48

function isJson(value: unknown, depth: number): boolean {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return true
  if (typeof value === 'number') return Number.isFinite(value)
  if (typeof value !== 'object' || depth > JSON_DEPTH) return false
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) if (!isJson(value[index], depth + 1)) return false
  } else {
    for (const key in value) if (!isJson((value as Fields)[key], depth + 1)) return false
  }
  return true
}

/** Unlike JSON it keeps `undefined`, NaN, BigInts and cycles. A Date becomes its ISO string and a Map a plain object. */
export function encode(value: unknown, functions: 'refuse' | 'drop' = 'refuse'): string {
  if (value === undefined) return ''
  if (Number.isFinite(value)) return String(value)
  if (isJson(value, 0)) return JSON.stringify(value)

  const places = new Map<object, number>()
  const toCell = (given: unknown): Cell => {
    const toJSON = (given as { toJSON?: unknown } | undefined)?.toJSON
    const item: unknown = typeof toJSON === 'function' ? toJSON.call(given) : given
    if (typeof item === 'function' && functions === 'refuse')
      throw new TypeError('a function cannot cross to the engine')
    if (typeof item === 'bigint') return ['bigint', String(item)]
    if (typeof item === 'number' && !Number.isFinite(item)) return ['number', String(item)]
    if (item === undefined || typeof item === 'function' || typeof item === 'symbol') return ['undefined', '']
    if (typeof item !== 'object' || item === null) return item as Cell
    if (!places.has(item)) places.set(item, places.size + 1)
    return [places.get(item) as number]
  }
  const isKept = ([, item]: [string, unknown]): boolean => functions === 'refuse' || typeof item !== 'function'

  const table: unknown[] = [toCell(value)]
  for (const object of places.keys()) {
    if (Array.isArray(object)) table.push(Array.from(object, toCell))
    else
      table.push(
        Object.fromEntries(
          Object.entries(object)
            .filter(isKept)
            .map(([key, item]) => [key, toCell(item)]),
        ),
      )
  }
  return TABLE_MARK + JSON.stringify(table)
}

const isDigit = (letter = ''): boolean => letter >= '0' && letter <= '9'

export function decode(text: string): unknown {
  if (text === '') return undefined
  if (text === '{}') return {}
  if (isDigit(text[0])) return Number(text)
  if (text[0] !== TABLE_MARK) return JSON.parse(text)

  const table = JSON.parse(text.slice(1)) as [Cell, ...Fields[]]
  const fromCell = (cell: Cell): unknown => {
    if (!Array.isArray(cell)) return cell
    if (cell.length === 1) return table[cell[0]]
    return cell[0] === 'bigint' ? BigInt(cell[1]) : cell[0] === 'number' ? Number(cell[1]) : undefined
  }
  for (const object of table.slice(1) as Fields[]) {
    for (const key of Object.keys(object)) object[key] = fromCell(object[key] as Cell)
  }
  return fromCell(table[0])
}

/** A loop, not a recursion: one mod's deeply nested value must not overflow the stack of another. */
export function deepFreeze<T>(value: T): T {
  const waiting: unknown[] = [value]
  while (waiting.length > 0) {
    const item = waiting.pop() as Fields
    if (typeof item !== 'object' || item === null || Object.isFrozen(item)) continue
    Object.freeze(item)
    for (const key in item) waiting.push(item[key])
  }
  return value
}

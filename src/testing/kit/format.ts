import { Comparison, isObject } from './equality.ts'

const NAME = /^[A-Za-z_$][\w$]*$/
const MAX_DEPTH = 40

function formatAtom(value: unknown): string | undefined {
  if (typeof value === 'string') return JSON.stringify(value)
  if (typeof value === 'bigint') return `${value}n`
  if (typeof value === 'function') return `[Function ${value.name || 'anonymous'}]`
  if (!isObject(value)) return Object.is(value, -0) ? '-0' : String(value)
  if (value instanceof Comparison) return value.text
  if (value instanceof Date) return `Date(${value.toJSON() ?? 'invalid'})`
  if (value instanceof URL) return `URL(${value})`
  if (value instanceof URLSearchParams) return `URLSearchParams(${value})`
  return value instanceof RegExp || value instanceof Error ? String(value) : undefined
}

function labelOf(value: object): string {
  const prototype = Object.getPrototypeOf(value)
  if (prototype === Object.prototype || prototype === Array.prototype) return ''
  return `${prototype?.constructor?.name ?? '[no prototype]'} `
}

function write(value: unknown, isSpread: boolean, above: readonly unknown[]): string {
  const atom = formatAtom(value)
  if (atom !== undefined || !isObject(value)) return atom ?? ''
  if (above.includes(value)) return '[Circular]'
  if (above.length >= MAX_DEPTH) return '[...]'

  const inner = (item: unknown): string => write(item, isSpread, [...above, value])
  const isList = Array.isArray(value) || value instanceof Set || ArrayBuffer.isView(value)
  let items: string[]
  if (isList) items = Array.from(value as Iterable<unknown>, inner)
  else if (value instanceof Map) items = Array.from(value, ([key, item]) => `${inner(key)} => ${inner(item)}`)
  else {
    const keys = isSpread ? Object.keys(value).sort() : Object.keys(value)
    items = keys.map(key => `${NAME.test(key) ? key : JSON.stringify(key)}: ${inner(value[key])}`)
  }

  let body = items.join(', ')
  if (body && isSpread) body = `\n${items.map(item => `  ${item.replaceAll('\n', '\n  ')},\n`).join('')}`
  else if (body && !isList) body = ` ${body} `
  return labelOf(value) + (isList ? `[${body}]` : `{${body}}`)
}

/** A value on one line. */
export const format = (value: unknown): string => write(value, false, [])

/** A value with one field to a line and its keys in order, for a diff or a snapshot. */
export const spread = (value: unknown): string => write(value, true, [])

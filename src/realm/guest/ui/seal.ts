import { ELEMENTS, isElementName, type Press, type Stamp, TREE_LIMITS } from '../../../api/elements.ts'
import type { Fields } from '../../../api/methods.ts'
import { put } from '../../parcel.ts'
import type { Draft } from './jsx.ts'

export type Listener = (e: Fields) => unknown

/** Deep enough to leave "too deep" to the tree rules, and to stop at a cycle. */
const MAX_DEPTH = TREE_LIMITS.depth * 8

export function isPlain(value: unknown): value is Fields {
  const prototype: unknown = typeof value === 'object' && value !== null && Object.getPrototypeOf(value)
  return prototype === null || prototype === Object.prototype
}

function notData(value: unknown): TypeError {
  const kind = typeof value === 'object' ? Object.prototype.toString.call(value).slice(8, -1) : typeof value
  const advice = value instanceof Promise ? ': await it first' : ', where it takes only elements, text and plain data'
  return new TypeError(`the tree holds a ${kind}${advice}`)
}

/** With `isProps`, a function is a prop that the element lacks, which the tree rules name. */
function copyData(value: unknown, depth: number, isProps = false): unknown {
  if (depth > MAX_DEPTH) throw new TypeError('the tree holds itself')
  if (typeof value === 'string' || typeof value === 'boolean' || value === undefined || value === null) return value
  if (typeof value === 'number') return value === 0 ? 0 : value
  if (Array.isArray(value)) {
    const items: unknown[] = []
    for (const item of value) items.push(copyData(item, depth + 1))
    return items
  }
  if (!isPlain(value)) throw notData(value)
  const fields: Fields = {}
  for (const key in value) {
    const item = value[key]
    put(fields, key, isProps && typeof item === 'function' ? {} : copyData(item, depth + 1))
  }
  return fields
}

/**
 * Copies a tree as plain data that names `plugin`. Handlers are exposed only once the whole tree has proved sound, so a
 * throw leaves none behind.
 */
export function seal(tree: unknown, plugin: string, expose: (listener: Listener) => number): Draft {
  const pending: [element: Draft, listener: Listener][] = []

  function copy(node: unknown, depth: number): unknown {
    if (typeof node === 'string') return node
    if (!isPlain(node)) throw notData(node)
    if (depth > MAX_DEPTH) throw new TypeError('the tree holds itself')
    const { onPress, onEvent, children } = node
    const element = { type: copyData(node.type, depth) } as Draft
    for (const key in node) {
      if (key === 'props') element.props = copyData(node.props, depth, true) as Fields
      else if (key !== 'type' && key !== 'children' && key !== 'onPress' && key !== 'onEvent')
        put(element, key, copyData(node[key], depth))
    }
    const row = isElementName(element.type) ? ELEMENTS[element.type] : undefined
    const listener = onPress ?? onEvent

    if (typeof listener === 'function') pending.push([element, listener as Listener])
    else if ((element.press as Press | undefined)?.plugin === '') {
      throw new TypeError(`<${element.type} key="${element.props?.key}"> needs a function as ${row?.handler}`)
    }
    if (row?.stamp && !(element[row.stamp] as Stamp | undefined)?.plugin) element[row.stamp] = { plugin }
    if (element.type !== 'Button' && (element.hover as Fields | undefined)?.scope) element.group ??= { plugin }

    if (children === undefined) return element
    if (!Array.isArray(children)) throw new TypeError(`the children of a ${element.type} must be a list`)
    const copies = [...children]
    for (let at = 0; at < copies.length; at++) copies[at] = copy(copies[at], depth + 1)
    element.children = copies
    return element
  }

  if (!isPlain(tree)) throw new TypeError('a ui.render hook returns one element, or next(e)')
  const sealed = copy(tree, 0) as Draft
  for (const [element, listener] of pending) element.press = { plugin, handle: expose(listener) }
  return sealed
}

import { ELEMENTS, isElementName, type Press, type Stamp, TREE_LIMITS } from '../../../api/elements.ts'
import type { Fields } from '../../../api/methods.ts'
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

function requireData(value: unknown, depth: number): void {
  if (depth > MAX_DEPTH) throw new TypeError('the tree holds itself')
  if (typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean') return
  if (isPlain(value)) for (const key in value) requireData(value[key], depth + 1)
  else if (Array.isArray(value)) for (const item of value) requireData(item, depth + 1)
  else if (Object(value) === value || typeof value === 'bigint' || typeof value === 'symbol') throw notData(value)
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
    const element = {} as Draft
    for (const key in node) if (key !== 'children' && key !== 'onPress' && key !== 'onEvent') element[key] = node[key]
    const row = isElementName(element.type) ? ELEMENTS[element.type] : undefined
    const listener = onPress ?? onEvent

    if (typeof listener === 'function') pending.push([element, listener as Listener])
    else if ((element.press as Press | undefined)?.plugin === '') {
      throw new TypeError(`<${element.type} key="${element.props?.key}"> needs a function as ${row?.handler}`)
    }
    if (row?.stamp && !(element[row.stamp] as Stamp | undefined)?.plugin) element[row.stamp] = { plugin }
    if (element.type !== 'Button' && (element.hover as Fields | undefined)?.scope) element.group ??= { plugin }

    // A function in a prop is a prop that the element lacks: the tree rules name it.
    for (const name in element.props) {
      const value: unknown = element.props[name]
      if (typeof value === 'function') element.props = { ...element.props, [name]: {} }
    }
    requireData(element, depth)
    if (Array.isArray(children)) element.children = children.map(child => copy(child, depth + 1))
    else if (children !== undefined) throw new TypeError(`the children of a ${element.type} must be a list`)
    return element
  }

  if (!isPlain(tree)) throw new TypeError('a ui.render hook returns one element, or next(e)')
  const sealed = copy(tree, 0) as Draft
  for (const [element, listener] of pending) element.press = { plugin, handle: expose(listener) }
  return sealed
}

import type { Fields } from '../../../api/methods.ts'

/** An element as a mod holds it. Until its tree is sealed, it carries its handler and no plugin's name. */
export interface Draft extends Fields {
  type: string
  props?: Fields
  children?: unknown[]
}

const isNode = (child: unknown): boolean =>
  typeof child === 'string' || (typeof child === 'object' && child !== null && !Array.isArray(child))

function gather(children: unknown, flat: unknown[]): unknown[] {
  if (Array.isArray(children)) for (const child of children) gather(child, flat)
  else if (typeof children === 'number') flat.push(String(children))
  else if (children !== null && children !== undefined && typeof children !== 'boolean') flat.push(children)
  return flat
}

/** Most lists are flat already, and a copy of one is a fifth of the size of a list that grew. */
export function flatten(children: unknown): unknown[] {
  if (!Array.isArray(children)) return gather(children, [])
  for (const child of children) if (!isNode(child)) return gather(children, [])
  return [...children]
}

/** The engine's own constructors, in a form that takes the children apart, so that `h` need not copy the props. */
export const DIRECT = new WeakMap<object, (props: Fields, children: unknown[]) => Draft>()

/** What JSX compiles to. A component is called at once: there is no tree to reconcile. */
export function h(tag: unknown, props?: Fields | null, ...children: unknown[]): unknown {
  if (typeof tag !== 'function') {
    throw new Error(
      `<${String(tag)}> is not an element: take one from the table, as in const { Box } = $.ui.resolve(e)`,
    )
  }
  const direct = DIRECT.get(tag)
  if (direct) return direct(props ?? {}, flatten(children))
  // Several times faster than a spread, in Node 20.
  const given: Fields = Object.assign({}, props)
  given.children = flatten(children)
  return tag(given)
}

export function Fragment(props?: Fields): Draft {
  return Object.freeze({ type: 'Box', props: { flexDirection: 'column' }, children: flatten(props?.children) })
}

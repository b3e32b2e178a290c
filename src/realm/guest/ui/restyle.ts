// A `ui.resolve` hook answers with constructors, which cannot leave its realm. So other mods' trees come here instead.
import { ELEMENTS, isElementName, type Stamp } from '../../../api/elements.ts'
import type { Fields } from '../../../api/methods.ts'
import type { Table } from './constructors.ts'
import { type Draft, Fragment } from './jsx.ts'

const STAMPS = ['press', 'raster', 'image', 'group']

/** `made`, in which the element that stands for `original` has its handler and its owner again. */
function withOwnerOf(original: Draft, made: unknown): unknown {
  if (typeof made !== 'object' || made === null) return made
  const { onPress: _press, onEvent: _event, ...element } = made as Draft
  if (element.type === original.type && element.props?.key === original.props?.key) {
    return {
      ...element,
      ...Object.fromEntries(STAMPS.flatMap(name => (original[name] ? [[name, original[name]]] : []))),
    }
  }
  const children = element.children?.map(child => withOwnerOf(original, child))
  return children ? { ...made, children } : made
}

/** Builds again, with `table`, each element that `plugin` did not draw and whose constructor is not the `plain` one. */
export function restyle(tree: Draft, plugin: string, table: Partial<Table>, plain: Table): unknown {
  function visit(node: unknown, around: string | undefined): unknown {
    if (typeof node === 'string') return node
    const element = node as Draft
    const { type, props, hover, part, press } = element
    const author = ((part ?? press) as Stamp | undefined)?.plugin ?? around
    const children = element.children?.map(child => visit(child, author))
    const kept = children ? { ...element, children } : element
    if (!isElementName(type) || author === plugin || table[type] === plain[type]) return kept
    const make = table[type]
    if (!make) return Fragment({ children })
    // Its module is a path in its author's folder.
    if (type === 'Client') return kept
    const given: Fields = { ...props, ...(hover !== undefined && { hover }), ...(children && { children }) }
    if (press) given[ELEMENTS[type].handler as string] = () => {}
    const made = make(given)
    const owned = STAMPS.some(name => element[name]) ? withOwnerOf(element, made) : made
    return part && typeof owned === 'object' ? { ...owned, part } : owned
  }
  return visit(tree, undefined)
}

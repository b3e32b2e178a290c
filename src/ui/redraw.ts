// Most redraws change only texts and handlers. Such a tree keeps the rules if the one before it did, and can share the
// rest with it.
import type { Element, Node, Press } from '../api/elements.ts'
import type { Fields } from '../api/methods.ts'
import { CONTROL } from './rules.ts'

function isSameData(one: unknown, other: unknown): boolean {
  if (typeof one !== 'object' || one === null || typeof other !== 'object' || other === null) return one === other
  let count = 0
  for (const key in one) {
    const item = (one as Fields)[key]
    if (item === undefined || key === '__proto__' || !isSameData(item, (other as Fields)[key])) return false
    count++
  }
  for (const _ in other) count--
  return count === 0 && Array.isArray(one) === Array.isArray(other)
}

const isSamePress = (press: Press | undefined, sound: Press | undefined): boolean =>
  typeof press?.handle === 'number' && press.plugin === sound?.plugin

/** Whether all is the same but the handler, and what the children are. */
function isSameElement(element: Element, sound: Element): boolean {
  let count = 0
  for (const key in element) {
    count++
    const field = key as keyof Element
    if (element[field] === undefined) return false
    if (field === 'type' || field === 'children' || field === 'props') continue
    if (field === 'press' ? !isSamePress(element.press, sound.press) : !isSameData(element[field], sound[field]))
      return false
  }
  for (const _ in sound) count--
  return (
    count === 0 &&
    element.type === sound.type &&
    element.children?.length === sound.children?.length &&
    isSameData(element.props, sound.props)
  )
}

/** `sound` with the texts and handlers of `node`, which may be a realm's. It gives nothing if they differ in more. */
export function reworded(node: Node, sound: Node | undefined): Node | undefined {
  if (typeof node === 'string')
    return typeof sound === 'string' && (node === sound || !CONTROL.test(node)) ? node : undefined
  if (typeof sound !== 'object' || !isSameElement(node, sound)) return undefined
  let children = sound.children
  for (let at = 0; children && at < children.length; at++) {
    const child = reworded(node.children?.[at] as Node, children[at])
    if (child === undefined) return undefined
    if (child === children[at]) continue
    if (children === sound.children) children = children.slice()
    ;(children as Node[])[at] = child
  }
  const { press } = node
  if (children === sound.children && !press) return sound
  // In Node 20 a spread would give each copy a hidden class of its own, which slows all who read it.
  const element: { children?: readonly Node[]; press?: Press } & Element = Object.assign({}, sound)
  if (children) element.children = children
  if (press) element.press = { plugin: press.plugin, handle: press.handle }
  return element
}

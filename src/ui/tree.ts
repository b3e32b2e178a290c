import type { Element, Node } from '../api/elements.ts'

/** Every element of a tree, outermost first. */
export function elementsOf(node: Node | undefined, found: Element[] = []): Element[] {
  if (typeof node !== 'object') return found
  found.push(node)
  for (const child of node.children ?? []) elementsOf(child, found)
  return found
}

/** What each mod drew in a band that several share. */
export const partsOf = (node: Node | undefined): Element[] =>
  typeof node !== 'object' ? [] : node.part ? [node] : (node.children ?? []).flatMap(partsOf)

/** A copy of the tree, in which each element that `replace` answers for is that answer. */
export function replaceIn(tree: Element, replace: (element: Element) => Element | undefined): Element {
  const inside = (child: Node): Node => (typeof child === 'string' ? child : replaceIn(child, replace))
  return replace(tree) ?? (tree.children ? { ...tree, children: tree.children.map(inside) } : tree)
}

/** The figure beside a Progress's label, once its value is a fraction. Only nothing is 0%, and only all is 100%. */
export function figureOf({ props }: Element): string {
  const { value, valueText } = props as { value?: number; valueText?: string }
  return valueText ?? (value === undefined ? 'Running…' : `${percentOf(value)}%`)
}

export function percentOf(fraction: number): number {
  return fraction === 0 || fraction === 1 ? fraction * 100 : Math.min(99, Math.max(1, Math.round(fraction * 100)))
}

const isCard = (button: Element): boolean =>
  elementsOf(button).some(({ type }) => type === 'Box' || type === 'Image' || type === 'Svg')

/** The words that a node shows. Those of a card, whose children stack, are a space apart. */
export function textOf(node: Node, separator = ''): string {
  if (typeof node === 'string') return node
  const { type, props = {}, children } = node
  const within = (between: string): string =>
    (children ?? [])
      .map(child => textOf(child, between))
      .filter(Boolean)
      .join(between)

  if (type === 'Button') return children ? within(isCard(node) ? ' ' : '') : String(props.label)
  if (type === 'Link') return `${props.label ?? props.href}${within('')}`
  if (type === 'Progress') return `${props.label} ${figureOf(node)}`
  if (type === 'Image' || type === 'Svg') return separator && String(props.alt)
  if (type === 'Input') return String(props.value ?? '')
  if (type === 'Code') return String(props.source)
  if (type === 'Markdown') return String(props.text)
  return within(type === 'Text' ? '' : separator)
}

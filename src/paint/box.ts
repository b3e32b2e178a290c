import type { BoxProps, DOMElement } from 'ink'
import type { Element } from '../api/elements.ts'
import type { Fields } from '../api/methods.ts'
import type { Theme } from './theme.ts'

/** No tree is painted taller than this. */
export const MAX_ROWS = 2000

const ACROSS: Fields = { xs: 1, sm: 1, md: 2, lg: 3, xl: 4 }
const DOWN: Fields = { xs: 0, sm: 0, md: 1, lg: 1, xl: 2 }
const BORDERS = ['single', 'double', 'round', 'bold', 'singleDouble', 'doubleSingle', 'classic', 'arrow']
const AS_WRITTEN = /^(flex[A-Z]\w+|align\w+|justifyContent|display|position|overflow|borderDimColor)$/
/** In the order of Yoga's edges. */
const EDGES = ['left', 'top', 'right', 'bottom']

const atMost = (limit: number, size: unknown): unknown => (typeof size === 'number' ? Math.min(size, limit) : size)

/** A mod's Box props as Ink's. */
export function boxProps(props: Fields, columns: number, theme: Theme): BoxProps {
  const style: Fields = {}
  const space = (name: string, scale: Fields, value: unknown) => {
    if (value !== undefined) style[name] = scale[String(value)] ?? value
  }
  for (const [name, value] of Object.entries(props)) {
    if (AS_WRITTEN.test(name)) style[name] = value
    else if (/^(margin|padding)(X|Left|Right)$/.test(name)) space(name, ACROSS, value)
    else if (/^(margin|padding)(Y|Top|Bottom)$/.test(name)) space(name, DOWN, value)
    else if (/width$/i.test(name)) style[name] = atMost(columns, value)
    else if (/height$/i.test(name)) style[name] = atMost(MAX_ROWS, value)
    else if (/^(border|background)Color$/.test(name)) style[name] = theme.color(String(value))
  }
  for (const name of ['margin', 'padding']) {
    space(`${name}X`, ACROSS, props[`${name}X`] ?? props[name])
    space(`${name}Y`, DOWN, props[`${name}Y`] ?? props[name])
  }
  space('columnGap', ACROSS, props.columnGap ?? props.gap)
  space('rowGap', DOWN, props.rowGap ?? props.gap)
  if (props.overflowX === 'scroll') style.overflowX = 'hidden'
  if (props.overflowY === 'scroll') style.overflowY = 'hidden'
  if (props.borderStyle && props.borderStyle !== 'none') {
    style.borderStyle = BORDERS.includes(props.borderStyle as string) ? props.borderStyle : 'single'
  }
  return style
}

/** Ink has no `top` or `left`, but the layout engine under it has. */
export function offsetBox(node: DOMElement, props: Fields): void {
  for (const [edge, name] of EDGES.entries()) {
    const offset = props[name]
    if (typeof offset === 'number') node.yogaNode?.setPosition(edge, offset)
  }
}

/** One row of nothing but background, as the two parts of a progress bar are. */
export function isBar({ type, props, children = [] }: Element): boolean {
  const isColoredRow = type === 'Box' && props?.backgroundColor !== undefined && props.height === 1
  return isColoredRow && children.every(child => typeof child !== 'string' && isBar(child))
}

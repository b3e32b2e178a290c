import type { BoxProps, DOMElement, TextProps } from 'ink'
import type { ReactNode } from 'react'
import type { Element, Node } from '../api/elements.ts'
import type { Fields } from '../api/methods.ts'
import { boxProps, isBar, MAX_ROWS, offsetBox } from './box.ts'
import { paintCode } from './code.ts'
import { type ButtonProps, buttonParts, type ControlState, paintInput, paintSelect } from './controls.ts'
import { type ImageProps, paintImage } from './image.ts'
import { ink } from './ink.ts'
import { carryColors, clean, hasExactColor, oneLine, slice, truncate, widthOf, wrap } from './lines.ts'
import { paintLink, paintMarkdown } from './markdown.ts'
import { paintRaster } from './raster.ts'
import type { Style, Theme } from './theme.ts'

export interface PaintOptions {
  readonly columns: number
  readonly theme: Theme
  readonly stateOf?: (control: Element) => ControlState
  /** The elements whose `hover` applies. */
  readonly lit?: readonly Element[]
}

export interface Area {
  readonly left: number
  readonly top: number
  readonly width: number
  readonly height: number
}

export interface Painting {
  readonly lines: readonly string[]
  /** Where each control, Box and Client ended up, and each Text with a hover scope. */
  readonly areas: ReadonlyMap<Element, Area>
}

const WRAPS: Record<string, TextProps['wrap']> = { end: 'truncate-end', middle: 'truncate-middle', clip: 'truncate' }

/** The tree rules have checked the props already. */
const propsOf = <Props>(element: Element): Props => (element.props ?? {}) as Props

export function paintTree(tree: Node, options: PaintOptions): Painting {
  const first = new Painter(options, new Map())
  const painting = first.paint(tree)
  // Markdown, code and bars are laid out for a width, which only a first layout can tell.
  const isSettled = [...first.measured.values()].every(width => width === options.columns)
  return isSettled ? painting : new Painter(options, first.measured).paint(tree)
}

/** One layout of a tree by Ink. */
class Painter {
  readonly measured = new Map<Element, number>()
  readonly #nodes = new Map<Element, DOMElement>()
  readonly #theme: Theme

  constructor(
    private readonly options: PaintOptions,
    private readonly widths: ReadonlyMap<Element, number>,
  ) {
    this.#theme = options.theme
  }

  paint(tree: Node): Painting {
    const { columns } = this.options
    const areas = new Map<Element, Area>()
    // Refs are set from the leaves up, after the layout and before the output.
    const finish = (root: DOMElement | null) => {
      const layout = root?.parentNode?.yogaNode
      if (!layout) return
      for (const [element, node] of this.#nodes) offsetBox(node, this.#styleOf(element))
      layout.setMaxHeight(MAX_ROWS)
      layout.calculateLayout(undefined, undefined)
      for (const [element, node] of this.#nodes) {
        const area = areaOf(node)
        if (area.height > 0) areas.set(element, area)
        if (this.measured.has(element)) this.measured.set(element, area.width)
      }
    }
    const root = ink.createElement(ink.Box, { ref: finish, flexDirection: 'column', flexShrink: 0 }, this.#node(tree))
    const text = ink.renderToString(root, { columns })
    const lines = text === '' ? [] : text.split('\n')
    return { lines: lines.map(line => (widthOf(line) > columns ? slice(line, 0, columns) : line)), areas }
  }

  #node(node: Node): ReactNode {
    if (typeof node === 'string') return text(clean(node))
    const theme = this.#theme
    const state = () => this.options.stateOf?.(node) ?? {}
    switch (node.type) {
      case 'Box':
        return this.#layoutBox(node)
      case 'Text':
      case 'Link':
        return node.hover?.scope ? this.#box(node, {}, this.#text(node)) : this.#text(node)
      case 'Button':
        return this.#button(node, state())
      case 'Input':
        return this.#box(node, {}, text(paintInput(propsOf(node), state(), theme)))
      case 'Select':
        return this.#box(node, {}, text(paintSelect(propsOf(node), state(), theme)))
      case 'Code':
        return this.#sized(node, width => paintCode(propsOf(node), width, theme))
      case 'Markdown': {
        const { text, dimColor } = propsOf<{ text: string; dimColor?: boolean }>(node)
        return this.#sized(node, width =>
          paintMarkdown(text, width, theme).map(line => theme.style(line, { dimColor })),
        )
      }
      case 'Raster':
        return this.#box(node, { flexShrink: 0 }, text(paintRaster(propsOf(node), theme).join('\n'), 'truncate'))
      case 'Progress': {
        const { label, valueText = '', color = 'suggestion' } = propsOf<Record<string, string>>(node)
        return text(`${theme.tint(color, '◌')} ${oneLine(`${label} ${valueText}`)}`)
      }
      case 'Image':
        return this.#image(node)
      case 'Svg':
        return text(theme.dim(`[Svg: ${oneLine(String(node.props?.alt))}]`))
      case 'Client': {
        // Its child is what its module drew.
        const { width, height, flexGrow } = node.props ?? {}
        const given = Object.entries({ width, height, flexGrow }).filter(([, value]) => value !== undefined)
        const size = boxProps(Object.fromEntries(given), this.options.columns, theme)
        return this.#box(node, { ...size, flexDirection: 'column', overflow: 'hidden' }, ...this.#children(node))
      }
      default:
        return null
    }
  }

  #styleOf(element: Element): Fields {
    const { props = {}, hover } = element
    return hover && this.options.lit?.includes(element) ? { ...props, ...hover } : props
  }

  #image(element: Element): ReactNode {
    const props = propsOf<ImageProps>(element)
    const lines = paintImage(props, this.#theme)
    if (!lines) return text(this.#theme.dim(`[Image: ${oneLine(props.alt)}]`))
    return this.#box(element, { flexShrink: 0, width: props.columns }, text(lines.join('\n'), 'truncate'))
  }

  #children(element: Element): ReactNode[] {
    // Adjacent strings are one run of text: `<Box>{done} of {total}</Box>`.
    const nodes: Node[] = []
    for (const child of element.children ?? []) {
      if (typeof child === 'string' && typeof nodes.at(-1) === 'string') nodes.push(nodes.pop() + child)
      else nodes.push(child)
    }
    return nodes.map(node => this.#node(node))
  }

  #box(element: Element, props: BoxProps, ...children: ReactNode[]): ReactNode {
    const ref = (node: DOMElement | null) => void (node && this.#nodes.set(element, node))
    return ink.createElement(ink.Box, { ...props, ref }, ...children)
  }

  #layoutBox(element: Element): ReactNode {
    const props = boxProps(this.#styleOf(element), this.options.columns, this.#theme)
    if (this.#theme.hasColor || !isBar(element)) return this.#box(element, props, ...this.#children(element))
    // A bar is drawn in characters where its colours would not show.
    const width = this.#widthFor(element)
    const fill = text((element.children?.length ? '░' : '█').repeat(width))
    const behind = ink.createElement(ink.Box, { position: 'absolute', width }, fill)
    return this.#box(element, props, behind, ...this.#children(element))
  }

  #widthFor(element: Element): number {
    this.measured.set(element, this.options.columns)
    return this.widths.get(element) ?? this.options.columns
  }

  #sized(element: Element, paint: (width: number) => string[]): ReactNode {
    const lines = paint(Math.max(1, this.#widthFor(element))).slice(0, MAX_ROWS)
    // Beside another element, the second layout may give less room than the first. Prose must lose no word to that.
    return this.#box(
      element,
      {},
      text(lines.join('\n'), element.type === 'Markdown' && this.widths.has(element) ? 'wrap' : 'truncate'),
    )
  }

  #text(element: Element): ReactNode {
    const { wrap: mode = 'wrap', maxLines } = propsOf<{ wrap?: string; maxLines?: number }>(element)
    const content = this.#inline(element)
    // As Ink wraps a text, it carries only the sixteen named colours on to the next line.
    if (maxLines === undefined && mode === 'wrap' && hasExactColor(content))
      return ink.createElement(ink.Transform, { transform: carryColors() }, text(content))
    if (maxLines === undefined || /start|middle|clip/.test(mode)) {
      return text(content, WRAPS[mode] ?? (mode as TextProps['wrap']))
    }
    return this.#sized(element, width => {
      const lines = wrap(content, width)
      if (lines.length <= maxLines) return lines
      return [...lines.slice(0, maxLines - 1), truncate(`${lines[maxLines - 1]}…`, width)]
    })
  }

  #inline(node: Node): string {
    if (typeof node === 'string') return clean(node)
    const inner = (node.children ?? []).map(child => this.#inline(child)).join('')
    if (node.type === 'Link') {
      const { label = '', href } = propsOf<{ label?: string; href: string }>(node)
      return paintLink(inner || oneLine(label), oneLine(href), this.#theme)
    }
    const props: Style & { weight?: string; size?: string } = this.#styleOf(node)
    const bold = props.bold ?? /bold|heading|title/.test(`${props.weight} ${props.size}`)
    return this.#theme.style(inner, { ...props, bold })
  }

  #button(element: Element, state: ControlState): ReactNode {
    const props = propsOf<ButtonProps>(element)
    const { paint, opening, closing } = buttonParts(props, state, this.#theme)
    if (!element.children) {
      const hover: Style = (this.options.lit?.includes(element) && element.hover) || {}
      const label = text(paint(opening + this.#theme.style(clean(props.label), hover) + closing))
      return this.#box(element, { flexShrink: props.plain ? 1 : 0 }, label)
    }
    const edge = (part: string) => ink.createElement(ink.Box, { flexShrink: 0 }, text(paint(part)))
    const focusMark = state.isFocused && !opening ? '❯ ' : ''
    return this.#box(element, {}, edge(opening + focusMark), ...this.#children(element), edge(closing))
  }
}

function text(content: string, mode: TextProps['wrap'] = 'wrap'): ReactNode {
  if (mode === 'wrap' || !content.includes('\n')) return ink.createElement(ink.Text, { wrap: mode }, content)
  // Ink would cut several lines as if they were one.
  return ink.createElement(
    ink.Box,
    { flexDirection: 'column' },
    ...content.split('\n').map(line => text(line || ' ', mode)),
  )
}

function areaOf(node: DOMElement): Area {
  let [left, top] = [0, 0]
  for (let at: DOMElement | undefined = node; at?.yogaNode; at = at.parentNode) {
    left += at.yogaNode.getComputedLeft()
    top += at.yogaNode.getComputedTop()
  }
  return { left, top, width: node.yogaNode?.getComputedWidth() || 0, height: node.yogaNode?.getComputedHeight() || 0 }
}

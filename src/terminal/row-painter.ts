import { isDeepStrictEqual } from 'node:util'
import type { Element } from '../api/elements.ts'
import type { ChatRow } from '../chat/row.ts'
import type { TranscriptRow } from '../chat/transcript.ts'
import { Hover, holds } from '../paint/hover.ts'
import { hang } from '../paint/lines.ts'
import { paintMarkdown } from '../paint/markdown.ts'
import type { Theme } from '../paint/theme.ts'
import { type Painting, paintTree } from '../paint/tree.ts'
import type { Point } from './selection.ts'

export type PaintLines = (width: number) => string[]

/** Each layer of the underlay is laid out in the whole window, and the first is on top. */
function layered({ content }: ChatRow, tree: Element): Element {
  if (!tree.children?.length || typeof content === 'function') return tree
  const props = { position: 'absolute', width: '100%', height: '100%' }
  const children = tree.children.toReversed().map((layer): Element => ({ type: 'Box', props, children: [layer] }))
  return { type: 'Box', props: { height: content.props.rows }, children }
}

/** Paints rows, and keeps each one's lines until its tree or the width changes. */
export class RowPainter {
  /** The terminal's sites share it, since a scope reaches across them. */
  readonly hover = new Hover()
  /** For rows that need the width to know what they hold, such as a failure's line of source. */
  readonly custom = new WeakMap<ChatRow, PaintLines>()
  readonly #painted = new WeakMap<
    ChatRow,
    Painting & { readonly tree: Element; readonly width: number; readonly lit: readonly Element[] }
  >()

  /** `hide` takes the secrets out of what is painted. */
  constructor(
    private readonly theme: Theme,
    private readonly hide = <T>(value: T): T => value,
  ) {}

  /** None while it waits for its hooks' first answer. */
  paint(row: ChatRow | undefined, width: number): readonly string[] {
    const tree = row?.tree
    if (!row || !tree || width < 1) return []
    let painted = this.#painted.get(row)
    const lit = row.drawings.length > 0 ? this.hover.litIn(row, tree) : []
    if (painted?.tree !== tree || painted.width !== width || !isDeepStrictEqual(painted.lit, lit)) {
      painted = {
        ...this.#paint(row, row.component === 'Underlay' ? layered(row, tree) : tree, width, lit),
        tree,
        width,
        lit,
      }
      this.#painted.set(row, painted)
      for (const [element, area] of painted.areas) {
        if (element.client)
          for (const { clients } of row.drawings) clients?.of(element)?.resize(area.width, area.height)
      }
    }
    return painted.lines
  }

  /** With the blank lines between them. */
  paintAll(rows: readonly TranscriptRow[], width: number): string[] {
    const lines: string[] = []
    for (const row of rows) {
      const own = this.paint(row, width)
      if (row.isSpaced && own.length > 0 && lines.length > 0) lines.push('')
      lines.push(...own)
    }
    return lines
  }

  /** As it was last painted. */
  heightOf(row: ChatRow): number | undefined {
    return this.#painted.get(row)?.lines.length
  }

  /** Lights what the pointer is on. */
  point(row: ChatRow, { column, row: line }: Point): void {
    const painted = this.#painted.get(row)
    if (painted) this.hover.move(row, painted, column, line)
  }

  /** Presses the button at that point of the row, if there is one. */
  click(row: ChatRow, point: Point): void {
    for (const [{ type, press, props }, area] of this.#painted.get(row)?.areas ?? []) {
      if (type !== 'Button' || !press || !holds(area, point.column, point.row)) continue
      const drawing = row.drawings.find(each => each.controls().some(({ element }) => element.press === press))
      void drawing?.press({ plugin: press.plugin, key: String(props?.key) })
      return
    }
  }

  #paint(row: ChatRow, tree: Element, width: number, lit: readonly Element[]): Painting {
    const lines = this.custom.get(row)?.(width) ?? this.#paintPlainReply(row, width)
    return lines ? { lines, areas: new Map() } : paintTree(this.hide(tree), { columns: width, theme: this.theme, lit })
  }

  /** A reply is painted again at each piece that streams in, and may be taller than a tree can be. */
  #paintPlainReply({ content, drawings }: ChatRow, width: number): string[] | undefined {
    if (typeof content === 'function' || content.component !== 'AssistantMessage' || drawings.length > 0)
      return undefined
    return hang('● ', paintMarkdown(this.hide(String(content.props.text)), width - 2, this.theme))
  }
}

import { isDeepStrictEqual } from 'node:util'
import type { RenderViewport } from 'claude-code'
import type { Element } from '../api/elements.ts'
import type { Fields } from '../api/methods.ts'
import type { SessionSite } from '../ui/components.ts'
import type { Display } from '../ui/display.ts'
import type { Drawing } from '../ui/drawing.ts'
import { elementsOf, replaceIn } from '../ui/tree.ts'
import { splitFences } from './fences.ts'
import { type Details, lookOf, NOTHING } from './looks.ts'
import { rewritten } from './rewrites.ts'

export interface ComponentContent extends Omit<SessionSite, 'viewport'> {
  readonly details?: Details
}

/** A component, which mods may draw, or a tree that is the engine's alone. */
export type Content = ComponentContent | (() => Element)

export interface RowHost {
  readonly display: Display
  readonly cwd: string
  readonly viewport: RenderViewport
}

/** One thing on the screen. It costs no draw unless it is in view and a hook takes it. */
export class ChatRow {
  /** Set while mods draw it. */
  drawing: Drawing | undefined
  #isInView = false
  /** Rows inside this one: a reply's code blocks, or the calls of an unfolded group. */
  #parts: ChatRow[] = []
  #built: { readonly from: readonly unknown[]; readonly tree: Element } | undefined

  constructor(
    private readonly host: RowHost,
    public content: Content,
  ) {}

  get component(): string | undefined {
    return typeof this.content === 'function' ? undefined : this.content.component
  }

  /** Those of its parts too. */
  get drawings(): Drawing[] {
    return [...(this.drawing ? [this.drawing] : []), ...this.#parts.flatMap(part => part.drawings)]
  }

  /**
   * What to paint, with the engine's look in place of each `next(e)`. It is the same object until it changes. Unset until
   * its hooks first answer, since they may be there to hide something.
   */
  get tree(): Element | undefined {
    const { content, drawing } = this
    if (!this.#isInView || (drawing && !drawing.tree)) return this.#built?.tree
    const parts = this.#parts.map(part => part.tree ?? NOTHING)
    const from = [content, drawing?.tree, ...parts]
    const last = this.#built
    if (last?.from.length === from.length && from.every((each, at) => each === last.from[at])) return last.tree
    const tree = typeof content === 'function' ? content() : this.#build(content, parts)
    this.#built = { from, tree: last && isDeepStrictEqual(tree, last.tree) ? last.tree : tree }
    return this.#built.tree
  }

  update(content: Content): void {
    this.content = content
    if (this.#isInView) this.show()
  }

  /** Call it again when the hooks or the viewport change. */
  show(): this {
    this.#isInView = true
    if (typeof this.content === 'function') return this
    const { display, viewport } = this.host
    const { details: _, ...named } = this.content
    const site = named.component === 'Placeholder' ? named : { ...named, viewport }
    const before = this.drawing
    this.drawing = display.isHooked(site) ? display.show(site) : undefined
    if (before && before !== this.drawing) display.hide(before)
    if (this.drawing) this.drawing.onDrawn = () => this.#showParts()
    this.#showParts()
    return this
  }

  hide(): void {
    this.#isInView = false
    if (this.drawing) this.host.display.hide(this.drawing)
    this.drawing = undefined
    for (const part of this.#parts) part.hide()
  }

  #build(content: ComponentContent, parts: readonly Element[]): Element {
    const look = (props: Fields): Element => {
      const { resultText, ...details } = content.details ?? {}
      const isSameResult = isDeepStrictEqual(props.output, content.props.output)
      return lookOf(content.component, props, {
        cwd: this.host.cwd,
        parts,
        ...details,
        ...(isSameResult && { resultText }),
      })
    }
    const tree = this.drawing?.tree
    if (!tree) return look(content.props)
    return replaceIn(tree, node => (node.type === 'engine' ? look(this.#propsAt(node, content)) : undefined))
  }

  #propsAt(node: Element, { component, props }: ComponentContent): Fields {
    const pass = this.drawing?.pass
    return rewritten(component, pass?.site.props ?? props, pass?.propsOf(node))
  }

  #showParts(): void {
    const wanted = this.#wantedParts()
    for (const part of this.#parts.splice(wanted.length)) part.hide()
    for (const [at, content] of wanted.entries()) {
      const part = this.#parts[at] ?? new ChatRow(this.host, content)
      if (!isDeepStrictEqual(part.content, content)) part.content = content
      this.#parts[at] = part.show()
    }
  }

  /** They come from the props that the hooks passed on. */
  #wantedParts(): ComponentContent[] {
    const { content, drawing } = this
    if (typeof content === 'function') return []
    const hasFences = content.component === 'AssistantMessage' && this.host.display.hears('CodeBlock')
    if (!hasFences && content.component !== 'ToolGroup') return []
    const node = elementsOf(drawing?.tree).find(({ type }) => type === 'engine')
    if (drawing && !node) return []
    const props = node ? this.#propsAt(node, content) : content.props
    return hasFences ? codeBlocks(content.requestId, String(props.text)) : props.isExpanded ? callsOf(props) : []
  }
}

function codeBlocks(replyId: string, text: string): ComponentContent[] {
  return splitFences(text)
    .flatMap(({ fence }) => fence ?? [])
    .filter(({ isClosed }) => isClosed)
    .map((fence, at) => ({ component: 'CodeBlock', requestId: `${replyId}:code:${at}`, props: { ...fence } }))
}

function callsOf({ calls }: Fields): ComponentContent[] {
  return (calls as Fields[]).map(call => ({
    component: 'ToolUse',
    requestId: String(call.tool_use_id),
    props: { ...call, isExpanded: true },
  }))
}

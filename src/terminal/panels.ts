import type { RenderViewport } from 'claude-code'
import { oneLine, pad, truncate } from '../paint/lines.ts'
import { bandSite, type PaneLayout, paneSite } from '../ui/components.ts'
import { Display } from '../ui/display.ts'
import type { Pane, Screen, ScreenEvent } from '../ui/screen.ts'
import { FRAME, fill, frame, withBackground } from './frame.ts'
import { type SiteHost, SiteView } from './site-view.ts'

type Wish = Extract<ScreenEvent, { kind: 'focus' | 'scroll' }>

const DOCK = { from: 110, least: 24, usual: 0.4, most: 0.45 }
/** The band's mark for folding it, and the gap before that. */
export const BAND_MARK_COLUMNS = 5

/** The widths at which a pane stands beside the transcript, and how wide it then is, frame included. */
export function dockWidth(pane: Pane, columns: number): number | undefined {
  if (columns < DOCK.from) return undefined
  const asked = pane.columns === undefined ? columns * DOCK.usual : pane.columns + FRAME.columns
  return Math.floor(Math.min(Math.max(asked, DOCK.least), columns * DOCK.most))
}

/** The two places where mods draw: the pane in front, and the band. It mounts each at the size that it is painted. */
export class Panels {
  bandHasKeys = false
  isBandFolded = false
  readonly #display: Display
  band: SiteView | undefined
  pane: SiteView | undefined
  /** For a pane that has opened and is not mounted yet. */
  #wishes: Wish[] = []
  /** Panes that asked for the whole window, and that the person took it back from. */
  readonly #shrunk = new Set<string>()

  constructor(
    private readonly screen: Screen,
    private readonly host: SiteHost,
  ) {
    this.#display = new Display(screen)
  }

  get shown(): Pane | undefined {
    return this.screen.panes.shown
  }

  get isFull(): boolean {
    return this.shown?.placement === 'full' && !this.#shrunk.has(this.shown.id)
  }

  /** The site that has the keys. Without one, the prompt has them. */
  get focused(): SiteView | undefined {
    return this.shown?.isFocused ? this.pane : this.bandHasKeys ? this.band : undefined
  }

  /** The prompt, each pane, the band, and round again. */
  focusNext(): void {
    const { placed } = this.screen.panes
    const at = placed.findIndex(pane => pane.isFocused)
    const first = this.shown && at < 0 ? this.shown : undefined
    const next = this.bandHasKeys ? undefined : (first ?? placed[at + 1])
    const bandTakesKeys = !this.isBandFolded && (this.band?.hasControls || this.band?.scroller.hint)
    this.bandHasKeys = !next && !this.bandHasKeys && Boolean(bandTakesKeys)
    this.screen.panes.focus(next?.id)
  }

  showNext(): void {
    const { placed } = this.screen.panes
    const next = placed[(placed.findIndex(pane => pane.isShown) + 1) % placed.length]
    if (next) this.screen.panes.show(next.id)
  }

  give(view: SiteView | undefined): void {
    this.bandHasKeys = view !== undefined && view === this.band
    this.screen.panes.focus(view !== undefined && view === this.pane ? this.shown?.id : undefined)
  }

  foldBand(): void {
    this.isBandFolded = !this.isBandFolded
    this.bandHasKeys = false
  }

  escape(): void {
    const pane = this.shown
    if (pane && this.isFull) this.#shrunk.add(pane.id)
    if (pane?.isFocused && pane.closeOnEscape) this.screen.closePane(pane.id)
    this.give(undefined)
  }

  hear(event: ScreenEvent): void {
    if (event.kind === 'panes') {
      for (const id of this.#shrunk) if (!this.screen.panes.list.some(pane => pane.id === id)) this.#shrunk.delete(id)
      if (this.pane?.drawing.site.requestId === this.shown?.id) return
      if (this.pane) this.#display.hide(this.pane.drawing)
      this.pane = undefined
    }
    if (event.kind !== 'focus' && event.kind !== 'scroll') return
    const view = [this.pane, this.band].find(each => each?.drawing.site.requestId === event.requestId)
    if (!view) this.#wishes = [...this.#wishes.filter(wish => wish.kind !== event.kind), event]
    else if (event.kind === 'focus') view.focus(event)
    else view.scrollTo(event.to)
  }

  /** An inline pane is as tall as its tree, up to `height`. The others are exactly that. */
  paintPane(placement: PaneLayout['placement'], width: number, height: number, viewport: RenderViewport): string[] {
    const { screen, shown: pane } = this
    const { theme } = this.host
    if (!pane || height <= FRAME.rows) return []
    const [bodyColumns, bodyRows] = [Math.max(1, width - FRAME.columns), height - FRAME.rows]
    const layout = { bodyColumns, bodyRows, placement, viewport, offset: this.pane?.scroller.top }
    const drawing = this.#display.show(paneSite(pane, layout))
    this.pane ??= new SiteView(drawing, this.host)
    for (const wish of this.#wishes.splice(0)) if (wish.requestId === pane.id) this.hear(wish)

    const body = this.pane.paint(bodyColumns, bodyRows, pane.isFocused)
    const tabs = screen.panes.placed
    const title = tabs.map(each => (each.isShown ? theme.bold : theme.dim)(oneLine(each.title))).join(theme.dim(' │ '))
    const color = pane.isFocused ? 'suggestion' : undefined
    const footer = this.pane.scroller.hint
    const lines = placement === 'inline' ? body : fill(body, bodyRows)
    const filled = withBackground(lines, bodyColumns, pane.backgroundColor, theme)
    return frame(filled, { width, theme, title, color, footer })
  }

  paintBand(width: number, maxRows: number, isWorking: boolean, viewport: RenderViewport): string[] {
    const { theme } = this.host
    const bodyColumns = Math.max(1, width - BAND_MARK_COLUMNS)
    const layout = {
      bodyColumns,
      maxRows,
      isWorking,
      isFocused: this.bandHasKeys,
      isCollapsed: this.isBandFolded,
      viewport,
    }
    const drawing = this.#display.show(bandSite(layout))
    this.band ??= new SiteView(drawing, this.host)

    let body = this.band.paint(bodyColumns, maxRows, this.bandHasKeys)
    if (body.length === 0) {
      this.bandHasKeys = false
      return []
    }
    if (this.isBandFolded) body = [theme.dim(truncate('The band is folded: ctrl+x ctrl+a', bodyColumns))]
    else if (this.band.scroller.hint && maxRows > 1) {
      body = [...this.band.paint(bodyColumns, maxRows - 1, this.bandHasKeys), theme.dim(this.band.scroller.hint)]
    }
    const mark = theme.dim(this.isBandFolded ? '[+]' : '[-]')
    return body.map((line, row) => (row === 0 ? ` ${pad(line, bodyColumns)} ${mark}` : ` ${line}`))
  }
}

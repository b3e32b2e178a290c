import type { Element, Node } from '../api/elements.ts'
import type { SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { Secrets } from '../kernel/secrets.ts'
import type { ActResult } from '../ui/acts.ts'
import type { Drawing, Screen } from '../ui/screen.ts'
import { entry } from './maps.ts'
import type { Drawn } from './report.ts'

const COLUMNS = 80
const ROWS = 40
/** A mod may make up a new key or pane for every tick. */
const MAX_KEPT = 100

interface Picture {
  readonly content: Element | string
  readonly at: number
}

/** What each mod drew in a band that several share. */
const partsOf = (node: Node | undefined): Element[] =>
  typeof node !== 'object' ? [] : node.part ? [node] : (node.children ?? []).flatMap(partsOf)

/** The last thing that each mod drew in each place, over all sessions. */
export class DrawingLog {
  readonly #pictures = new Map<string, Map<string, Picture>>()
  readonly #controls = new Map<string, Set<string>>()

  constructor(private readonly elapsed: () => number) {}

  hang(mod: string, place: string, content: Element | string): void {
    const pictures = entry(this.#pictures, mod, () => new Map())
    if (pictures.has(place) || pictures.size < MAX_KEPT) pictures.set(place, { content, at: this.elapsed() })
  }

  addControl(mod: string, key: string): void {
    const keys = entry(this.#controls, mod, () => new Set())
    if (keys.size < MAX_KEPT) keys.add(key)
  }

  controlsOf(mod: string): string[] {
    return [...(this.#controls.get(mod) ?? [])]
  }

  async drawnBy(mod: string, secrets: Secrets): Promise<Drawn[]> {
    const drawn: Drawn[] = []
    for (const [place, { content: drawing, at }] of this.#pictures.get(mod) ?? []) {
      // Before painting, which may break a secret over two lines.
      const content = secrets.hide(drawing)
      // The painter is slow to load, and a mod that only sets its status line does not need it.
      const text =
        typeof content === 'string'
          ? content
          : (await (await import('../paint/index.ts')).loadPainter())(content, { columns: COLUMNS })
      if (text.trim() !== '') drawn.push({ place, text, at })
    }
    return drawn
  }
}

/** Stands in for a terminal: shows the band and every pane, so that the mods' drawing hooks run as they would. */
export class Display {
  readonly #panes = new Map<string, Drawing>()
  readonly #band: Drawing | undefined

  constructor(
    private readonly screen: Screen,
    private readonly drawingLog: DrawingLog,
  ) {
    this.#band = screen.surface ? screen.mountBand({ bodyColumns: COLUMNS, maxRows: ROWS }) : undefined
    screen.listen(event => {
      if (event.kind === 'panes') this.#showPanes()
      else if (event.kind === 'drawn') this.#record(event.drawing)
      else if (event.kind === 'status' || event.kind === 'toast' || event.kind === 'log') {
        if (event.text) drawingLog.hang(event.plugin, event.kind, event.text)
      }
    })
  }

  /** Gives nothing where no button has that key or label. */
  press(name: string): SyncPromise<ActResult | undefined> | undefined {
    for (const drawing of [...this.#panes.values(), ...(this.#band ? [this.#band] : [])]) {
      const buttons = drawing.controls().filter(({ element }) => element.type === 'Button')
      const button =
        buttons.find(({ key }) => key === name) ?? buttons.find(({ element }) => element.props?.label === name)
      if (button) return drawing.press({ plugin: button.plugin, key: button.key })
    }
    return undefined
  }

  #showPanes(): void {
    const open = new Map(
      this.screen.panes.filter(pane => pane.isPlaced).map(pane => [`${pane.plugin} ${pane.id}`, pane]),
    )
    for (const [key, drawing] of this.#panes) if (!open.has(key) && this.#panes.delete(key)) drawing.unmount()
    for (const [key, pane] of open) {
      entry(this.#panes, key, () => this.screen.mountPane(pane, { bodyColumns: COLUMNS, bodyRows: ROWS }))
    }
  }

  #record(drawing: Drawing): void {
    const { tree, site } = drawing
    if (!tree || tree.type === 'engine') return
    if (drawing !== this.#band) this.drawingLog.hang(site.plugin ?? '', `pane ${site.requestId}`, tree)
    else for (const part of partsOf(tree)) this.drawingLog.hang(part.part?.plugin ?? '', 'band', part)
    for (const { plugin, key, element } of drawing.controls()) {
      if (element.type === 'Button') this.drawingLog.addControl(plugin, key)
    }
  }
}

import type { Element, Node } from '../api/elements.ts'
import { entry } from '../base/maps.ts'
import type { Secrets } from '../kernel/secrets.ts'
import type { Drawing, Screen } from '../ui/screen.ts'
import { COLUMNS } from '../virtual/session.ts'
import type { Drawn } from './report.ts'

/** A mod may make up a new key or pane for every tick. */
const MAX_KEPT = 100

interface LoggedDrawing {
  readonly content: Element | string
  readonly at: number
}

/** What each mod drew in a band that several share. */
const partsOf = (node: Node | undefined): Element[] =>
  typeof node !== 'object' ? [] : node.part ? [node] : (node.children ?? []).flatMap(partsOf)

/** The last thing that each mod drew in each place, over all sessions. */
export class DrawingLog {
  readonly #latest = new Map<string, Map<string, LoggedDrawing>>()
  readonly #controls = new Map<string, Set<string>>()

  constructor(private readonly elapsed: () => number) {}

  listen(screen: Screen): void {
    screen.listen(event => {
      if (event.kind === 'drawn') this.#record(event.drawing)
      else if (event.kind === 'status' || event.kind === 'toast' || event.kind === 'log') {
        if (event.text) this.#keep(event.plugin, event.kind, event.text)
      }
    })
  }

  #record(drawing: Drawing): void {
    const { tree, site } = drawing
    if (!tree || tree.type === 'engine') return
    if (site.component === 'Pane') this.#keep(site.plugin ?? '', `pane ${site.requestId}`, tree)
    else for (const part of partsOf(tree)) this.#keep(part.part?.plugin ?? '', 'band', part)
    for (const { plugin, key, element } of drawing.controls()) {
      const keys = entry(this.#controls, plugin, () => new Set())
      if (element.type === 'Button' && keys.size < MAX_KEPT) keys.add(key)
    }
  }

  #keep(mod: string, place: string, content: Element | string): void {
    const latest = entry(this.#latest, mod, () => new Map())
    if (latest.has(place) || latest.size < MAX_KEPT) latest.set(place, { content, at: this.elapsed() })
  }

  controlsOf(mod: string): string[] {
    return [...(this.#controls.get(mod) ?? [])]
  }

  async drawnBy(mod: string, secrets: Secrets): Promise<Drawn[]> {
    const drawn: Drawn[] = []
    for (const [place, { content: drawing, at }] of this.#latest.get(mod) ?? []) {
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

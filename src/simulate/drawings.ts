import type { Element } from '../api/elements.ts'
import type { Fields } from '../api/methods.ts'
import { entry } from '../base/maps.ts'
import type { Secrets } from '../kernel/secrets.ts'
import type { Trace } from '../kernel/trace.ts'
import type { Control, Drawing, Screen } from '../ui/screen.ts'
import { partsOf } from '../ui/tree.ts'
import { COLUMNS } from '../virtual/session.ts'
import type { Drawn, DrawnControl, ModReport } from './report.ts'

/** A mod may make up a new key or pane for every tick. */
const MAX_KEPT = 100
/** Components that are on show for a moment only. */
const PASSING = ['Spinner', 'AskUserQuestion']

interface LoggedDrawing {
  readonly mod: string
  readonly place: string
  readonly content: Element | string
  readonly at: number
  isShown: boolean
}

/** The last thing that each mod drew in each place of one session. */
class ScreenLog {
  readonly latest = new Map<string, Map<string, LoggedDrawing>>()

  constructor(
    private readonly screen: Screen,
    private readonly elapsed: () => number,
  ) {}

  keep(mod: string, place: string, content: Element | string): void {
    const latest = entry(this.latest, mod, () => new Map())
    if (latest.has(place) || latest.size < MAX_KEPT)
      latest.set(place, { mod, place, content, at: this.elapsed(), isShown: true })
  }

  record({ tree, site }: Drawing): void {
    const { component } = site
    const place = component === 'Pane' ? `pane ${site.requestId}` : component === 'AbovePrompt' ? 'band' : component
    this.takeDown(place)
    if (!tree || tree.type === 'engine') return
    if (component === 'Pane') this.keep(site.plugin ?? '', place, tree)
    else for (const part of partsOf(tree)) this.keep(part.part?.plugin ?? '', place, part)
  }

  takeDown(place: string): void {
    for (const latest of this.latest.values()) {
      const drawing = latest.get(place)
      if (drawing) drawing.isShown = false
    }
  }

  /** Takes down what has left the screen without a drawing in its place. */
  finish(): void {
    const { statuses, toasts, panes } = this.screen
    for (const drawing of [...this.latest.values()].flatMap(latest => [...latest.values()])) {
      const { mod, place, content } = drawing
      if (place === 'status') drawing.isShown = statuses.has(mod)
      else if (place === 'toast') drawing.isShown = toasts.list.some(one => one.plugin === mod && one.text === content)
      else if (PASSING.includes(place)) drawing.isShown = false
      else if (place.startsWith('pane ')) drawing.isShown &&= panes.list.some(({ id }) => place === `pane ${id}`)
    }
  }
}

/** What each mod drew, over all sessions. */
export class DrawingLog {
  readonly #screens: ScreenLog[] = []
  readonly #controls = new Map<string, Map<string, DrawnControl>>()

  constructor(private readonly elapsed: () => number) {}

  listen(screen: Screen, trace: Trace): void {
    const log = new ScreenLog(screen, this.elapsed)
    this.#screens.push(log)
    trace.listen(() => log.takeDown('log'), ['clear'])
    screen.listen(event => {
      if (event.kind === 'drawn') {
        log.record(event.drawing)
        for (const control of event.drawing.controls()) this.#keepControl(control)
      } else if (event.kind === 'status' || event.kind === 'toast' || event.kind === 'log') {
        if (event.text) log.keep(event.plugin, event.kind, event.text)
      }
    })
  }

  #keepControl({ plugin, key, element: { type, props = {} } }: Control): void {
    const controls = entry(this.#controls, plugin, () => new Map())
    const name = `${type} ${key}`
    if (type === 'Markdown' || controls.has(name) || controls.size >= MAX_KEPT) return
    controls.set(name, {
      type,
      key,
      at: this.elapsed(),
      ...(type === 'Input' && { hint: String(props.placeholder ?? props.label ?? '') }),
      ...(type === 'Select' && { values: (props.options as Fields[]).map(({ value }) => String(value)) }),
    })
  }

  /** Time is up, and the sessions have not been taken apart yet. */
  finish(): void {
    for (const log of this.#screens) log.finish()
  }

  controlsOf(mod: string): Pick<ModReport, 'controls' | 'drawnControls'> {
    const drawnControls = [...(this.#controls.get(mod)?.values() ?? [])]
    return { controls: drawnControls.filter(({ type }) => type === 'Button').map(({ key }) => key), drawnControls }
  }

  async drawnBy(mod: string, secrets: Secrets): Promise<Pick<ModReport, 'drawn' | 'gone'>> {
    const logged = this.#screens.flatMap(({ latest }) => [...(latest.get(mod)?.values() ?? [])])
    const byPlace = new Map<string, LoggedDrawing>()
    for (const drawing of logged) {
      const other = byPlace.get(drawing.place)
      const isBetter = !other || (drawing.isShown === other.isShown ? drawing.at >= other.at : drawing.isShown)
      if (isBetter) byPlace.set(drawing.place, drawing)
    }
    const [drawn, gone]: [Drawn[], Drawn[]] = [[], []]
    for (const { place, content: drawing, at, isShown } of byPlace.values()) {
      // Before painting, which may break a secret over two lines.
      const content = secrets.hide(drawing)
      // The painter is slow to load, and a mod that only sets its status line does not need it.
      const text =
        typeof content === 'string'
          ? content
          : (await (await import('../paint/index.ts')).loadPainter())(content, { columns: COLUMNS })
      if (text.trim() !== '') (isShown ? drawn : gone).push({ place, text, at })
    }
    return { drawn, gone }
  }
}

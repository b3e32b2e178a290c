import { isDeepStrictEqual } from 'node:util'
import type { Element } from '../api/elements.ts'
import { InputError } from '../base/errors.ts'
import type { SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { ActResult, Control } from './acts.ts'
import { BAND, type BandLayout, bandSite, type PaneLayout, paneSite, type SessionSite } from './components.ts'
import type { Drawing } from './drawing.ts'
import type { Pane } from './panes.ts'
import type { Screen } from './screen.ts'

/** How much room a front end gives to each site. */
export interface Layout {
  pane(pane: Pane): PaneLayout
  readonly band: BandLayout
}

type ShownControl = Control & { readonly drawing: Drawing }

/** For a front end with no window to share out: every site has all of it. */
export function plainLayout(columns: number, rows = 40): Layout {
  const room = { bodyColumns: columns, viewport: { columns, rows, isFullscreen: true } }
  return {
    pane: ({ placement }) => ({ ...room, bodyRows: rows, placement: placement === 'full' ? 'full' : 'dock' }),
    band: { ...room, maxRows: rows },
  }
}

export const addressOf = (component: string, requestId: string): string => `${component} ${requestId}`

const isPaneOrBand = ({ site }: Drawing): boolean => site.component === 'Pane' || site.component === 'AbovePrompt'

/** What a front end has on show. It keeps each site's props current, and takes down a pane that closes. */
export class Display {
  readonly #shown = new Map<string, Drawing>()
  readonly #stopListening: () => void

  /** With a layout and a surface, it shows the band and each pane as it opens. Otherwise it shows what it is told to. */
  constructor(
    private readonly screen: Screen,
    layout?: Layout,
  ) {
    const followed = screen.surface ? layout : undefined
    this.#stopListening = screen.listen(({ kind }) => kind === 'panes' && this.#updatePanes(followed))
    if (followed) this.showAll(followed)
  }

  get band(): Drawing | undefined {
    return this.#shown.get(addressOf('AbovePrompt', BAND))
  }

  pane(id: string): Drawing | undefined {
    return this.#shown.get(addressOf('Pane', id))
  }

  isHooked(site: SessionSite): boolean {
    return this.screen.drawings.isHooked({ surface: this.screen.surface ?? 'terminal', ...site })
  }

  /** Whether a hook takes the component, with some props or other. */
  hears(component: string): boolean {
    return this.screen.drawings.hears(this.screen.surface ?? 'terminal', component)
  }

  /** Mounts a site. One that is on show already is drawn again only if it differs. */
  show(wanted: SessionSite): Drawing {
    const site = { surface: this.screen.surface ?? 'terminal', ...wanted }
    const address = addressOf(site.component, site.requestId)
    const drawing = this.#shown.get(address) ?? this.screen.drawings.mount(site)
    if (!isDeepStrictEqual(drawing.site, site)) drawing.update(site)
    this.#shown.set(address, drawing)
    return drawing
  }

  showAll(layout: Layout): void {
    this.show(bandSite(layout.band))
    this.#updatePanes(layout)
  }

  hide(drawing: Drawing): void {
    const { component, requestId } = drawing.site
    if (this.#shown.delete(addressOf(component, requestId))) drawing.unmount()
  }

  dispose(): void {
    this.#stopListening()
    for (const drawing of this.#shown.values()) this.hide(drawing)
  }

  /** Done when every tree reflects all that has happened so far. */
  async settled(): Promise<void> {
    const seen = new Set<Drawing>()
    // A draw may put the components inside it on show.
    for (let next = this.#drawings(); next.length > 0; next = this.#drawings().filter(each => !seen.has(each))) {
      for (const drawing of next) seen.add(drawing)
      await Promise.all(next.map(drawing => drawing.settled()))
      for (const drawing of next.filter(each => each.clientsStarted)) {
        await drawing.clientsStarted
        // A Client that failed has had its site drawn again.
        await drawing.settled()
      }
    }
  }

  /** What the mods drew in one pane, in the band, or in all of those. It rejects if a tree was refused. */
  async trees(place?: string): Promise<Element[]> {
    const drawings = place === undefined ? this.#drawings().filter(isPaneOrBand) : [this.#drawingAt(place)]
    await this.settled()
    const refusal = drawings.find(drawing => drawing.refusal !== undefined)?.refusal
    if (refusal !== undefined) throw new InputError(`the tree cannot be drawn: ${refusal}`)
    return drawings.flatMap(({ modsTree }) => modsTree ?? [])
  }

  /** The control of that type with this key or, failing that, this label, in the trees as they stand. */
  control(type: Element['type'], name: string, plugin?: string): ShownControl | undefined {
    const controls = this.#controls(type).filter(control => control.plugin === (plugin ?? control.plugin))
    return controls.find(({ key }) => key === name) ?? controls.find(({ element }) => element.props?.label === name)
  }

  /** As `control`, once the trees have settled. It rejects if there is none. */
  async find(type: Element['type'], name: string): Promise<ShownControl> {
    await this.trees()
    const found = this.control(type, name)
    if (found) return found
    const keys = this.#controls(type).map(({ key }) => key)
    throw new InputError(`no ${type} "${name}" is drawn (drawn: ${keys.join(', ') || 'none'})`)
  }

  /** Gives nothing where no Button has that key or label. */
  press(name: string): SyncPromise<ActResult | undefined> | undefined {
    const button = this.control('Button', name)
    return button?.drawing.press(button)
  }

  /** The band comes last. */
  #drawings(): Drawing[] {
    const { band } = this
    return [...this.#shown.values()].sort((one, other) => Number(one === band) - Number(other === band))
  }

  #drawingAt(place: string): Drawing {
    const drawing = this.pane(place) ?? (place === BAND ? this.band : undefined)
    if (drawing) return drawing
    const open = this.screen.panes.placed.map(({ id }) => id)
    throw new InputError(`no pane "${place}" is open (open: ${open.join(', ') || 'none'})`)
  }

  #controls(type: Element['type']): ShownControl[] {
    return this.#drawings()
      .flatMap(drawing => drawing.controls().map(control => ({ ...control, drawing })))
      .filter(({ element }) => element.type === type)
  }

  #updatePanes(layout: Layout | undefined): void {
    const panes = this.screen.panes.list
    for (const drawing of this.#shown.values()) {
      const { component, requestId } = drawing.site
      if (component === 'Pane' && !panes.some(({ id }) => id === requestId)) this.hide(drawing)
    }
    if (layout) for (const pane of panes) this.show(paneSite(pane, layout.pane(pane)))
  }
}

import type { Element } from '../api/elements.ts'
import { InputError } from '../base/errors.ts'
import type { Drawing, Screen } from '../ui/screen.ts'

const ROWS = 40
const BAND = 'band'

/** What a terminal would show: the band, and every pane that is open. */
export class View {
  /** By the pane's id. */
  readonly #panes = new Map<string, Drawing>()
  readonly #band: Drawing | undefined

  constructor(screen: Screen, bodyColumns: number) {
    this.#band = screen.surface ? screen.mountBand({ bodyColumns, maxRows: ROWS }) : undefined
    screen.listen(({ kind }) => {
      if (kind !== 'panes') return
      const open = screen.panes.filter(pane => pane.isPlaced)
      for (const [id, drawing] of this.#panes) {
        if (!open.some(pane => pane.id === id) && this.#panes.delete(id)) drawing.unmount()
      }
      for (const pane of open.filter(({ id }) => !this.#panes.has(id))) {
        this.#panes.set(pane.id, screen.mountPane(pane, { bodyColumns, bodyRows: ROWS }))
      }
    })
  }

  press(name: string) {
    const buttons = this.#drawings()
      .flatMap(drawing => drawing.controls().map(control => ({ ...control, drawing })))
      .filter(({ element }) => element.type === 'Button')
    const button =
      buttons.find(({ key }) => key === name) ?? buttons.find(({ element }) => element.props?.label === name)
    return button?.drawing.press({ plugin: button.plugin, key: button.key })
  }

  /** One place, or all of them. */
  #drawings(place?: string): Drawing[] {
    if (place === undefined) return [...this.#panes.values(), ...(this.#band ? [this.#band] : [])]
    const drawing = this.#panes.get(place) ?? (place === BAND ? this.#band : undefined)
    if (drawing) return [drawing]
    throw new InputError(`no pane "${place}" is open (open: ${[...this.#panes.keys()].join(', ') || 'none'})`)
  }

  async trees(place?: string): Promise<Element[]> {
    const drawings = this.#drawings(place)
    for (const drawing of drawings) await drawing.settled()
    const refusal = drawings.find(drawing => drawing.refusal !== undefined)?.refusal
    if (refusal !== undefined) throw new InputError(`the tree cannot be drawn: ${refusal}`)
    return drawings.flatMap(({ tree }) => (tree && tree.type !== 'engine' ? [tree] : []))
  }

  /** The control of that type with this key or, failing that, this label. */
  async find(type: Element['type'], name: string): Promise<{ drawing: Drawing; plugin: string; key: string }> {
    await this.trees()
    const controls = this.#drawings()
      .flatMap(drawing => drawing.controls().map(control => ({ ...control, drawing })))
      .filter(({ element }) => element.type === type)
    const found =
      controls.find(({ key }) => key === name) ?? controls.find(({ element }) => element.props?.label === name)
    if (found) return found
    throw new InputError(
      `no ${type} "${name}" is drawn (drawn: ${controls.map(({ key }) => key).join(', ') || 'none'})`,
    )
  }
}

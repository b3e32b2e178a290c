import type { UiKeyInput } from 'claude-code'
import type { Session } from '../session/session.ts'
import { after, type Wait } from '../ui/gestures.ts'
import { ClientPointer } from './client-pointer.ts'
import { FRAME } from './frame.ts'
import type { Input, Key, Mouse } from './input.ts'
import { actionOf, keyEventOf, keyFor } from './key-actions.ts'
import { type Point, Selection } from './selection.ts'
import type { SiteView } from './site-view.ts'
import type { Region, View } from './view.ts'

export interface ControllerHost {
  /** The frame on show. */
  lines(): readonly string[]
  copy(text: string): void
  refresh(): void
  repaint(): void
  exit(): void
}

const WHEEL_ROWS = 3
const UNHEARD_KEYS = ['paste', 'ctrl+d', 'ctrl+z']
const LEAVING = 'Press ctrl+c again to leave'
const CHORD = 'ctrl+x: tab moves the keys · x closes the pane · ctrl+a folds the band'

/** Sends each key and each move of the mouse to the part of the view that it is for. */
export class Controller {
  selection: Selection | undefined
  #isSelecting = false
  readonly #pointer = new ClientPointer()
  /** The first is being handled. */
  readonly #queue: Input[] = []

  constructor(
    private readonly session: Session,
    private readonly view: View,
    private readonly host: ControllerHost,
  ) {}

  hear(input: Input): void {
    if (this.#queue.push(input) === 1) this.#takeQueued()
  }

  /** Input keeps its order while hooks have their say on a piece of it. */
  #takeQueued(): void {
    for (let [input] = this.#queue; input; [input] = this.#queue) {
      const wait = input.kind === 'key' ? this.#onKey(input) : this.#onMouse(input)
      if (wait) {
        // Not from inside the scheduler's loop, which is where hooks answer.
        after(wait, () => setImmediate(() => this.#resume()))
        return
      }
      this.#queue.shift()
    }
  }

  #resume(): void {
    this.#queue.shift()
    this.#takeQueued()
    this.host.repaint()
  }

  #onKey(key: Key): Wait {
    const { view } = this
    const { dialogs, remark } = view
    view.remark = undefined
    this.selection = undefined
    if (key.name === 'ctrl+l') this.host.refresh()
    else if (dialogs.current) dialogs.current.onKey(key)
    else if (remark === CHORD) this.#onChord(key)
    else if (key.name === 'ctrl+x') view.remark = CHORD
    else if (key.name === 'ctrl+c') this.#cancel(remark === LEAVING)
    else return this.#offerKey(key)
    return undefined
  }

  /** Hooks of `ui.key` may take it, or put another action in its place. */
  #offerKey(key: Key): Wait {
    const { panels, prompt } = this.view
    const site = panels.focused
    if (UNHEARD_KEYS.includes(key.name) || panels.isFull || (!site && prompt.hasMenu)) return this.#handleKey(key)
    const place = site ? 'site' : 'prompt'
    const { component = 'Prompt', requestId = 'site:prompt' } = site?.drawing.site ?? {}
    const [plugin, action] = [site?.plugin, actionOf(place, key)]
    const e = { ...keyEventOf(key), component, requestId, ...(plugin && { plugin }), ...(action && { action }) }
    return this.session.screen.gestures.key(e as UiKeyInput, chosen =>
      this.#handleKey(chosen === action ? key : (keyFor(place, chosen) ?? key)),
    )
  }

  #handleKey(key: Key): Wait {
    const { panels, dialogs, prompt } = this.view
    if (key.name === 'escape') return void this.#escape()
    const wait = panels.focused ? panels.focused.onKey(key) : this.#onPromptKey(key)
    const isInBox = !prompt.isEmpty || wait !== undefined
    dialogs.noteTyping(key.name !== 'enter' && (panels.focused ? panels.focused.isTyping : isInBox))
    return wait
  }

  #onChord({ name }: Key): void {
    const { panels } = this.view
    if (name === 'tab') panels.focusNext()
    else if (name === 'x' && panels.shown) this.session.screen.closePane(panels.shown.id)
    else if (name === 'ctrl+a') panels.foldBand()
  }

  #onPromptKey(key: Key): Wait {
    const { prompt, panels, transcript, inspector } = this.view
    if (key.name === 'pageup' || key.name === 'pagedown') {
      const step = key.name === 'pageup' ? -1 : 1
      if (inspector.isOpen) inspector.scroller.by(step * inspector.scroller.height)
      else transcript.scroll(step * transcript.pageRows)
    } else if (key.name === 'shift+up' || key.name === 'shift+down') transcript.scroll(key.name === 'shift+up' ? -1 : 1)
    else if (key.name === 'ctrl+home') transcript.toStart()
    else if (key.name === 'ctrl+end') transcript.follow()
    else if (!prompt.isEmpty) return prompt.onKey(key)
    else if (key.name === 'ctrl+d') this.host.exit()
    else if (key.name === 'tab' && !prompt.hasSuggestion) panels.focusNext()
    else if (!(/^\d$/.test(key.name) && !panels.isBandFolded && panels.band?.pressHotkey(key.name))) {
      return prompt.onKey(key)
    }
    return undefined
  }

  #escape(): void {
    const { panels, inspector } = this.view
    if (panels.focused) panels.escape()
    else if (this.session.agent.canInterrupt) this.session.agent.interrupt()
    else inspector.isOpen = false
  }

  #cancel(isRepeated: boolean): void {
    const { view, session } = this
    if (isRepeated) this.host.exit()
    else if (!session.agent.isWorking && !view.prompt.isEmpty) view.prompt.clear()
    else {
      session.agent.interrupt()
      view.remark = LEAVING
    }
  }

  /** The site in a region, and the pointer's cell in its body. */
  #siteAt(region: Region | undefined, { column, row }: Point): [SiteView, Point] | [] {
    if (region?.name !== 'pane' && region?.name !== 'band') return []
    const site = this.view.panels[region.name]
    const [across, down] = region.name === 'pane' ? [FRAME.columns / 2, FRAME.rows / 2] : [1, 0]
    return site ? [site, { column: column - region.left - across, row: row - region.top - down }] : []
  }

  #onMouse(mouse: Mouse): Wait {
    const { view, selection } = this
    const region = view.regionAt(mouse)
    const [site, point] = this.#siteAt(region, mouse)
    view.hover.leave()
    if (region?.name === 'transcript') view.transcript.point({ ...mouse, row: mouse.row - region.top })
    const under = point && site?.point(point)
    // A drag that is selecting text passes over a Client.
    if (!(selection && this.#isSelecting) && this.#pointer.hear(mouse, under)) {
      if (mouse.action === 'down' && !mouse.button && point && site?.click(point.column, point.row))
        view.panels.give(site)
    } else if (mouse.action === 'wheel-up' || mouse.action === 'wheel-down') {
      const rows = mouse.action === 'wheel-up' ? -WHEEL_ROWS : WHEEL_ROWS
      this.selection = undefined
      if (site) return site.scrollBy(rows, point)
      if (region?.name === 'inspector') view.inspector.scroller.by(rows)
      else view.transcript.scroll(rows)
    } else if (mouse.action !== 'move' && !mouse.button) this.#onLeftButton(mouse, region)
    return undefined
  }

  #onLeftButton(mouse: Mouse, region: Region | undefined): void {
    const { selection } = this
    this.#isSelecting = mouse.action !== 'up'
    if (mouse.action === 'down') {
      const { left = 0, width = 0, name } = region ?? {}
      const border = name === 'pane' || name === 'inspector' ? FRAME.columns / 2 : 0
      this.selection = new Selection(mouse, left + border, left + width - border)
      this.session.screen.selection = undefined
    } else if (selection) {
      selection.to = mouse
      if (mouse.action === 'drag') return
      if (!selection.isClick) this.#select(selection.textIn(this.host.lines()))
      else if (region) this.#click(region, { row: mouse.row - region.top, column: mouse.column - region.left })
    }
  }

  #select(text: string): void {
    if (text.trim() === '') return
    this.session.screen.selection = { text }
    this.host.copy(text)
    this.view.remark = 'Copied'
  }

  #click({ name, toast, width, height }: Region, { row, column }: Point): void {
    const { panels } = this.view
    const { pane, band } = panels
    if (toast) this.session.screen.toasts.remove(other => other === toast)
    else if (name === 'pane' && row === 0) panels.showNext()
    else if (name === 'pane') {
      if (row === height - 1 || pane?.click(column - FRAME.columns / 2, row - 1)) panels.give(pane)
    } else if (name !== 'band') {
      if (name === 'transcript') this.view.transcript.click({ row, column })
      panels.give(undefined)
    } else if (panels.isBandFolded || (row === 0 && column >= width - 4)) panels.foldBand()
    else if (band?.click(column - 1, row)) panels.give(band)
  }
}

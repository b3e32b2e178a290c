import type { Session } from '../session/session.ts'
import { FRAME } from './frame.ts'
import type { Input, Key, Mouse } from './input.ts'
import { type Point, Selection } from './selection.ts'
import type { Region, View } from './view.ts'

export interface ControllerHost {
  /** The frame on show. */
  lines(): readonly string[]
  copy(text: string): void
  refresh(): void
  exit(): void
}

const WHEEL_ROWS = 3
const LEAVING = 'Press ctrl+c again to leave'
const CHORD = 'ctrl+x: tab moves the keys · x closes the pane · ctrl+a folds the band'

/** Sends each key and each move of the mouse to the part of the view that it is for. */
export class Controller {
  selection: Selection | undefined

  constructor(
    private readonly session: Session,
    private readonly view: View,
    private readonly host: ControllerHost,
  ) {}

  hear(input: Input): void {
    if (input.kind === 'key') this.#onKey(input)
    else this.#onMouse(input)
  }

  #onKey(key: Key): void {
    const { view } = this
    const { panels, dialogs, remark } = view
    view.remark = undefined
    this.selection = undefined
    if (key.name === 'ctrl+l') this.host.refresh()
    else if (dialogs.current) dialogs.current.onKey(key)
    else if (remark === CHORD) this.#onChord(key)
    else if (key.name === 'ctrl+x') view.remark = CHORD
    else if (key.name === 'ctrl+c') this.#cancel(remark === LEAVING)
    else if (key.name === 'escape') this.#escape()
    else {
      if (panels.focused) panels.focused.onKey(key)
      else this.#onPromptKey(key)
      dialogs.noteTyping(key.name !== 'enter' && (panels.focused ? panels.focused.isTyping : !view.prompt.isEmpty))
    }
  }

  #onChord({ name }: Key): void {
    const { panels } = this.view
    if (name === 'tab') panels.focusNext()
    else if (name === 'x' && panels.shown) this.session.screen.closePane(panels.shown.id)
    else if (name === 'ctrl+a') panels.foldBand()
  }

  #onPromptKey(key: Key): void {
    const { prompt, panels, transcript, inspector } = this.view
    if (key.name === 'pageup' || key.name === 'pagedown') {
      const step = key.name === 'pageup' ? -1 : 1
      if (inspector.isOpen) inspector.scroller.by(step * inspector.scroller.height)
      else transcript.scroll(step * transcript.pageRows)
    } else if (!prompt.isEmpty) prompt.onKey(key)
    else if (key.name === 'ctrl+d') this.host.exit()
    else if (key.name === 'tab') panels.focusNext()
    else if (!(/^\d$/.test(key.name) && !panels.isBandFolded && panels.band?.pressHotkey(key.name))) prompt.onKey(key)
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

  #onMouse(mouse: Mouse): void {
    const { view, selection } = this
    const region = view.regionAt(mouse)
    if (mouse.action === 'wheel-up' || mouse.action === 'wheel-down') {
      this.selection = undefined
      this.#scroll(region, mouse.action === 'wheel-up' ? -WHEEL_ROWS : WHEEL_ROWS)
    } else if (mouse.action === 'down') {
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

  #scroll(region: Region | undefined, rows: number): void {
    const { panels, inspector, transcript } = this.view
    if (region?.name === 'pane' || region?.name === 'band') panels[region.name]?.scroller.by(rows)
    else if (region?.name === 'inspector') inspector.scroller.by(rows)
    else transcript.scroll(rows)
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

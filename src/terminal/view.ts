import type { CommandInfo, RenderViewport } from 'claude-code'
import { Chat } from '../chat/chat.ts'
import { SPINNER_MS, spinnerMark, wholeSeconds } from '../chat/looks.ts'
import type { Hover } from '../paint/hover.ts'
import { clean, oneLine, pad, truncate, widthOf, wrap } from '../paint/lines.ts'
import type { Theme } from '../paint/theme.ts'
import type { FailureLog } from '../session/failures.ts'
import type { Session } from '../session/session.ts'
import { Display } from '../ui/display.ts'
import type { Toast } from '../ui/screen.ts'
import { Dialogs } from './dialogs.ts'
import { paintBeside, paintFooter, paintMenuLabels, widest, withRight, withUnderlay } from './footer.ts'
import { FRAME, fill, frame, overlay } from './frame.ts'
import { Inspector } from './inspector.ts'
import { dockWidth, Panels } from './panels.ts'
import { Prompt } from './prompt.ts'
import { RowPainter } from './row-painter.ts'
import { Rows } from './rows.ts'
import type { Point } from './selection.ts'
import { TranscriptView } from './transcript.ts'

/** A part of the window, as the mouse meets it. */
export interface Region {
  readonly name: 'transcript' | 'inspector' | 'pane' | 'band' | 'toast' | 'prompt'
  readonly top: number
  readonly left: number
  readonly width: number
  readonly height: number
  readonly toast?: Toast
}

export interface ViewHost {
  readonly viewport: RenderViewport
  readonly notices: readonly string[]
  submit(line: string): void
  repaint(): void
}

/** With less room than this beside the inspector, an inline pane gives way to it. */
const LEAST_PANE_ROWS = 6
const TOAST = { columns: 48, rows: 4, count: 3 }
/** The transcript keeps this share of the window, whatever else asks for it. */
const TRANSCRIPT_SHARE = 0.2

export const statusLine = (plugin: string, text: string, theme: Theme): string =>
  `${theme.tint('claude', oneLine(plugin))} ${oneLine(text)}`

export function paintToast({ plugin, text }: Toast, most: number, theme: Theme): string[] {
  const lines = wrap(clean(text), Math.min(TOAST.columns, most) - FRAME.columns).slice(0, TOAST.rows)
  const width = Math.min(most, Math.max(widthOf(plugin) + 2, ...lines.map(line => widthOf(line))) + FRAME.columns)
  return frame(lines, { width, theme, title: oneLine(plugin), color: 'claude' })
}

/** All the parts of the window, and how they share it. */
export class View {
  readonly chat: Chat
  readonly transcript: TranscriptView
  readonly rows: Rows
  readonly panels: Panels
  readonly prompt: Prompt
  readonly dialogs: Dialogs
  readonly inspector: Inspector
  readonly hover: Hover
  /** Takes the place of the hints until the next key. */
  remark: string | undefined
  /** What is under way outside a turn: the start, or a command. */
  readonly chores = new Set<{ readonly label: string; readonly since: number }>()
  readonly #painter: RowPainter
  #regions: Region[] = []
  #mainWidth = 0

  constructor(
    private readonly session: Session,
    failures: FailureLog,
    readonly theme: Theme,
    host: ViewHost,
  ) {
    this.rows = new Rows(theme, session.cwd)
    const options = { viewport: host.viewport, followedRows: 0, notices: host.notices }
    this.chat = new Chat(session, new Display(session.screen), options)
    this.#painter = new RowPainter(theme)
    this.hover = this.#painter.hover
    this.transcript = new TranscriptView(this.chat.transcript, this.#painter)
    this.panels = new Panels(session.screen, {
      theme,
      hover: this.hover,
      gestures: session.screen.gestures,
      repaint: host.repaint,
    })
    this.prompt = new Prompt(session.screen, session.commands, theme, host)
    this.dialogs = new Dialogs(theme, host.repaint)
    this.inspector = new Inspector(session, failures, theme)
  }

  /** Whether a frame goes stale by time alone. */
  get isMoving(): boolean {
    return this.inspector.isOpen || this.chat.promptArea.isWorking || this.chores.size > 0
  }

  regionAt({ row, column }: Point): Region | undefined {
    return this.#regions.findLast(
      ({ top, left, width, height }) => row >= top && row < top + height && column >= left && column < left + width,
    )
  }

  paint(columns: number, rows: number): string[] {
    const { panels } = this
    const viewport = { columns, rows, isFullscreen: true }
    const pane = panels.shown
    this.#regions = []
    this.#mainWidth = 0
    this.chat.resize(viewport)
    if (pane && panels.isFull && !this.dialogs.current) {
      if (!pane.isFocused) this.session.screen.panes.focus(pane.id)
      this.#regions.push({ name: 'pane', top: 0, left: 0, width: columns, height: rows - 1 })
      this.chat.transcript.setInView([])
      const body = fill(panels.paintPane('full', columns, rows - 1, viewport), rows - 1)
      return [...body, this.#dimLine(this.remark ?? this.#hint(), columns)]
    }
    const docked = pane && dockWidth(pane, columns)
    if (!docked) return this.#paintMain(columns, viewport, true)
    const left = columns - docked
    const main = this.#paintMain(left - 1, viewport, false)
    const dock = panels.paintPane('dock', docked, rows, viewport)
    this.#regions.push({ name: 'pane', top: 0, left, width: docked, height: rows })
    return main.map((line, row) => `${pad(line, left - 1)} ${dock[row] ?? ''}`)
  }

  /** The frame with the mods' layers behind it. They are no part of what a selection copies. */
  withUnderlay(lines: readonly string[]): readonly string[] {
    if (this.dialogs.current || this.#mainWidth === 0) return lines
    const under = this.#painter.paint(this.chat.promptArea.rows.underlay, this.chat.viewport.columns)
    return under.length > 0 ? withUnderlay(lines, under, this.#mainWidth) : lines
  }

  /** Room is given from the bottom up, and the transcript has what is left. */
  #paintMain(width: number, viewport: RenderViewport, hasInlinePane: boolean): string[] {
    const { panels, inspector } = this
    const { rows } = viewport
    const kept = Math.floor(rows * TRANSCRIPT_SHARE)
    const dialog = this.dialogs.current
    const { promptArea } = this.chat
    const { isWorking } = promptArea
    this.#mainWidth = width
    promptArea.update({ columns: width, hint: this.#hint() })
    const asking = dialog?.paint(width, rows - kept)
    const below = asking
      ? [...this.#aboveDialog(width, rows - kept - asking.length), ...asking]
      : this.#paintPrompt(width, rows)
    const band = panels.paintBand(width, Math.max(1, (rows >> 1) - (dialog ? rows : below.length)), isWorking, viewport)
    const progress = dialog ? [] : this.#progress(width).slice(0, rows >> 2)
    let room = rows - below.length - band.length - progress.length - kept

    const inspected = inspector.isOpen && room > FRAME.rows ? inspector.paint(width, room) : []
    room -= inspected.length
    const asked = (panels.shown?.rows ?? Math.floor(rows / 3)) + FRAME.rows
    const hasRoom = inspected.length === 0 || room >= Math.min(asked, LEAST_PANE_ROWS)
    const pane = hasInlinePane && hasRoom ? panels.paintPane('inline', width, Math.min(asked, room), viewport) : []
    const height = room - pane.length + kept
    const transcript = [...fill(this.transcript.paint(width, height), height), ...progress]

    const lines: string[] = []
    const parts = { transcript, inspector: inspected, pane, band, prompt: below }
    for (const [name, part] of Object.entries(parts) as [Region['name'], string[]][]) {
      this.#regions.push({ name, top: lines.length, left: 0, width, height: part.length })
      lines.push(...part)
    }
    const toasts = this.#paintToasts(width, Math.max(FRAME.rows + 1, lines.length - below.length - band.length))
    return fill(overlay(lines, toasts, width).slice(-rows), rows)
  }

  /** What mods say of a question. It has only the room that the dialog leaves. */
  #aboveDialog(width: number, room: number): readonly string[] {
    const { promptArea } = this.chat
    if (promptArea.dialogId !== this.dialogs.currentId) return []
    return this.#painter.paint(promptArea.rows.dialog, width).slice(0, Math.max(0, room))
  }

  #paintPrompt(width: number, rows: number): string[] {
    const { prompt, panels, theme } = this
    const { statuses, toasts } = this.session.screen
    const { promptArea } = this.chat
    const beside = paintBeside(promptArea, this.#painter)
    const boxWidth = beside.length > 0 ? width - widest(beside) - 1 : width
    const [example] = this.#painter.paint(promptArea.rows.placeholder, boxWidth - 3)
    const box = withRight(prompt.paint(boxWidth, Math.max(1, rows >> 2), !panels.focused, example), beside, width)
    const labelsOf = (shown: readonly CommandInfo[]) => paintMenuLabels(promptArea, this.#painter, shown, width)
    const completions = panels.focused ? [] : prompt.paintCompletions(width, labelsOf)
    if (completions.length > 0) return [...box, ...completions]
    const onBar = toasts.list.filter(toast => toast.place === 'bar').slice(-1)
    const lines = [
      ...[...statuses].map(entry => statusLine(...entry, theme)),
      ...onBar.map(({ text }) => oneLine(text)),
    ]
    const footer = paintFooter(promptArea, this.#painter, width)
    // No mod may hide what the next key will do.
    if (this.remark) footer.splice(-1, 1, this.#dimLine(this.remark, width))
    return [...box, ...lines.slice(0, rows >> 2).map(line => truncate(`  ${line}`, width)), ...footer]
  }

  #paintToasts(width: number, maxRows: number): string[] {
    const lines: string[] = []
    const floating = this.session.screen.toasts.list.filter(toast => toast.place !== 'bar')
    for (const toast of floating.slice(-TOAST.count).reverse()) {
      const box = paintToast(toast, width, this.theme)
      if (lines.length > 0 && lines.length + box.length > maxRows) break
      const across = widthOf(box[0] ?? '')
      this.#regions.push({
        name: 'toast',
        toast,
        top: lines.length,
        left: width - across,
        width: across,
        height: box.length,
      })
      lines.push(...box)
    }
    return lines
  }

  #progress(width: number): readonly string[] {
    const { theme } = this
    const { spinner } = this.chat.promptArea.rows
    const queued = this.chores.size > 1 ? ` · ${this.chores.size - 1} queued` : ''
    if (spinner) {
      const lines = this.#painter.paint(spinner, width - queued.length)
      return lines.map((line, row) => (row === 0 ? line + theme.dim(queued) : line))
    }
    const [chore] = this.chores
    const elapsed = chore ? Date.now() - chore.since : 0
    // Most commands are done before a spinner could be read.
    if (elapsed < 3 * SPINNER_MS) return []
    const label = oneLine(`${chore?.label} · ${wholeSeconds(elapsed)}${queued}`)
    return [truncate(`${theme.tint('claude', spinnerMark(elapsed))} ${theme.dim(label)}`, width)]
  }

  #dimLine(text: string, width: number): string {
    return truncate(this.theme.dim(`  ${oneLine(text)}`), width)
  }

  #hint(): string {
    const { panels, transcript } = this
    const site = panels.focused
    const hints = site
      ? [
          ...site.hotkeys,
          site.hasControls && 'tab moves',
          site.scroller.hint && '↑↓ scroll',
          'esc prompt',
          site === panels.pane && 'ctrl+x x closes',
        ]
      : [
          transcript.unread > 0 && `↓ ${transcript.unread} more (page down)`,
          panels.shown ? 'tab pane' : panels.band?.hasControls && 'tab band',
          '/ commands',
          '/inspect',
          '/help',
        ]
    return hints.filter(Boolean).join(' · ')
  }
}

// The terminal's screen, as tall as what is on it. Nobody can scroll a preview or change its tab, so every pane is whole.
import type { Element } from '../api/elements.ts'
import type { Chat } from '../chat/chat.ts'
import { clean, hangText, oneLine, pad, wrap } from '../paint/lines.ts'
import type { Theme } from '../paint/theme.ts'
import { paintTree } from '../paint/tree.ts'
import type { Session } from '../session/session.ts'
import { Dialogs } from '../terminal/dialogs.ts'
import { paintBeside, paintFooter, widest, withRight, withUnderlay } from '../terminal/footer.ts'
import { FRAME, fill, frame, overlay, withBackground } from '../terminal/frame.ts'
import type { Inspector } from '../terminal/inspector.ts'
import { askDialog } from '../terminal/questions.ts'
import { RowPainter } from '../terminal/row-painter.ts'
import { paintToast, statusLine } from '../terminal/view.ts'
import type { Drawing, Pane } from '../ui/screen.ts'
import { mainWidth, paneLayout } from './layout.ts'

export interface Scene {
  readonly session: Session
  readonly chat: Chat
  readonly inspector: Inspector
  readonly theme: Theme
  /** What mods last drew for the spinner of a turn that is over. */
  readonly spinner: Element | undefined
  /** The transcript loses its oldest lines to fit this height. */
  readonly rows: number
}

/** The transcript keeps this many lines, however tall the rest is. */
const LEAST_TRANSCRIPT_ROWS = 6

/** The last lines that fit. They begin after a blank line where that costs at most half of them. */
function latest(lines: readonly string[], room: number): readonly string[] {
  if (lines.length <= room) return lines
  const gap = lines.slice(-room - 1).indexOf('')
  return lines.slice(gap >= 0 && gap <= room / 2 ? gap - room : -room)
}

class ScreenPainter {
  readonly #painter: RowPainter
  readonly #width: number

  constructor(private readonly scene: Scene) {
    this.#painter = new RowPainter(scene.theme, this.#hide)
    this.#width = mainWidth(scene.session.screen.panes.list, scene.chat.viewport)
  }

  /** A preview ends up in a README or a log. Secrets go before the layout, which may break one over two lines. */
  readonly #hide = <T>(value: T): T => this.scene.session.kernel.trace.secrets.hide(value)

  paint(): string[] {
    const { session, chat, inspector, theme, spinner, rows } = this.scene
    const { promptArea, viewport } = chat
    const [painter, width] = [this.#painter, this.#width]
    const panesAt = (isDocked: boolean): string[] =>
      session.screen.panes.list
        .filter(pane => (paneLayout(pane, viewport).placement === 'dock') === isDocked)
        .flatMap(pane => this.#pane(pane))
    const toasts = session.screen.toasts.list.flatMap(toast => paintToast(this.#hide(toast), width, theme))
    const below = [
      ...(promptArea.rows.spinner ? painter.paint(promptArea.rows.spinner, width) : this.#tree(spinner, width)),
      ...overlay(fill([], toasts.length), toasts, width),
      ...(inspector.isOpen ? inspector.paint(width, viewport.rows) : []),
      ...panesAt(false),
      ...this.#site(chat.display.band).map(line => ` ${line}`),
      ...this.#prompt(),
    ]
    const room = Math.max(LEAST_TRANSCRIPT_ROWS, rows - below.length)
    const transcript = latest([...painter.paintAll(chat.transcript.rows, width), ''], room)
    const dock = panesAt(true)
    const main = [...fill(transcript, Math.max(transcript.length, dock.length - below.length)), ...below]
    const lines = main.map((line, row) => (dock[row] ? `${pad(line, width)} ${dock[row]}` : line))
    return withUnderlay(lines, painter.paint(promptArea.rows.underlay, viewport.columns), width)
  }

  #tree(tree: Element | undefined, columns: number): readonly string[] {
    return tree ? paintTree(this.#hide(tree), { columns, theme: this.scene.theme }).lines : []
  }

  #site(drawing: Drawing | undefined): readonly string[] {
    return this.#tree(drawing?.tree, Number(drawing?.site.props.bodyColumns))
  }

  #pane(pane: Pane): string[] {
    const { chat, theme } = this.scene
    const width = paneLayout(pane, chat.viewport).bodyColumns + FRAME.columns
    const title = theme.bold(oneLine(this.#hide(pane.title)))
    const body = this.#site(chat.display.pane(pane.id))
    const filled = withBackground(body, width - FRAME.columns, pane.backgroundColor, theme)
    return frame(filled, { width, theme, title })
  }

  #prompt(): string[] {
    const { session, chat, theme } = this.scene
    const { promptArea } = chat
    const { question, draft, statuses, composer } = session.screen
    const [painter, width] = [this.#painter, this.#width]
    if (question) {
      const dialogs = new Dialogs(theme, () => {})
      dialogs.open('question', askDialog(this.#hide(question)))
      return [
        ...painter.paint(promptArea.rows.dialog, width),
        ...(dialogs.current?.paint(width, chat.viewport.rows) ?? []),
      ]
    }
    const beside = paintBeside(promptArea, painter)
    const boxWidth = beside.length > 0 ? width - widest(beside) - 1 : width
    const [placeholder = ''] = painter.paint(promptArea.rows.placeholder, boxWidth - 3)
    const example = composer.suggestion ? theme.dim(oneLine(this.#hide(composer.suggestion))) : placeholder
    const rule = theme.dim('─'.repeat(boxWidth))
    const box = [rule, ...hangText(theme.bold('❯ '), clean(this.#hide(draft.text)) || example, boxWidth), rule]
    return [
      ...withRight(box, beside, width),
      ...[...statuses].flatMap(([mod, text]) => wrap(`  ${statusLine(mod, this.#hide(text), theme)}`, width)),
      ...paintFooter(promptArea, painter, width),
    ]
  }
}

export const paintScreen = (scene: Scene): string[] => new ScreenPainter(scene).paint().map(line => line.trimEnd())

import { setTimeout as sleep } from 'node:timers/promises'
import type { RenderViewport } from 'claude-code'
import { InputError } from '../base/errors.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { clean, hangText, oneLine, wrap } from '../paint/lines.ts'
import type { Theme } from '../paint/theme.ts'
import { paintTree } from '../paint/tree.ts'
import { FailureLog } from '../session/failures.ts'
import type { Session } from '../session/session.ts'
import type { PaneLayout } from '../ui/components.ts'
import { Display } from '../ui/display.ts'
import type { Drawing, Pane, ScreenEvent } from '../ui/screen.ts'
import { FRAME, frame } from './frame.ts'
import { BAND_MARK_COLUMNS, dockWidth } from './panels.ts'
import { Rows } from './rows.ts'
import { paintToast, statusLine } from './view.ts'

export interface PreviewOptions {
  readonly commands: readonly string[]
  readonly columns: number
  readonly theme: Theme
}

/** The height that hooks are told of. Nothing is cut to it. */
const ROWS = 40
const PATIENCE_MS = 2_000
const POLL_MS = 5

/** Gives a way to wait until no mod has a call open, timers aside. */
function watchCalls({ trace, scheduler }: Kernel): () => Promise<void> {
  const open = new Set<number>()
  trace.listen(({ id, method, e }) => !/^clock\.(every|after)$/.test(method) && !e.wait && open.add(id), ['call'])
  trace.listen(({ id }) => open.delete(id), ['answered'])
  return async () => {
    const deadline = performance.now() + PATIENCE_MS
    do {
      await sleep(POLL_MS)
      await Promise.race([scheduler.settled(), sleep(PATIENCE_MS, undefined, { ref: false })])
    } while (open.size > 0 && performance.now() < deadline)
    open.clear()
  }
}

function paneLayout(pane: Pane, viewport: RenderViewport): PaneLayout {
  const isFull = pane.placement === 'full'
  const docked = isFull ? undefined : dockWidth(pane, viewport.columns)
  const placement = isFull ? 'full' : docked ? 'dock' : 'inline'
  const bodyRows = (placement === 'inline' && pane.rows) || ROWS - FRAME.rows
  return { bodyColumns: (docked ?? viewport.columns) - FRAME.columns, bodyRows, placement, viewport }
}

/** Runs a session with nobody at the keys, and keeps what a person would have seen. */
export class Preview {
  readonly lines: string[] = []
  readonly faults: string[] = []
  readonly #rows: Rows
  readonly #quiet: () => Promise<void>
  #onWaitingPane = (): void => {}

  constructor(
    private readonly session: Session,
    private readonly options: PreviewOptions,
  ) {
    const { kernel, screen, commands } = session
    const { columns, theme } = options
    this.#rows = new Rows(theme, session.cwd)
    this.#quiet = watchCalls(kernel)
    // Unwrapped, so that an editor can still follow the file's name.
    new FailureLog(kernel.trace, failure => this.faults.push(...this.#rows.failure(failure)(10_000)))
    kernel.trace.listen(({ method, e }) => method === 'ui.open' && e.wait && this.#onWaitingPane(), ['call'])
    screen.listen(event => this.#hear(event))
    commands.presentation = { isFullscreen: true, columns }
  }

  async run(): Promise<void> {
    await this.session.start()
    await this.#quiet()
    if (this.session.kernel.mods.length === 0) return
    for (const line of this.options.commands) await this.#runCommand(line)
    await this.#paintSites()
  }

  #hear(event: ScreenEvent): void {
    const { question } = this.session.screen
    const { columns } = this.options
    if (event.kind === 'log' && event.to === 'transcript') {
      this.lines.push(...this.#rows.note(`${event.plugin}: ${event.text}`)(columns))
    } else if (event.kind === 'question' && question) {
      const text = `${question.plugin} asks: ${question.question} (${question.options.join(' / ')})`
      this.lines.push(...this.#rows.note(text)(columns))
      setImmediate(question.dismiss)
    }
  }

  async #runCommand(line: string): Promise<void> {
    const { commands } = this.session
    const { columns } = this.options
    const invocation = commands.parse(line)
    if (!invocation) {
      const names = commands.list().flatMap(({ name, mod }) => (mod ? `/${name}` : []))
      throw new InputError(`--run: ${line} is not a command. The mod has ${names.join(', ') || 'none'}`)
    }
    this.lines.push(...this.#rows.prompt(line)(columns))
    // A command that waits for its pane to close has drawn all that it will.
    const outcome = await new Promise<{ shown: string } | undefined>((resolve, reject) => {
      this.#onWaitingPane = () => resolve(undefined)
      commands.run(invocation, { kind: 'composer' }).then(resolve, reject)
    })
    if (outcome?.shown) this.lines.push(...this.#rows.output(outcome.shown)(columns))
    await this.#quiet()
  }

  async #paintSites(): Promise<void> {
    const { screen } = this.session
    const { columns, theme } = this.options
    const { lines } = this
    const viewport = { columns, rows: ROWS, isFullscreen: true }
    const display = new Display(screen)
    display.showAll({
      pane: pane => paneLayout(pane, viewport),
      band: { bodyColumns: columns - BAND_MARK_COLUMNS, maxRows: ROWS / 2, viewport },
    })
    await display.settled()
    for (const pane of screen.panes.list) {
      const width = paneLayout(pane, viewport).bodyColumns + FRAME.columns
      lines.push(...frame(this.#paint(display.pane(pane.id)), { width, theme, title: theme.bold(oneLine(pane.title)) }))
    }
    lines.push(...this.#paint(display.band))
    for (const toast of screen.toasts.list) lines.push(...paintToast(toast, columns, theme))
    if (screen.draft.text) lines.push(...hangText(theme.dim('draft: '), clean(screen.draft.text), columns))
    for (const status of screen.statuses) lines.push(...wrap(statusLine(...status, theme), columns))
  }

  #paint(drawing: Drawing | undefined): readonly string[] {
    if (!drawing?.tree) return []
    const columns = drawing.site.props.bodyColumns as number
    return paintTree(drawing.tree, { columns, theme: this.options.theme }).lines
  }
}

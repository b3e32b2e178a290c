import type { AgentEvent, PermissionAnswer } from '../agent/events.ts'
import { messageOf } from '../base/errors.ts'
import { outputLook, SPINNER_MS } from '../chat/looks.ts'
import type { TraceRecord } from '../kernel/trace.ts'
import { allowImageFiles } from '../paint/image.ts'
import { themeFor } from '../paint/theme.ts'
import { FailureLog } from '../session/failures.ts'
import type { Session } from '../session/session.ts'
import type { ScreenEvent } from '../ui/screen.ts'
import { addTerminalCommands } from './commands.ts'
import { Controller } from './controller.ts'
import { askDialog, permissionDialog } from './questions.ts'
import { Tty } from './tty.ts'
import { View } from './view.ts'

const FRAME_MS = 16
/** The way out, and the means to look around, must not wait behind a mod that is slow. */
const URGENT = ['exit', 'inspect']
const NO_MODEL = 'Prompts need ANTHROPIC_API_KEY or --model-script. Nothing else does.'
const COMPOSER = { kind: 'composer' } as const

function noticesOf({ plugins, world, agent }: Session): string[] {
  const advice =
    plugins.entries.length > 0 ? 'Save a file of a mod and it reloads.' : 'Load a mod with --plugin-dir DIR.'
  const script = world.model?.scriptName
  if (script) return [advice, `Replies are scripted by ${script}.`]
  return [advice, world.model ? `Prompts go to ${agent.main.model}.` : NO_MODEL]
}

/** A session with a person at the keys: it shows what the session says, and submits what they type. */
export class Terminal {
  readonly failures: FailureLog
  readonly #tty: Tty
  readonly #view: View
  readonly #controller: Controller
  #lines: readonly string[] = []
  #nextFrame: { readonly timer: NodeJS.Timeout; readonly at: number } | undefined
  #paintedAt = 0
  #isOpen = true

  constructor(
    private readonly session: Session,
    exit: () => void,
  ) {
    const { trace } = session.kernel
    allowImageFiles()
    this.failures = new FailureLog(trace, failure => this.#view.transcript.addPainted(this.#view.rows.failure(failure)))
    const view = new View(session, this.failures, themeFor(process.stdout), {
      viewport: { columns: process.stdout.columns, rows: process.stdout.rows, isFullscreen: true },
      notices: noticesOf(session),
      submit: line => this.submit(line),
      repaint: () => this.#repaint(),
    })
    this.#view = view
    this.#controller = new Controller(session, view, {
      lines: () => this.#lines,
      copy: text => this.#tty.copy(text),
      refresh: () => this.#tty.refresh(),
      repaint: () => this.#repaint(),
      exit,
    })
    this.#tty = new Tty(
      input => {
        this.#controller.hear(input)
        this.#repaint()
      },
      () => this.#resize(),
    )
    const toggleInspector = () => {
      view.inspector.isOpen = !view.inspector.isOpen
    }
    addTerminalCommands(session, { ask: view.dialogs.ask, toggleInspector, exit })
    trace.listenRedacted(record => this.#onRecord(record), ['load', 'unload', 'failure', 'console', 'notice', 'clear'])
    session.screen.listen(event => this.#onScreen(event))
    session.agent.listen(event => this.#onAgent(event))
    this.#resize()
  }

  start(): Promise<void> {
    return this.#chore('Starting the mods', () => this.session.start())
  }

  submit(line: string): void {
    this.#view.transcript.follow()
    void this.#chore(line, () => this.#run(line))
  }

  async #run(line: string): Promise<void> {
    const { session } = this
    const { transcript, turns } = this.#view.chat
    const named = session.commands.parse(line)
    const urgent = named && !named.command.mod && URGENT.includes(named.command.name) ? named : undefined
    if (!urgent) await session.ready()
    const invocation = urgent ?? (await session.commands.resolve(line))
    const isCommand = invocation !== undefined
    const name = /^\/[\w:-]+(?=\s|$)/.exec(line)?.[0]
    if (name && !isCommand) {
      // As a prompt, a slip of the finger would cost a model request.
      transcript.attach(() => outputLook(`There is no ${name}. /help lists the commands.`, true), turns.echo(line))
      return
    }

    if (isCommand && !invocation.command.markdown && !session.agent.isWorking) turns.echo(line, invocation.command.name)
    if (!urgent) await session.submit(line)
    else {
      const outcome = await session.commands.run(urgent, COMPOSER)
      turns.hear({ kind: 'command', name: urgent.command.name, args: urgent.args, outcome })
    }
  }

  close(): void {
    this.#isOpen = false
    clearTimeout(this.#nextFrame?.timer)
    this.#tty.close()
  }

  async #chore(label: string, work: () => Promise<void>): Promise<void> {
    const { chores, chat } = this.#view
    const chore = { label, since: Date.now() }
    chores.add(chore)
    try {
      await work()
    } catch (error) {
      chat.transcript.attach(() => outputLook(messageOf(error), true))
    } finally {
      chores.delete(chore)
      this.#repaint()
    }
  }

  #onRecord(record: TraceRecord): void {
    const { transcript } = this.#view.chat
    if (record.type === 'load' && record.isReload) transcript.note(`${record.mod} reloaded`)
    else if (record.type === 'console') transcript.note(`${record.mod} console.${record.level}: ${record.text}`)
    else if (record.type === 'notice') transcript.note(record.mod ? `${record.mod}: ${record.text}` : record.text)
    else if (record.type === 'clear') this.session.screen.selection = undefined
    this.#repaint()
  }

  #onScreen(event: ScreenEvent): void {
    const { panels, dialogs } = this.#view
    const { question } = this.session.screen
    panels.hear(event)
    if (event.kind === 'copy') this.#tty.copy(event.text)
    else if (event.kind === 'question') {
      dialogs.close('question')
      if (question) dialogs.open('question', askDialog(question))
    } else if (event.kind === 'notify') this.#tty.ring()
    this.#repaint()
  }

  #onAgent(event: AgentEvent): void {
    const { chat, dialogs, theme } = this.#view
    if (event.kind === 'permission') {
      const answer = (choice: PermissionAnswer): void => {
        chat.promptArea.closeAsk(event.id)
        event.answer(choice)
      }
      dialogs.open(event.id, permissionDialog({ ...event, answer }, theme))
    } else if (event.kind === 'tool-result') dialogs.close(event.id)
    this.#repaint()
  }

  #resize(): void {
    const { columns } = this.#tty
    this.session.commands.presentation = { isFullscreen: true, columns }
    this.session.screen.panes.resize(columns)
    this.#repaint()
  }

  /** However many things change, the window is painted once a frame, and never from inside the scheduler's loop. */
  #repaint(at = this.#paintedAt + FRAME_MS): void {
    if (!this.#isOpen || (this.#nextFrame && this.#nextFrame.at <= at)) return
    clearTimeout(this.#nextFrame?.timer)
    this.#nextFrame = { at, timer: setTimeout(() => this.#paint(), Math.max(0, at - performance.now())) }
  }

  #paint(): void {
    const view = this.#view
    const { columns, rows } = this.#tty
    this.#nextFrame = undefined
    this.#lines = view.paint(columns, rows)
    this.#tty.draw(view.withUnderlay(this.#controller.selection?.highlight(this.#lines, view.theme) ?? this.#lines))
    this.#paintedAt = performance.now()
    if (view.isMoving) this.#repaint(this.#paintedAt + SPINNER_MS)
  }
}

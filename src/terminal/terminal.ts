import type { AgentEvent } from '../agent/events.ts'
import { messageOf } from '../base/errors.ts'
import type { TraceRecord } from '../kernel/trace.ts'
import { themeFor } from '../paint/theme.ts'
import { FailureLog } from '../session/failures.ts'
import type { Session } from '../session/session.ts'
import type { ScreenEvent } from '../ui/screen.ts'
import { addTerminalCommands } from './commands.ts'
import { Controller } from './controller.ts'
import { askDialog, permissionDialog } from './questions.ts'
import type { TranscriptEntry } from './transcript.ts'
import { Tty } from './tty.ts'
import { SPINNER_MS, View } from './view.ts'

const FRAME_MS = 16
/** The way out, and the means to look around, must not wait behind a mod that is slow. */
const URGENT = ['exit', 'inspect']
const NO_MODEL = 'Prompts need ANTHROPIC_API_KEY or --model-script. Nothing else does.'
const COMPOSER = { kind: 'composer' } as const

/** A session with a person at the keys: it shows what the session says, and submits what they type. */
export class Terminal {
  readonly failures: FailureLog
  readonly #tty: Tty
  readonly #view: View
  readonly #controller: Controller
  #lines: readonly string[] = []
  #nextFrame: { readonly timer: NodeJS.Timeout; readonly at: number } | undefined
  #paintedAt = 0
  #lastNote: { readonly entry: TranscriptEntry; readonly text: string; count: number } | undefined
  #isOpen = true

  constructor(
    private readonly session: Session,
    exit: () => void,
  ) {
    const { trace } = session.kernel
    this.failures = new FailureLog(trace, failure => this.#view.transcript.add(this.#view.rows.failure(failure)))
    const view = new View(session, this.failures, themeFor(process.stdout), {
      submit: line => this.submit(line),
      repaint: () => this.#repaint(),
    })
    this.#view = view
    this.#controller = new Controller(session, view, {
      lines: () => this.#lines,
      copy: text => this.#tty.copy(text),
      refresh: () => this.#tty.refresh(),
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
    this.#welcome()
    view.conversation.replay(session.agent.main.conversation.rows)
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
    const { transcript, rows } = this.#view
    const echo = () => transcript.add(rows.prompt(line))
    const named = session.commands.parse(line)
    const urgent = named && !named.command.mod && URGENT.includes(named.command.name) ? named : undefined
    if (!urgent) await session.ready()
    const invocation = urgent ?? (await session.commands.resolve(line))
    const isCommand = invocation !== undefined
    const name = /^\/[\w:-]+(?=\s|$)/.exec(line)?.[0]
    if (name && !isCommand) {
      // As a prompt, a slip of the finger would cost a model request.
      transcript.attach(rows.output(`There is no ${name}. /help lists the commands.`, true), echo())
      return
    }

    const echoed = isCommand && !invocation.command.markdown && !session.agent.isWorking ? echo() : undefined
    const finished = urgent ? { outcome: await session.commands.run(urgent, COMPOSER) } : await session.submit(line)
    if (finished && 'shown' in finished.outcome && finished.outcome.shown) {
      transcript.attach(rows.output(finished.outcome.shown, Boolean(finished.outcome.exitCode)), echoed ?? echo())
    }
  }

  close(): void {
    this.#isOpen = false
    clearTimeout(this.#nextFrame?.timer)
    this.#tty.close()
  }

  async #chore(label: string, work: () => Promise<void>): Promise<void> {
    const { chores, transcript, rows } = this.#view
    const chore = { label, since: Date.now() }
    chores.add(chore)
    try {
      await work()
    } catch (error) {
      transcript.attach(rows.output(messageOf(error), true))
    } finally {
      chores.delete(chore)
      this.#repaint()
    }
  }

  #welcome(): void {
    const { kernel, plugins, world, agent } = this.session
    const { rows, transcript } = this.#view
    const script = world.model?.scriptName
    const model = script
      ? `Replies are scripted by ${script}.`
      : world.model
        ? `Prompts go to ${agent.main.model}.`
        : NO_MODEL
    const advice =
      plugins.entries.length > 0 ? 'Save a file of a mod and it reloads.' : 'Load a mod with --plugin-dir DIR.'
    transcript.add(width =>
      rows.welcome(
        kernel.mods.map(mod => mod.name),
        [advice, model],
      )(width),
    )
  }

  /** A line that repeats is counted, so that a tick's log does not bury the transcript. */
  #note(text: string): void {
    const { transcript, rows } = this.#view
    const last = this.#lastNote
    if (last?.text === text && last.entry === transcript.last) {
      transcript.replace(last.entry, rows.note(`${text} (${++last.count} times)`))
    } else this.#lastNote = { entry: transcript.add(rows.note(text), { isNote: true }), text, count: 1 }
  }

  #onRecord(record: TraceRecord): void {
    const { transcript } = this.#view
    if (record.type === 'load' && record.isReload) this.#note(`${record.mod} reloaded`)
    else if (record.type === 'load' || record.type === 'unload') transcript.invalidate()
    else if (record.type === 'console') this.#note(`${record.mod} console.${record.level}: ${record.text}`)
    else if (record.type === 'notice') this.#note(record.mod ? `${record.mod}: ${record.text}` : record.text)
    else if (record.type === 'clear') {
      transcript.clear()
      this.session.screen.selection = undefined
      this.#welcome()
    }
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
    } else if (event.kind === 'notify') {
      this.#tty.ring()
      this.#note(`${event.title}: ${event.text}`)
    } else if ((event.kind === 'log' && event.to === 'transcript') || (event.kind === 'notice' && event.text)) {
      this.#note(`${event.plugin}: ${event.text}`)
    }
    this.#repaint()
  }

  #onAgent(event: AgentEvent): void {
    const { conversation, dialogs, theme } = this.#view
    if (event.kind === 'permission') dialogs.open(event.id, permissionDialog(event, theme))
    else if (event.kind === 'tool-result') dialogs.close(event.id)
    else if (event.kind === 'loaded') {
      this.#view.transcript.clear()
      this.#welcome()
      conversation.replay(this.session.agent.main.conversation.rows)
    }
    conversation.hear(event)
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
    this.#tty.draw(this.#controller.selection?.highlight(this.#lines, view.theme) ?? this.#lines)
    this.#paintedAt = performance.now()
    if (view.isMoving) this.#repaint(this.#paintedAt + SPINNER_MS)
  }
}

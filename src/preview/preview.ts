import { isDeepStrictEqual } from 'node:util'
import type { AgentEvent } from '../agent/events.ts'
import type { Element } from '../api/elements.ts'
import { InputError } from '../base/errors.ts'
import type { Chat } from '../chat/chat.ts'
import { DEFAULT_HINT } from '../chat/prompt-area.ts'
import type { Hook } from '../kernel/chain/hooks.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import type { Theme } from '../paint/theme.ts'
import { FailureLog } from '../session/failures.ts'
import type { Session } from '../session/session.ts'
import { addTerminalCommands } from '../terminal/commands.ts'
import { Inspector } from '../terminal/inspector.ts'
import { Rows } from '../terminal/rows.ts'
import type { Drawing, ScreenEvent } from '../ui/screen.ts'
import { elementsOf } from '../ui/tree.ts'
import { adviceOn, commandsOf } from './advice.ts'
import { layoutOf, mainWidth } from './layout.ts'
import { paintScreen } from './paint-screen.ts'

export interface PreviewOptions {
  /** What the person types: commands and prompts. */
  readonly typed: readonly string[]
  readonly columns: number
  /** Unset, the whole transcript is kept. */
  readonly rows: number | undefined
  readonly theme: Theme
}

export interface Shown {
  readonly lines: readonly string[]
  readonly faults: readonly string[]
  readonly advice: readonly string[]
  /** False where a mod did not load. */
  readonly isWhole: boolean
}

/** Lets time pass until the work is done, and then until the mods are quiet. */
export type Wait = (work: Promise<unknown>) => Promise<void>

const DRAFT_CALLS = ['prompt.fill', 'prompt.suggest']
const NO_MODEL = 'A preview spends nothing, so add --model-script FILE, or --workday'

/** Whether hooks drew something there, or rewrote the props of the engine's look. */
function isChanged(drawing: Drawing | undefined): boolean {
  const { tree, pass } = drawing ?? {}
  if (!tree || !pass) return false
  if (tree.type !== 'engine') return elementsOf(tree).some(({ type }) => type !== 'Box' && type !== 'engine')
  return !isDeepStrictEqual(pass.propsOf(tree) ?? pass.site.props, pass.site.props)
}

/** Types into a session with nobody at the keys, and keeps what a person would have seen. */
export class Preview {
  readonly #faults: string[] = []
  readonly #inspector: Inspector
  /** Mods that have put a line in the transcript. */
  readonly #heard = new Set<string>()
  #spinner: Element | undefined
  #isWhole = true
  #onWaitingPane = (): void => {}

  /** Before the session starts. */
  constructor(
    private readonly session: Session,
    private readonly chat: Chat,
    private readonly options: PreviewOptions,
  ) {
    const { kernel, screen, commands } = session
    const { columns, theme } = options
    const rows = new Rows(theme, session.cwd)
    const failures = new FailureLog(kernel.trace, failure => {
      if (failure.where === 'load') this.#isWhole = false
      // Unwrapped, so that an editor can still follow the file's name.
      this.#faults.push(...rows.failure(failure)(10_000))
    })
    this.#inspector = new Inspector(session, failures, theme)
    const toggleInspector = (): void => {
      this.#inspector.isOpen = !this.#inspector.isOpen
    }
    addTerminalCommands(session, { ask: async () => undefined, toggleInspector, exit: () => {} })
    kernel.trace.listen(({ method, e }) => method === 'ui.open' && e.wait && this.#onWaitingPane(), ['call'])
    screen.listen(event => event.kind === 'log' && event.to === 'transcript' && this.#heard.add(event.plugin))
    commands.presentation = { isFullscreen: true, columns }
  }

  /** From now on no question waits for an answer. */
  declineQuestions(): void {
    const { screen, agent } = this.session
    screen.listen(event => this.#dismiss(event))
    agent.listen(event => this.#decline(event))
  }

  async show(wait: Wait): Promise<Shown> {
    const { session, chat } = this
    const { typed, theme, rows = Number.POSITIVE_INFINITY } = this.options
    const outcome = { faults: this.#faults, isWhole: this.#isWhole }
    if (session.kernel.mods.length === 0 && !this.#isWhole) return { ...outcome, lines: [], advice: [] }
    session.screen.listen(({ kind }) => kind === 'drawn' && this.#keepSpinner())
    for (const line of typed) await wait(this.#type(line))
    // A draw may start work whose result is drawn in turn, such as a pane that narrows the band.
    for (let pass = 0; pass < 2; pass++) await wait(this.#draw(rows))
    const lines = paintScreen({ session, chat, theme, rows, inspector: this.#inspector, spinner: this.#spinner })
    return { ...outcome, lines, advice: this.#advice() }
  }

  #dismiss({ kind }: ScreenEvent): void {
    const { question } = this.session.screen
    if (kind !== 'question' || !question) return
    this.#heard.add(question.plugin)
    this.chat.transcript.note(`${question.plugin} asks: ${question.question} (${question.options.join(' / ')})`)
    this.session.world.clock.after(0, question.dismiss)
  }

  #decline(event: AgentEvent): void {
    if (event.kind !== 'permission') return
    this.chat.transcript.note(`${event.tool} needs permission, which --allowed-tools gives`)
    event.answer('no')
  }

  #keepSpinner(): void {
    const { spinner } = this.chat.promptArea.rows
    if (spinner?.drawing) this.#spinner = spinner.tree ?? this.#spinner
  }

  async #type(line: string): Promise<void> {
    const { session } = this
    const { turns } = this.chat
    const invocation = await session.commands.resolve(line)
    if (!invocation && /^\/[\w:-]+(\s|$)/.test(line))
      throw new InputError(`--run: ${line} is not a command. The mods have ${commandsOf(session).join(', ') || 'none'}`)
    if (!invocation || invocation.command.markdown) {
      if (!session.world.model) throw new InputError(`--run: "${line}" is a prompt. ${NO_MODEL}`)
      await session.submit(line)
      return
    }
    // Outside the queue, since a command that waits for its pane to close never ends, and has drawn all that it will.
    const { command, args } = invocation
    turns.echo(line, command.name)
    await new Promise<void>((resolve, reject) => {
      this.#onWaitingPane = resolve
      session.commands.run(invocation, { kind: 'composer' }).then(outcome => {
        if (command.mod && outcome.shown) this.#heard.add(command.mod.name)
        turns.hear({ kind: 'command', name: command.name, args, outcome })
        resolve()
      }, reject)
    })
  }

  async #draw(rows: number): Promise<void> {
    const { session, chat } = this
    const { transcript, promptArea, viewport } = chat
    const columns = mainWidth(session.screen.panes.list, viewport)
    chat.display.showAll(layoutOf(viewport, columns, promptArea.isWorking))
    promptArea.update({ columns, hint: DEFAULT_HINT })
    // Twice the lines, since mods may hide rows.
    transcript.setInView(transcript.rows.slice(-2 * rows))
    await chat.settled()
  }

  #advice(): string[] {
    const { session, chat } = this
    const { screen, kernel } = session
    const rows = [...chat.transcript.rows, ...Object.values(chat.promptArea.rows)]
    const drawings = [chat.display.band, ...rows.flatMap(row => row?.drawings ?? [])]
    const changed = drawings.filter(isChanged).map(drawing => drawing?.site.component)
    if (this.#spinner) changed.push('Spinner')
    // A tree does not say whose it is, so it counts for every mod that hooks its component.
    const isDrawer = ({ matcher }: Hook): boolean =>
      [matcher?.component ?? changed].flat().some(name => changed.includes(String(name)))
    const drawers = kernel.hooks
      .hearing('ui.render')
      .filter(isDrawer)
      .map(({ mod }) => mod.name)
    const hasDraft = Boolean(screen.draft.text || screen.composer.suggestion)
    const writesDraft = ({ slot }: Mod): boolean =>
      Boolean(slot.plugin?.scan.calls.some(call => DRAFT_CALLS.includes(call)))
    if (hasDraft) drawers.push(...kernel.mods.filter(writesDraft).map(({ name }) => name))
    const owners = [...screen.panes.list, ...screen.toasts.list, ...(screen.question ? [screen.question] : [])]
    const seen = new Set([...this.#heard, ...drawers, ...screen.statuses.keys(), ...owners.map(({ plugin }) => plugin)])
    const unseen = kernel.mods.filter(mod => mod.isPlugin && !seen.has(mod.name))
    return this.#faults.length > 0 ? [] : unseen.flatMap(mod => adviceOn(session, mod, this.options.typed))
  }
}

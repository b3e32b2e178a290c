import { isDeepStrictEqual } from 'node:util'
import type { CommandInfo, RenderPropsOf } from 'claude-code'
import type { AgentEvent } from '../agent/events.ts'
import type { Session } from '../session/session.ts'
import type { Question } from '../ui/screen.ts'
import { SPINNER_MS } from './looks.ts'
import { ChatRow, type ComponentContent, type RowHost } from './row.ts'
import { site } from './turns.ts'

export const DEFAULT_HINT = '/ commands · /inspect · /help'

type Mode = RenderPropsOf['Spinner']['mode']
type Name = 'spinner' | 'dialog' | 'placeholder' | 'beside' | 'status' | 'hint' | 'mode' | 'underlay'

interface PromptLayout {
  /** What the front end has to say under the prompt. */
  readonly hint: string
  /** The width of the prompt's column, where a pane takes some of the window. */
  readonly columns?: number
}

const MODES: Partial<Record<AgentEvent['kind'], Mode>> = {
  turn: 'requesting',
  text: 'responding',
  tool: 'tool-use',
  'tool-result': 'requesting',
}
const STATUS_ROWS = 5
/** What the lines under the prompt leave free at the left. */
export const INDENT = 2

function questionSite({ question, header, options, descriptions, multiSelect }: Question): ComponentContent {
  const described = options.map((label, at) => ({ label, description: descriptions[at] }))
  const questions = [{ question, header, options: described, multiSelect }]
  return site('AskUserQuestion', 'site:question', { tool: 'AskUserQuestion', questions })
}

/** The components around the prompt. One that is not on the screen now has no row. */
export class PromptArea {
  readonly rows: { [N in Name]?: ChatRow } = {}
  /** The commands that the menu shows now, by name. */
  readonly menu = new Map<string, ChatRow>()
  #layout: PromptLayout = { hint: DEFAULT_HINT }
  #turn: { readonly since: number; mode: Mode } | undefined
  #hasHadTurn = false
  /** The calls that wait for permission, by id. The first is on the screen. */
  readonly #asks = new Map<string, ComponentContent>()

  constructor(
    private readonly session: Session,
    private readonly host: RowHost,
  ) {}

  get isWorking(): boolean {
    return this.#turn !== undefined
  }

  /** What the `dialog` row is about: `question`, or the id of a call that waits for permission. */
  get dialogId(): string | undefined {
    return this.session.screen.question ? 'question' : this.#asks.keys().next().value
  }

  hear(event: AgentEvent): void {
    const before = [this.#turn?.mode, this.#asks.size]
    if (event.kind === 'permission') {
      const { id, tool, input, reason } = event
      this.#asks.set(id, site('Ask', `site:ask:${id}`, { tool, input, tool_use_id: id, reason }))
    } else if (event.kind === 'tool-result') this.#asks.delete(event.id)
    if (event.agentId === undefined) this.#followTurn(event)
    if (!isDeepStrictEqual(before, [this.#turn?.mode, this.#asks.size])) this.update()
  }

  /** The person has answered a request for permission. */
  closeAsk(id: string): void {
    if (this.#asks.delete(id)) this.update()
  }

  /** Brings the props and the spinner's clock up to date. Only a change of props runs a hook. */
  update(layout = this.#layout): void {
    this.#layout = layout
    for (const [name, content] of Object.entries(this.#contents()) as [Name, ComponentContent | undefined][]) {
      const row = this.rows[name]
      if (!content) row?.hide()
      this.rows[name] = content && this.#show(row, content)
    }
  }

  showMenu(commands: readonly CommandInfo[]): void {
    const { menu } = this
    for (const [name, row] of menu)
      if (!commands.some(command => command.name === name) && menu.delete(name)) row.hide()
    for (const command of commands) {
      const content = site('CommandRow', `site:command-row:${command.name}`, command)
      menu.set(command.name, this.#show(menu.get(command.name), content))
    }
  }

  hide(): void {
    this.showMenu([])
    for (const row of Object.values(this.rows)) row?.hide()
  }

  #show(row: ChatRow | undefined, content: ComponentContent): ChatRow {
    if (row && !isDeepStrictEqual(row.content, content)) row.content = content
    return (row ?? new ChatRow(this.host, content)).show()
  }

  #followTurn({ kind }: AgentEvent): void {
    if (kind === 'turn') this.#turn = { since: this.session.kernel.clock.now(), mode: 'requesting' }
    else if (kind === 'result') this.#turn = undefined
    if (!this.#turn) return
    this.#turn.mode = MODES[kind] ?? this.#turn.mode
    this.#hasHadTurn = true
  }

  #contents(): Record<Name, ComponentContent | undefined> {
    const { screen, kernel, id: sessionId } = this.session
    const { isWorking } = this
    const { rows, columns: windowColumns } = this.host.viewport
    const { hint, columns = windowColumns } = this.#layout
    const isDraft = screen.draft.text !== ''
    const [ask] = this.#asks.values()
    const dialog = screen.question ? questionSite(screen.question) : ask
    const elapsedMs = Math.floor((kernel.clock.now() - (this.#turn?.since ?? 0)) / SPINNER_MS) * SPINNER_MS
    const spinner = this.#turn && { word: 'Working', message: null, suffix: '…', mode: this.#turn.mode }
    const status = { text: null, isManaged: false, isWorking, maxRows: Math.min(STATUS_ROWS, rows >> 2) }
    const beside = { maxColumns: columns >> 2, floatRows: 0, floatColumns: columns, isWorking, view: {} }
    const isNew = !this.#hasHadTurn && !isDraft
    return {
      dialog,
      spinner: spinner && site('Spinner', 'main', spinner, { elapsedMs }),
      placeholder: isNew ? site('Placeholder', 'site:placeholder', { text: null, sessionId, file: null }) : undefined,
      beside: dialog ? undefined : site('BesidePrompt', 'site:beside-prompt', beside),
      status: site('StatusLine', 'site:status-line', { ...status, columns: columns - INDENT }),
      hint: site('PromptHint', 'site:prompt-hint', { isDraft, isWorking, hint }),
      mode: site('SessionMode', 'site:session-mode', { modes: [] }),
      underlay: site('Underlay', 'site:underlay', { columns: windowColumns, rows, isWorking, view: {} }),
    }
  }
}

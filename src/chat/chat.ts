import { isDeepStrictEqual } from 'node:util'
import type { RenderViewport } from 'claude-code'
import manifest from '../../package.json' with { type: 'json' }
import type { AgentEvent } from '../agent/events.ts'
import type { Element } from '../api/elements.ts'
import { InputError } from '../base/errors.ts'
import type { Session } from '../session/session.ts'
import type { Display } from '../ui/display.ts'
import type { ScreenEvent } from '../ui/screen.ts'
import { PromptArea } from './prompt-area.ts'
import type { ChatRow, ComponentContent, RowHost } from './row.ts'
import { SubagentRows } from './subagent-rows.ts'
import { Transcript, type TranscriptRow } from './transcript.ts'
import { site, TurnRows } from './turns.ts'

export interface ChatOptions {
  readonly viewport: RenderViewport
  /** How many of the latest rows are in view. With 0, the front end tells the transcript which are. */
  readonly followedRows: number
  /** The lines under the welcome. */
  readonly notices?: readonly string[]
}

/** The transcript and the components around the prompt, unpainted. It follows a session's events. */
export class Chat implements RowHost {
  readonly transcript: Transcript
  readonly turns: TurnRows
  readonly promptArea: PromptArea
  readonly cwd: string
  viewport: RenderViewport
  readonly #subagents: SubagentRows
  readonly #stops: (() => void)[]
  #welcome: TranscriptRow | undefined
  /** The render hooks as they were when the rows last looked for theirs. */
  #hooks: unknown

  constructor(
    private readonly session: Session,
    readonly display: Display,
    private readonly options: ChatOptions,
  ) {
    const { agent, screen, kernel, cwd } = session
    this.cwd = cwd
    this.viewport = options.viewport
    this.transcript = new Transcript(this, options.followedRows)
    this.turns = new TurnRows(this.transcript, display)
    this.promptArea = new PromptArea(session, this)
    this.#subagents = new SubagentRows(this.transcript, agent)
    this.#stops = [
      agent.listen(event => this.#onAgent(event)),
      screen.listen(event => this.#onScreen(event)),
      kernel.trace.listen(() => this.#startOver(), ['clear']),
      kernel.trace.listen(({ reason }) => reason !== 'ended' && this.#onModsChanged(), ['unload']),
      kernel.trace.listen(() => this.#onModsChanged(), ['load']),
      // A mod may add hooks as it starts.
      kernel.trace.listen(({ event }) => event === 'session.start' && this.#findHooks(), ['dispatched']),
    ]
    screen.placeRow = (plugin, id) => this.#place(plugin, id)
    this.#startOver()
    this.turns.replay(agent.main.conversation.rows)
  }

  resize(viewport: RenderViewport): void {
    if (isDeepStrictEqual(viewport, this.viewport)) return
    this.viewport = viewport
    this.#showAgain()
  }

  /** Done when the tree of every row in view reflects all that has happened so far. */
  async settled(): Promise<void> {
    this.promptArea.update()
    await this.display.settled()
  }

  /** The trees of the whole `transcript`, or of each instance of one component. It rejects if a tree was refused. */
  async trees(place: string): Promise<Element[]> {
    const { transcript, promptArea } = this
    const isMeant = (row: ChatRow | undefined): row is ChatRow => row?.component === place
    const rows = place === 'transcript' ? [...transcript.rows] : transcript.rows.filter(isMeant)
    for (const row of rows) transcript.bringIntoView(row)
    await this.settled()
    const all = [...rows, ...Object.values(promptArea.rows).filter(isMeant)]
    const refusal = all.flatMap(row => row.drawings).find(drawing => drawing.refusal !== undefined)?.refusal
    const trees = all.flatMap(row => row.tree ?? [])
    transcript.setInView(transcript.rows.slice(-this.options.followedRows))
    if (refusal !== undefined) throw new InputError(`the tree cannot be drawn: ${refusal}`)
    return trees
  }

  dispose(): void {
    this.session.screen.placeRow = undefined
    for (const stop of this.#stops) stop()
    this.transcript.setInView([])
    this.promptArea.hide()
  }

  /** The same id answers the row that stands. */
  #place(plugin: string, id: string): string {
    const requestId = `placed:${plugin}:${id}`
    const stands = this.transcript.rows.some(({ content }) => 'requestId' in content && content.requestId === requestId)
    if (!stands) this.transcript.add(site('Placed', requestId, { id, plugin }))
    return requestId
  }

  #showAgain(): void {
    this.transcript.showAgain()
    this.promptArea.update()
  }

  #findHooks(): void {
    const hooks = this.session.kernel.hooks.hearing('ui.render')
    if (hooks !== this.#hooks) this.#showAgain()
    this.#hooks = hooks
  }

  #onModsChanged(): void {
    this.#welcome?.update(this.#welcomeSite())
    this.#findHooks()
  }

  #welcomeSite(): ComponentContent {
    const { agent, kernel, cwd } = this.session
    const props = { version: manifest.version, model: agent.main.model, plan: '', cwd, agent: null, isLive: true }
    return site('Welcome', 'site:welcome', props, { mods: kernel.mods.map(({ name }) => name) })
  }

  #startOver(): void {
    const { transcript } = this
    transcript.clear()
    this.#subagents.clear()
    this.#welcome = transcript.add(this.#welcomeSite())
    for (const [at, text] of (this.options.notices ?? []).entries())
      transcript.attach(site('InfoNotice', `site:notice:${at}`, { text, command: null }))
    this.promptArea.update()
  }

  #onAgent(event: AgentEvent): void {
    this.promptArea.hear(event)
    if (event.agentId !== undefined || event.kind === 'subagent' || event.kind === 'subagent-end') {
      this.#subagents.hear(event)
    } else if (event.kind === 'loaded') {
      this.#startOver()
      this.turns.replay(this.session.agent.main.conversation.rows)
    } else this.turns.hear(event)
  }

  #onScreen(event: ScreenEvent): void {
    if (event.kind === 'draft' || event.kind === 'question') this.promptArea.update()
    else if (event.kind === 'invalidate') this.#findHooks()
    else if (event.kind === 'notify') this.transcript.note(`${event.title}: ${event.text}`)
    else if ((event.kind === 'log' && event.to === 'transcript') || (event.kind === 'notice' && event.text))
      this.transcript.note(`${event.plugin}: ${event.text}`)
  }
}

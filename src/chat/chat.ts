import { isDeepStrictEqual } from 'node:util'
import type { RenderViewport } from 'claude-code'
import manifest from '../../package.json' with { type: 'json' }
import type { AgentEvent } from '../agent/events.ts'
import type { Session } from '../session/session.ts'
import type { Display } from '../ui/display.ts'
import type { ScreenEvent } from '../ui/screen.ts'
import { PromptArea } from './prompt-area.ts'
import type { ComponentContent, RowHost } from './row.ts'
import { SubagentRows } from './subagent-rows.ts'
import { Transcript, type TranscriptRow } from './transcript.ts'
import { site, Turns } from './turns.ts'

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
  readonly turns: Turns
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
    this.turns = new Turns(this.transcript, display)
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

  dispose(): void {
    for (const stop of this.#stops) stop()
    this.transcript.setInView([])
    this.promptArea.hide()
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

import type { Finished } from '../agent/events.ts'
import type { Playback } from '../agent/playback.ts'
import { Chat } from '../chat/chat.ts'
import type { Failure } from '../kernel/trace.ts'
import type { JsonObject } from '../plugin/json.ts'
import type { Plugin } from '../plugin/plugin.ts'
import { settingsOf } from '../plugin/settings.ts'
import { Session, type SessionOptions } from '../session/session.ts'
import { Display, type Layout, plainLayout } from '../ui/display.ts'
import type { VirtualWorld } from '../worlds/virtual/index.ts'
import type { TurnReply, VirtualSetup } from './schema.ts'
import type { ScriptedTurns } from './scripted-turns.ts'

export const COLUMNS = 80
/** About a window of the transcript. Hooks draw these rows again when their state changes. */
const ROWS_IN_VIEW = 20

export interface VirtualSessionOptions
  extends Pick<SessionOptions, 'cwd' | 'scheduler' | 'sites' | 'sharesCode' | 'transcripts'>,
    Pick<VirtualSetup, 'headless' | 'options' | 'skipClassic' | 'answerAfter'> {
  readonly turns: ScriptedTurns
  readonly world: VirtualWorld
  /** Outermost first. */
  readonly plugins: readonly Plugin[]
  /** What the user's settings file would hold. */
  readonly settings: JsonObject
  readonly columns?: number
  /** In place of `columns`, for a session that will be painted as a screen. */
  readonly layout?: Layout
  /** For one command or turn. */
  readonly maxRequests?: number
  readonly playback?: Playback
}

interface Line {
  readonly reply: TurnReply | undefined
  /** Makes the model forget the reply. */
  forget?: () => void
}

/** A real session in a virtual world, and what a person can do to it that `Session` has no method for. It moves no clock. */
export class VirtualSession {
  readonly session: Session
  readonly display: Display
  /** Unset where the session is headless. */
  readonly chat: Chat | undefined
  /** By folder: what the next load of each mod gets. */
  readonly plugins: Map<string, () => Plugin>
  readonly names: readonly string[]
  readonly #enabled: Record<string, boolean> = {}
  /** The person's lines that have not finished, oldest first. */
  #typing: Promise<string> | undefined
  readonly #lines: Line[] = []

  constructor({
    plugins,
    settings,
    headless,
    options,
    turns,
    skipClassic = false,
    answerAfter,
    columns = COLUMNS,
    layout = plainLayout(columns),
    maxRequests = Infinity,
    playback,
    ...rest
  }: VirtualSessionOptions) {
    this.plugins = new Map(plugins.map(plugin => [plugin.root, () => plugin]))
    this.names = plugins.map(({ name }) => name)
    this.session = new Session({
      ...rest,
      dirs: plugins.map(({ root }) => root),
      readPlugin: dir => this.plugins.get(dir)?.() as Plugin,
      settings: () =>
        settingsOf(
          { user: settings, flag: { enabledPlugins: { ...this.#enabled } } },
          { installed: 'user', named: ['user'] },
        ),
      surface: headless ? null : 'terminal',
      virtual: { seed: rest.world.seed },
      // Nothing is real here, so every tool may run, and spending is counted as Claude Code would allow it.
      agent: { permissionMode: 'bypassPermissions', maxRequests, maxUnattended: Infinity, playback },
    })
    this.session.kernel.hooks.skipsClassic = skipClassic
    turns.follow(this.session.agent)
    this.session.agent.listen(event => {
      const [line] = this.#lines
      // Only now is it known what hooks have made of the prompt.
      if (event.kind === 'prompt' && line?.reply && /^(composer|sdk)$/.test(event.origin.kind))
        line.forget = turns.expect(event.text.trim(), line.reply)
    })
    if (answerAfter !== undefined) this.#answerQuestions(answerAfter)
    this.#override(options)
    const { viewport } = layout.band
    this.display = new Display(this.session.screen, layout)
    this.chat = headless ? undefined : new Chat(this.session, this.display, { viewport, followedRows: ROWS_IN_VIEW })
  }

  /** Hears of each mod that does not load, until the function that it gives is called. */
  onLoadFailure(reader: (failure: Failure) => void): () => void {
    return this.session.kernel.trace.listen(failure => void (failure.where === 'load' && reader(failure)), ['failure'])
  }

  /** As `Session.submit`. `reply` is what the model does with the line. It is typed first, where a mod would notice. */
  async submit(given: string, reply?: TurnReply): Promise<Finished | undefined> {
    const { surface, composer } = this.session.screen
    const text = surface && composer.isWatched ? await this.#type(given) : given
    // Hooks took every key, and Enter does nothing in an empty box.
    if (text === '' && given !== '') return undefined
    // As in the terminal, a command stands above what it logs or places.
    const command = this.#lines.length === 0 ? this.session.commands.parse(text)?.command : undefined
    if (command && !command.markdown) this.chat?.turns.echo(text, command.name)
    const line: Line = { reply }
    this.#lines.push(line)
    try {
      return await this.session.submit(text)
    } finally {
      line.forget?.()
      this.#lines.splice(this.#lines.indexOf(line), 1)
    }
  }

  /** One line at a time, since there is one box. */
  async #type(line: string): Promise<string> {
    const before = this.#typing
    this.#typing = (async () => {
      await before
      return await this.session.screen.composer.type(line)
    })()
    return await this.#typing
  }

  /** Goes back to the latest other conversation, once no turn runs. False where none was saved. */
  resume(): Promise<boolean> {
    const { session } = this
    const { world, cwd, agent, kernel, transcripts } = session
    return agent.queue.run(async () => {
      const { savedIds } = await kernel.scheduler.track(import('../session/transcripts/saved.ts'))
      const id = savedIds(world, cwd).find(other => other !== session.id)
      if (id !== undefined) await session.swap({ saved: await transcripts.read(id) })
      return id !== undefined
    })
  }

  /** False where no question is open. */
  answer(text: string): boolean {
    const { question } = this.session.screen
    question?.answer(text)
    return question !== undefined
  }

  setOptions(byMod: VirtualSetup['options']): Promise<void> {
    this.#override(byMod)
    return this.session.reloadPlugins()
  }

  setEnabled(mods: readonly string[], isEnabled: boolean): Promise<void> {
    for (const mod of mods) this.#enabled[`${mod}@inline`] = isEnabled
    return this.session.reloadPlugins()
  }

  #answerQuestions(afterMs: number): void {
    const { screen, world } = this.session
    let answered = 0
    screen.listen(({ kind }) => {
      const question = kind === 'question' ? screen.question : undefined
      if (!question) return
      world.clock.after(afterMs, () => {
        if (screen.question === question) question.answer(question.options[answered++ % question.options.length] ?? '')
      })
    })
  }

  #override(byMod: VirtualSetup['options'] = {}): void {
    const { overrides } = this.session.plugins
    for (const [mod, options] of Object.entries(byMod)) overrides.set(mod, { ...overrides.get(mod), ...options })
  }
}

import type { ClassicOwnFields, ExitReason, PluginProvides, SessionLoadResult } from 'claude-code'
import { Agent } from '../agent/agent.ts'
import type { MessageRow } from '../agent/conversation/history.ts'
import type { Finished } from '../agent/events.ts'
import { agentOwner } from '../agent/handlers.ts'
import type { AgentOptions } from '../agent/options.ts'
import { InputError, messageOf } from '../base/errors.ts'
import { Cause } from '../kernel/cause.ts'
import { Kernel, type KernelOptions } from '../kernel/kernel.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import { CallOrder } from '../nouns/call-order.ts'
import { Commands } from '../nouns/commands.ts'
import { worldOwners } from '../nouns/index.ts'
import { State } from '../nouns/state.ts'
import { vcsOwner } from '../nouns/vcs/index.ts'
import { type Plugin, readPlugin } from '../plugin/plugin.ts'
import type { Settings } from '../plugin/settings.ts'
import { Screen } from '../ui/screen.ts'
import type { World } from '../worlds/world.ts'
import { AppliedSettings, permissionModeOf } from './applied-settings.ts'
import { CommandHooks } from './command-hooks/index.ts'
import { Config } from './config.ts'
import { configCommand } from './config-command.ts'
import { factHandlers } from './facts.ts'
import { Holds } from './holds.ts'
import { Lifecycle } from './lifecycle.ts'
import { Loads } from './loads.ts'
import type { McpOptions } from './mcp/host.ts'
import { McpServers } from './mcp/index.ts'
import { commonOwners, installAll } from './owners.ts'
import { type PluginEntry, PluginList } from './plugin-list.ts'
import { SettingsChanges } from './settings-changes.ts'
import { themeHandlers } from './theme.ts'
import type { SavedSession } from './transcripts/saved.ts'
import { type TranscriptOptions, Transcripts } from './transcripts/transcripts.ts'
import { watchMods } from './watch.ts'

export interface SessionOptions extends Omit<KernelOptions, 'clock' | 'unanswered'> {
  readonly world: World
  readonly cwd: string
  /** The mods' folders, outermost first. */
  readonly dirs: readonly string[]
  /** Read at the start and at every `reloadPlugins`. */
  settings(): Settings
  /** Null when headless. */
  readonly surface?: 'terminal' | null
  /** Reload a mod when one of its files is saved. */
  readonly watches?: boolean
  readonly agent?: AgentOptions
  readonly mcp?: McpOptions
  readonly transcripts?: TranscriptOptions | undefined
  readonly readPlugin?: (dir: string) => Plugin
}

/** A set of mods living in a world, from `session.start` to `session.end`. */
export class Session {
  readonly kernel: Kernel
  readonly world: World
  readonly cwd: string
  readonly folder: { path: string }
  readonly surface: 'terminal' | null
  readonly state: State
  readonly screen: Screen
  readonly commands: Commands
  readonly config: Config
  readonly agent: Agent
  readonly plugins: PluginList
  readonly holds: Holds
  readonly mcp: McpServers
  readonly transcripts: Transcripts
  readonly readPlugin: (dir: string) => Plugin
  id: string
  settings: Settings

  readonly #appliedSettings = new AppliedSettings(this)
  readonly #lifecycle: Lifecycle
  readonly #settingsChanges: SettingsChanges
  #stopWaiting: (() => void) | undefined
  readonly #loads = new Loads(this)
  #opening: Promise<void> | undefined
  readonly #fileCalls = new CallOrder()
  #changes: Promise<unknown> = Promise.resolve()
  #ending: Promise<void> | undefined
  #stopWatching: (() => Promise<unknown>) | undefined

  constructor(private readonly options: SessionOptions) {
    const {
      world,
      cwd,
      dirs,
      settings,
      surface = null,
      watches,
      transcripts,
      agent: agentFlags,
      mcp,
      readPlugin: read = readPlugin,
      ...forKernel
    } = options
    const unanswered = (event: string): Error => new Error(`tickover does not implement ${event}`)
    this.kernel = new Kernel({ ...forKernel, clock: world.clock, unanswered })
    this.world = world
    this.cwd = cwd
    this.folder = { path: cwd }
    this.surface = surface
    this.readPlugin = read
    this.id = world.randomUUID()
    this.settings = settings()
    this.#appliedSettings.setEnv()
    const agent = { ...agentFlags, permissionMode: agentFlags?.permissionMode ?? permissionModeOf(this.settings) }
    this.state = new State({
      mode: () => this.agent.main.permissions.mode,
      focus: () => 'unknown',
      plugins: () => this.plugins.states,
      rules: () => this.agent.main.permissions.inForce,
      servers: () => this.mcp.states,
    })
    this.holds = new Holds(this.kernel)
    this.plugins = new PluginList(this, dirs)
    this.kernel.commandHooks = new CommandHooks(this)
    this.commands = new Commands(this.kernel, surface !== null)
    this.config = new Config(this)
    this.screen = new Screen(this.kernel, this.state, { surface })
    this.#addBuiltIns()
    this.mcp = new McpServers(this, mcp)
    this.agent = new Agent(this, agent)
    this.transcripts = new Transcripts(this, transcripts)
    this.agent.main.tools.addSource(this.mcp.tools)
    this.#lifecycle = new Lifecycle(this.agent, this.#fileCalls)
    this.#settingsChanges = new SettingsChanges(this.agent.context, {
      read: settings,
      apply: read => this.#apply(read),
    })
    installAll(this.kernel, [
      ...commonOwners(() => this.folder.path),
      ...worldOwners(this.kernel, world, cwd, this.folder, this.#fileCalls),
      vcsOwner(this.kernel, world, this.folder, surface !== null),
      { handlers: factHandlers(this) },
      { handlers: themeHandlers() },
      agentOwner(this.agent),
      this.commands,
      this.config,
      this.holds,
      this.mcp,
      this.#loads,
      this.state,
      { handlers: this.screen.handlers, methods: this.screen.methods(() => world.randomUUID()) },
    ])
    this.screen.listen(heard => {
      if (heard.kind === 'invalidate') this.agent.invalidate(heard.event)
      if (heard.kind === 'question') this.#noteQuestion()
    })
  }

  /** Loads the mods and waits for their `session.start`. A mod that does not load is a `failure` in the trace. */
  start(): Promise<void> {
    return this.#inTurn(async () => {
      await this.transcripts.open()
      this.#appliedSettings.tellLeftOut()
      if (this.options.watches) await this.#watch()
      await this.plugins.sync(this.plugins.entries)
      await this.#open()
      await this.#settingsChanges.watch()
      await this.#appliedSettings.announce()
    })
  }

  transcriptPath(agentId?: string): string {
    return this.transcripts.pathOf(agentId)
  }

  /** No mod is loading or starting. Input waits for this, so that it finds the commands that it names. */
  async ready(): Promise<void> {
    await this.#changes
  }

  /** A line from the person: a command or a prompt. It waits for those before it, and resolves when it is done. */
  submit(text: string): Promise<Finished | undefined> {
    return this.agent.submit(text)
  }

  /** Loads a mod again, changed or not: one by its name or folder, or all. */
  reload(which?: string): Promise<void> {
    const isMeant = ({ dir, plugin }: PluginEntry): boolean =>
      which === undefined || which === dir || which === plugin?.name
    return this.#inTurn(() => this.plugins.sync(this.plugins.entries.filter(isMeant), true))
  }

  /** Reads the settings and the folders again, and acts on what has changed. */
  reloadPlugins(): Promise<void> {
    return this.#inTurn(() => {
      this.#apply(this.options.settings())
      return this.plugins.sync(this.plugins.entries)
    })
  }

  /** A new conversation, unless a `session.load` hook keeps this one. */
  clear(): Promise<SessionLoadResult> {
    return this.#loads.clear()
  }

  /**
   * Ends the conversation and begins another: an empty one, a saved one, or one with these rows. Mods keep their
   * variables and timers, and lose `$.state`.
   */
  async swap({ saved, rows = [] }: { saved?: SavedSession; rows?: readonly MessageRow[] } = {}): Promise<void> {
    await this.#lifecycle.raiseEnd(saved || rows.length > 0 ? 'resume' : 'clear')
    this.transcripts.save()
    this.id = this.world.randomUUID()
    this.state.clear()
    this.kernel.trace.emit('clear', {})
    this.transcripts.begin(saved)
    this.agent.main.conversation.adopt(rows)
    if (saved || rows.length > 0) this.agent.context.emit({ kind: 'loaded' })
    await this.#raiseStart(this.transcripts.resumed ?? { source: rows.length > 0 ? 'fork' : 'clear' })
    if (saved) await this.transcripts.restoreState()
  }

  end(reason: ExitReason = 'other'): Promise<void> {
    this.#ending ??= (async () => {
      this.#lifecycle.watchedPaths.stop()
      this.#settingsChanges.paths.stop()
      await this.#stopWatching?.()
      await this.agent.stop()
      await this.#lifecycle.raiseEnd(reason)
      this.transcripts.save()
      this.kernel.dispose()
      this.mcp.close()
    })()
    return this.#ending
  }

  async startMods(mods: readonly Mod[]): Promise<void> {
    const isReload = this.#opening !== undefined
    await this.#open()
    await this.#settingsChanges.watch()
    const e = { cwd: this.cwd, surface: this.surface, isInteractive: this.surface !== null }
    await this.kernel.raise('session.start', e, { only: mod => mods.includes(mod), core: () => ({ cwd: this.cwd }) })
    if (isReload && this.kernel.hooks.hearing('session.state').some(({ mod }) => mods.includes(mod))) {
      this.agent.context.activity.retell()
    }
  }

  async partsOf(plugin: Plugin): Promise<Partial<PluginProvides>> {
    return (await this.kernel.scheduler.track(import('./plugin-parts.ts'))).partsOf(this, plugin)
  }

  endMod(mod: Mod): Promise<void> {
    return this.#lifecycle.raiseEnd('unload', other => other === mod)
  }

  raiseStart(e: ClassicOwnFields['SessionStart'], cause: Cause): Promise<string[]> {
    return this.#lifecycle.raiseStart(e, cause)
  }

  /** What comes once, before the first `session.start`. */
  #open(): Promise<void> {
    this.#opening ??= (async () => {
      await this.agent.main.conversation.tellOfInstructions()
      await this.#raiseStart(this.transcripts.resumed ?? { source: 'startup' })
      await this.transcripts.restoreState()
    })()
    return this.#opening
  }

  async #raiseStart(e: ClassicOwnFields['SessionStart']): Promise<void> {
    const notes = await this.#lifecycle.raiseStart(e)
    await this.agent.main.conversation.appendContext(notes, Cause.unattended('session.start'), 'SessionStart')
  }

  #apply(settings: Settings): void {
    this.settings = settings
    this.#appliedSettings.setEnv()
    this.#appliedSettings.tellLeftOut()
  }

  #noteQuestion(): void {
    const stop = this.#stopWaiting
    this.#stopWaiting = this.screen.question && this.agent.context.activity.hold('input needed')
    stop?.()
  }

  #inTurn(change: () => Promise<void>): Promise<void> {
    const done = this.#changes.then(() => (this.#ending ? undefined : change().then(() => this.mcp.sync())))
    this.#changes = done.catch(() => {})
    return done
  }

  async #watch(): Promise<void> {
    const { entries } = this.plugins
    const onSave = (dir: string): void =>
      void this.#inTurn(() => this.plugins.sync(entries.filter(entry => entry.dir === dir)))
    const onError = (error: unknown): void =>
      this.kernel.trace.emit('notice', { text: `cannot watch: ${messageOf(error)}` })
    this.#stopWatching = await watchMods(
      entries.map(entry => entry.dir),
      onSave,
      onError,
    )
  }

  #addBuiltIns(): void {
    this.commands.addBuiltIn(configCommand(this.config))
    this.commands.addBuiltIn({
      name: 'clear',
      aliases: ['new', 'reset'],
      description: 'Start a new conversation; timers go on, and $.state is emptied',
      run: () => this.clear().then(({ skip }) => ({ text: skip === undefined ? '' : `Not cleared: ${skip}` })),
    })
    this.commands.addBuiltIn({
      name: 'reload-plugins',
      description: 'Read the settings again, and load the mods that changed',
      run: () =>
        this.reloadPlugins().then(
          () => ({ text: `Running: ${this.kernel.mods.map(mod => mod.name).join(', ') || 'no mods'}` }),
          error => {
            if (!(error instanceof InputError)) throw error
            return { text: error.message, exitCode: 1 }
          },
        ),
    })
  }
}

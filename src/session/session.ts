import type { ClassicOwnFields, ExitReason, SessionEndReason } from 'claude-code'
import { Agent } from '../agent/agent.ts'
import type { Finished } from '../agent/events.ts'
import { agentOwner } from '../agent/handlers.ts'
import type { AgentOptions } from '../agent/options.ts'
import { InputError, messageOf } from '../base/errors.ts'
import { Cause } from '../kernel/cause.ts'
import { Kernel, type KernelOptions } from '../kernel/kernel.ts'
import { SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import { CallOrder } from '../nouns/call-order.ts'
import { envelopeOf, raiseClassic } from '../nouns/classic.ts'
import { Commands } from '../nouns/commands.ts'
import { worldOwners } from '../nouns/index.ts'
import { State } from '../nouns/state.ts'
import { type Plugin, readPlugin } from '../plugin/plugin.ts'
import type { Settings } from '../plugin/settings.ts'
import { Screen } from '../ui/screen.ts'
import type { World } from '../worlds/world.ts'
import { AppliedSettings, permissionModeOf } from './applied-settings.ts'
import { CommandHooks } from './command-hooks/index.ts'
import { Config } from './config.ts'
import { factHandlers } from './facts.ts'
import { Holds } from './holds.ts'
import { commonOwners, installAll } from './owners.ts'
import { type PluginEntry, PluginList } from './plugin-list.ts'
import { projectFolder, transcriptFile } from './transcripts/paths.ts'
import { watchMods } from './watch.ts'
import { WatchedPaths } from './watched-paths.ts'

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
  readonly readPlugin?: (dir: string) => Plugin
}

/** All the mods share this much time to hear `session.end`. */
const END_MS = 1_500

/** A set of mods living in a world, from `session.start` to `session.end`. */
export class Session {
  readonly kernel: Kernel
  readonly world: World
  readonly cwd: string
  readonly surface: 'terminal' | null
  readonly state: State
  readonly screen: Screen
  readonly commands: Commands
  readonly config: Config
  readonly agent: Agent
  readonly plugins: PluginList
  readonly holds: Holds
  readonly readPlugin: (dir: string) => Plugin
  id: string
  settings: Settings

  readonly #appliedSettings = new AppliedSettings(this)
  readonly #watchedPaths: WatchedPaths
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
      agent: agentFlags,
      readPlugin: read = readPlugin,
      ...forKernel
    } = options
    const unanswered = (event: string): Error => new Error(`tickover does not implement ${event}`)
    this.kernel = new Kernel({ ...forKernel, clock: world.clock, unanswered })
    this.world = world
    this.cwd = cwd
    this.surface = surface
    this.readPlugin = read
    this.id = world.randomUUID()
    this.settings = settings()
    const agent = { ...agentFlags, permissionMode: agentFlags?.permissionMode ?? permissionModeOf(this.settings) }
    this.state = new State({ mode: agent.permissionMode ?? 'default', focus: 'unknown' })
    this.#watchedPaths = new WatchedPaths(this)
    this.holds = new Holds(this.kernel)
    this.plugins = new PluginList(this, dirs)
    this.kernel.commandHooks = new CommandHooks(this)
    this.commands = new Commands(this.kernel)
    // Not at once: the hook that set the option should finish before its mod is replaced.
    const reloadSoon = (mod: string): void => this.kernel.scheduler.whenIdle(() => void this.reload(mod))
    this.config = new Config(this.kernel, this.plugins, reloadSoon)
    this.screen = new Screen(this.kernel, this.state, { surface })
    this.#addBuiltIns()
    this.agent = new Agent(this, agent)
    installAll(this.kernel, [
      ...commonOwners(() => cwd),
      ...worldOwners(this.kernel, world, cwd, this.#fileCalls),
      { handlers: factHandlers(this) },
      agentOwner(this.agent),
      this.commands,
      this.config,
      this.holds,
      this.state,
      { handlers: this.screen.handlers, methods: this.screen.methods(() => world.randomUUID()) },
    ])
    this.screen.listen(heard => heard.kind === 'invalidate' && this.agent.invalidate(heard.event))
  }

  /** Loads the mods and waits for their `session.start`. A mod that does not load is a `failure` in the trace. */
  start(): Promise<void> {
    return this.#inTurn(async () => {
      this.#appliedSettings.apply()
      if (this.options.watches) await this.#watch()
      await this.plugins.sync(this.plugins.entries)
      await this.#raiseStart('startup')
      await this.#appliedSettings.announce()
    })
  }

  transcriptPath(agentId?: string): string {
    return transcriptFile(projectFolder(this.world, this.options.cwd), this.id, agentId)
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
      this.settings = this.options.settings()
      this.#appliedSettings.apply()
      return this.plugins.sync(this.plugins.entries)
    })
  }

  /** A new conversation. Mods keep their variables and timers, and lose `$.state`. */
  async clear(): Promise<void> {
    await this.#raiseEnd('clear')
    this.id = this.world.randomUUID()
    this.state.clear()
    this.kernel.trace.emit('clear', {})
    await this.#raiseStart('clear')
  }

  end(reason: ExitReason = 'other'): Promise<void> {
    this.#ending ??= (async () => {
      this.#watchedPaths.stop()
      await this.#stopWatching?.()
      await this.agent.stop()
      await this.#raiseEnd(reason)
      this.kernel.dispose()
    })()
    return this.#ending
  }

  async startMods(mods: readonly Mod[]): Promise<void> {
    const e = { cwd: this.cwd, surface: this.surface, isInteractive: this.surface !== null }
    await this.kernel.raise('session.start', e, { only: mod => mods.includes(mod), core: () => ({ cwd: this.cwd }) })
  }

  endMod(mod: Mod): Promise<void> {
    return this.#raiseEnd('unload', other => other === mod)
  }

  async #raiseStart(source: ClassicOwnFields['SessionStart']['source']): Promise<void> {
    const { additionalContext, watchPaths } = this.kernel.isHooked('classic.SessionStart')
      ? await raiseClassic(this.kernel, envelopeOf(this.id, this.cwd, this.transcriptPath()), 'SessionStart', {
          source,
        })
      : {}
    await this.#watchedPaths.watch(watchPaths)
    await this.agent.main.conversation.appendContext(additionalContext, Cause.unattended('session.start'))
  }

  async #raiseEnd(reason: SessionEndReason, only?: (mod: Mod) => boolean): Promise<void> {
    const { kernel, id: sessionId } = this
    const over = new SyncPromise<unknown>()
    const cancel = kernel.budgets.deadline(END_MS, () => over.resolve(undefined))
    const raise = async (): Promise<void> => {
      const e = { reason, sessionId, resume: { id: sessionId } }
      await kernel.raise('session.end', e, { only, core: () => ({ sessionId }) })
      if (reason !== 'unload' && kernel.isHooked('classic.SessionEnd')) {
        const cause = Cause.unattended('session.end')
        await raiseClassic(
          kernel,
          envelopeOf(sessionId, this.cwd, this.transcriptPath()),
          'SessionEnd',
          { reason },
          { cause },
        )
      }
      // Calls that a hook made and did not await are on their way by then.
      await kernel.scheduler.settled()
      await this.#fileCalls.begun()
    }
    raise().then(over.resolve, over.reject)
    await over
    cancel()
  }

  #inTurn(change: () => Promise<void>): Promise<void> {
    const done = this.#changes.then(() => (this.#ending ? undefined : change()))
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
    this.commands.addBuiltIn({
      name: 'clear',
      description: 'Start a new conversation; timers go on, and $.state is emptied',
      run: () => this.clear().then(() => ({ text: '' })),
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

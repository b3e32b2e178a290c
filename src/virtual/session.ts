import type { Failure } from '../kernel/trace.ts'
import type { JsonObject } from '../plugin/json.ts'
import type { Plugin } from '../plugin/plugin.ts'
import { settingsOf } from '../plugin/settings.ts'
import { Session, type SessionOptions } from '../session/session.ts'
import { Display, plainLayout } from '../ui/display.ts'
import type { VirtualWorld } from '../worlds/virtual/index.ts'
import type { VirtualSetup } from './schema.ts'

export const COLUMNS = 80

export interface VirtualSessionOptions
  extends Pick<SessionOptions, 'cwd' | 'scheduler' | 'sites' | 'sharesCode' | 'transcripts'>,
    Pick<VirtualSetup, 'headless' | 'options'> {
  readonly world: VirtualWorld
  /** Outermost first. */
  readonly plugins: readonly Plugin[]
  /** What the user's settings file would hold. */
  readonly settings: JsonObject
  readonly columns?: number
  /** For one command or turn. */
  readonly maxRequests?: number
}

/** A real session in a virtual world, and what a person can do to it that `Session` has no method for. It moves no clock. */
export class VirtualSession {
  readonly session: Session
  readonly display: Display
  /** By folder: what the next load of each mod gets. */
  readonly plugins: Map<string, () => Plugin>
  readonly #enabled: Record<string, boolean> = {}

  constructor({
    plugins,
    settings,
    headless,
    options,
    columns = COLUMNS,
    maxRequests = Infinity,
    ...rest
  }: VirtualSessionOptions) {
    this.plugins = new Map(plugins.map(plugin => [plugin.root, () => plugin]))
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
      agent: { permissionMode: 'bypassPermissions', maxRequests, maxUnattended: Infinity },
    })
    // An `ask` rule in the settings asks in every mode.
    this.session.agent.listen(event => event.kind === 'permission' && event.answer('once'))
    this.#override(options)
    this.display = new Display(this.session.screen, plainLayout(columns))
  }

  /** Hears of each mod that does not load, until the function that it gives is called. */
  onLoadFailure(reader: (failure: Failure) => void): () => void {
    return this.session.kernel.trace.listen(failure => void (failure.where === 'load' && reader(failure)), ['failure'])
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

  #override(byMod: VirtualSetup['options'] = {}): void {
    const { overrides } = this.session.plugins
    for (const [mod, options] of Object.entries(byMod)) overrides.set(mod, { ...overrides.get(mod), ...options })
  }
}

import { BUILTIN_TOOLS } from '../agent/tools/builtin/index.ts'
import type { Scheduler } from '../kernel/loop/scheduler.ts'
import type { JsonObject } from '../plugin/json.ts'
import type { Plugin } from '../plugin/plugin.ts'
import { type Settings, settingsOf } from '../plugin/settings.ts'
import { Session } from '../session/session.ts'
import type { VirtualWorld } from '../worlds/virtual/index.ts'
import { Display, type DrawingLog } from './drawings.ts'
import type { Scenario } from './scenario/schema.ts'
import type { KnownSites } from './sites.ts'
import { Watch } from './watch.ts'

export interface VirtualSessionOptions {
  readonly world: VirtualWorld
  readonly scheduler: Scheduler
  readonly drawingLog: DrawingLog
  readonly plugins: readonly Plugin[]
  readonly cwd: string
  readonly scenario: Scenario
  readonly settings: JsonObject
  readonly sites: KnownSites | undefined
}

/** One session, with the person who sits at it. */
export class VirtualSession {
  readonly session: Session
  readonly watch: Watch
  readonly display: Display
  readonly #enabled = new Map<string, boolean>()

  constructor(
    readonly number: number,
    { world, scheduler, drawingLog, plugins, cwd, scenario, settings, sites }: VirtualSessionOptions,
  ) {
    const current = (): Settings =>
      settingsOf({ user: settings, flag: { enabledPlugins: Object.fromEntries(this.#enabled) } }, { installed: 'user' })
    this.session = new Session({
      world,
      scheduler,
      cwd,
      dirs: plugins.map(({ root }) => root),
      readPlugin: dir => plugins.find(({ root }) => root === dir) as Plugin,
      settings: current,
      surface: scenario.headless ? null : 'terminal',
      virtual: { seed: (scenario.seed ?? 0) + number - 1 },
      sites: sites ? undefined : 'all',
      // Nothing is real here, so every tool may run, and spending is counted as Claude Code would allow it.
      agent: {
        tools: BUILTIN_TOOLS,
        permissionMode: 'bypassPermissions',
        maxRequests: Infinity,
        maxUnattended: Infinity,
      },
    })
    // An `ask` rule in the settings asks in every mode.
    this.session.agent.listen(event => event.kind === 'permission' && event.answer('once'))
    this.#override(scenario.options)
    this.watch = new Watch(this.session.kernel, number, sites)
    this.display = new Display(this.session.screen, drawingLog)
  }

  setOptions(byMod: Scenario['options']): Promise<void> {
    this.#override(byMod)
    return this.session.reloadPlugins()
  }

  setEnabled(mods: readonly string[], isEnabled: boolean): Promise<void> {
    for (const mod of mods) this.#enabled.set(`${mod}@inline`, isEnabled)
    return this.session.reloadPlugins()
  }

  #override(byMod: Scenario['options'] = {}): void {
    const { overrides } = this.session.plugins
    for (const [mod, options] of Object.entries(byMod)) overrides.set(mod, { ...overrides.get(mod), ...options })
  }
}

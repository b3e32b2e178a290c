// The `hooks` of settings and of hooks/hooks.json: programs at the bottom of the `classic.*` events.

import type { Fields } from '../../api/methods.ts'
import type { CommandHookAnswer, CommandHookRunner } from '../../kernel/command-hooks.ts'
import type { Kernel } from '../../kernel/kernel.ts'
import type { JsonObject } from '../../plugin/json.ts'
import type { Settings } from '../../plugin/settings.ts'
import { trustedLayers } from '../../plugin/trust.ts'
import type { HookEnvHost } from '../hook-env.ts'
import { noticeOnce } from '../notice-once.ts'
import type { PluginEntry, PluginList } from '../plugin-list.ts'

export interface CommandHookHost extends HookEnvHost {
  readonly kernel: Kernel
  readonly settings: Settings
  readonly plugins: PluginList
}

/** What one file lists for an event, unchecked. */
export interface Declared {
  readonly groups: unknown
  /** Unset for settings. */
  readonly owner?: PluginEntry
}

export class CommandHooks implements CommandHookRunner {
  /** What `async` hooks have said since the last prompt. */
  readonly lateContext: string[] = []
  envFiles: readonly string[] = []
  readonly tellOnce: (text: string) => void

  constructor(readonly host: CommandHookHost) {
    this.tellOnce = noticeOnce(host)
    host.kernel.trace.listen(() => {
      this.envFiles = []
    }, ['clear'])
  }

  hears(event: string): boolean {
    return this.#declared(event).length > 0 || (event === 'UserPromptSubmit' && this.lateContext.length > 0)
  }

  async run(event: string, input: Fields, signal: AbortSignal): Promise<CommandHookAnswer> {
    const { runHooks } = await this.host.kernel.scheduler.track(import('./run.ts'))
    return runHooks(this, this.#declared(event), input, signal)
  }

  #declared(event: string): Declared[] {
    const { settings, plugins } = this.host
    // A cloned repository must not turn off the hooks that guard against it.
    const layers = trustedLayers(settings)
    if ([settings.bySource.user, ...layers].some(layer => layer?.disableAllHooks === true)) return []
    const groupsIn = (table: unknown): unknown => (table as JsonObject | undefined)?.[event]
    return [
      ...layers.map(({ hooks }) => ({ groups: groupsIn(hooks) })),
      ...plugins.entries.flatMap(owner =>
        ((owner.mod && owner.plugin?.commandHooks) || []).map(table => ({ groups: groupsIn(table), owner })),
      ),
    ].filter(({ groups }) => groups != null)
  }
}

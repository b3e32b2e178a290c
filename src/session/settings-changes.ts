import { type Context, raiseClassic } from '../agent/context.ts'
import { messageOf } from '../base/errors.ts'
import { type Settings, settingsOf } from '../plugin/settings.ts'
import { WatchedPaths } from './watched-paths.ts'

const SOURCES = ['user', 'project', 'local'] as const

interface Host {
  /** Throws on a file that is broken. */
  read(): Settings
  apply(settings: Settings): void
}

/** While `classic.ConfigChange` is hooked, a saved settings file comes into force unless a hook blocks it. */
export class SettingsChanges {
  readonly paths: WatchedPaths
  #isWatching = false

  constructor(
    private readonly context: Context,
    private readonly host: Host,
  ) {
    this.paths = new WatchedPaths(context, 'classic.ConfigChange', file => void this.#hear(file))
  }

  /** After mods have loaded. */
  async watch(): Promise<void> {
    if (this.#isWatching || !this.context.kernel.isHooked('classic.ConfigChange')) return
    this.#isWatching = true
    await this.paths.watch(SOURCES.flatMap(source => this.context.settings().files[source] ?? []))
  }

  async #hear(file: string): Promise<void> {
    const { context, host } = this
    for (const source of SOURCES.filter(source => context.settings().files[source] === file)) {
      try {
        // Read first: what is saved while the hooks decide has yet to pass them.
        const saved = host.read().bySource[source]
        const { block } = await raiseClassic(
          context,
          'ConfigChange',
          { source: `${source}_settings`, file_path: file },
          {},
        )
        if (block !== undefined) throw new Error(block)
        const { merged: _, bySource, ...rest } = context.settings()
        host.apply(settingsOf({ ...bySource, [source]: saved }, rest))
      } catch (error) {
        context.kernel.trace.emit('notice', { text: `the change to ${file} is not in force: ${messageOf(error)}` })
      }
    }
  }
}

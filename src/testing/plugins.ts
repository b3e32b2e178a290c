import { entry } from '../base/maps.ts'
import type { CompileCache } from '../plugin/cache.ts'
import { inlinePlugin, type Plugin, readPlugin } from '../plugin/plugin.ts'
import type { Realm } from '../realm/realm.ts'

/** The plugins of one run. Each is compiled once, and every test runs its modules afresh. */
export class Plugins {
  /** Realms that a test is done with, reset for the next. */
  readonly spares = new Map<Plugin, Realm>()
  readonly #folders = new Map<string, Plugin>()
  readonly #inline = new Map<string, Plugin>()

  constructor(readonly cache?: CompileCache) {}

  /** Those that came from a folder, which are what coverage is about. */
  get read(): Plugin[] {
    return [...this.#folders.values()]
  }

  /** A test file's inline plugins are of no use to the next file, and each holds a realm. */
  forgetInline(): void {
    for (const plugin of this.#inline.values()) this.spares.delete(plugin)
    this.#inline.clear()
  }

  fromFolder(dir: string): Plugin {
    return entry(this.#folders, dir, () => readPlugin(dir, this.cache))
  }

  fromSource(name: string, root: string, source: string): Plugin {
    return entry(this.#inline, [name, root, source].join('\0'), () => inlinePlugin({ name, root, source }))
  }
}

import { inlinePlugin, type Plugin, readPlugin } from '../plugin/plugin.ts'

/** The plugins of one run. Each is compiled once, and every test gets a fresh realm from the same code. */
export class Plugins {
  readonly #folders = new Map<string, Plugin>()
  readonly #inline = new Map<string, Plugin>()

  /** Those that came from a folder, which are what coverage is about. */
  get read(): Plugin[] {
    return [...this.#folders.values()]
  }

  fromFolder(dir: string): Plugin {
    const plugin = this.#folders.get(dir) ?? readPlugin(dir)
    this.#folders.set(dir, plugin)
    return plugin
  }

  fromSource(name: string, root: string, source: string): Plugin {
    const key = [name, root, source].join('\0')
    const plugin = this.#inline.get(key) ?? inlinePlugin({ name, root, source })
    this.#inline.set(key, plugin)
    return plugin
  }
}

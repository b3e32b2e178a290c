import path from 'node:path'
import type { EngineState, PluginProvides } from 'claude-code'
import { InputError } from '../base/errors.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import { type Options, resolveOptions } from '../plugin/options.ts'
import type { Plugin } from '../plugin/plugin.ts'
import { filesWithIgnoredOptions, hooksDisabledBy, isEnabled, optionsFor, type Settings } from '../plugin/settings.ts'
import { describeTurnedOff } from '../plugin/trust.ts'
import { readWasm, sha256 } from '../plugin/wasm.ts'

export interface PluginListHost {
  readonly kernel: Kernel
  readonly settings: Settings
  readPlugin(dir: string): Plugin
  partsOf(plugin: Plugin): Promise<Partial<PluginProvides>>
  startMods(mods: readonly Mod[]): Promise<void>
  /** The mod is about to be turned off. */
  endMod(mod: Mod): Promise<void>
}

export interface PluginEntry {
  readonly dir: string
  /** As last read without a fault. */
  plugin?: Plugin
  mod?: Mod
  options?: Options
  /** Tells a save that changed something from one that did not. */
  fingerprint?: string
}

/** What these hooks decide was settled when the other mods loaded. */
const shapesOthers = (mod: Mod | undefined): boolean =>
  mod?.hooks.some(({ pattern }) => pattern === 'engine.create' || pattern === 'plugin.register') ?? false

/** Keeps the kernel's mods in step with the folders and the settings. */
export class PluginList {
  readonly entries: readonly PluginEntry[]
  /** Options set in this session, by mod. They go over the settings. */
  readonly overrides = new Map<string, Options>()

  constructor(
    private readonly host: PluginListHost,
    dirs: readonly string[],
  ) {
    this.entries = [...new Set(dirs.map(dir => path.resolve(dir)))].map(dir => ({ dir }))
  }

  /** The engine's `plugins` in `$.state`. One that never loaded is left out. */
  get states(): NonNullable<EngineState['plugins']> {
    return this.entries.flatMap(({ plugin, mod }) => {
      if (!plugin) return []
      const { name } = plugin
      if (!isEnabled(this.host.settings, name)) return { name, scope: 'session', state: 'disabled' }
      return mod ? { name, scope: 'session', state: mod.isLoaded ? 'enabled' : 'failed' } : []
    })
  }

  /** Loads, reloads or unloads what has changed among `entries`, then starts what it loaded. */
  async sync(entries: readonly PluginEntry[], isForced = false): Promise<void> {
    const before = this.entries.map(entry => entry.mod)
    const isChanged = (entry: PluginEntry, index: number): boolean => entry.mod !== before[index]
    for (const entry of entries) await this.#syncOne(entry, isForced)

    const changed = this.entries.filter(isChanged)
    if (changed.length === 0) return
    if (changed.some(entry => shapesOthers(entry.mod) || shapesOthers(before[this.entries.indexOf(entry)]))) {
      for (const entry of this.entries) if (entry.mod && !changed.includes(entry)) await this.#syncOne(entry, true)
    }
    await this.host.kernel.assemble()
    await this.host.startMods(this.entries.filter(isChanged).flatMap(({ mod }) => (mod?.isLoaded ? [mod] : [])))
  }

  async #syncOne(entry: PluginEntry, isForced: boolean): Promise<void> {
    const { kernel, settings } = this.host
    let running = entry.mod?.isLoaded ? entry.mod : undefined
    let name = entry.plugin?.name ?? path.basename(entry.dir)
    try {
      const plugin = this.host.readPlugin(entry.dir)
      name = plugin.name
      const twin = this.entries.find(other => other !== entry && other.mod?.name === name)
      if (twin) throw new InputError(`the name ${name} is taken by ${twin.dir}`, { file: entry.dir })
      entry.plugin = plugin
      const disabledBy = hooksDisabledBy(settings)
      if (disabledBy || !isEnabled(settings, name)) {
        if (running) await this.host.endMod(running)
        if (running) kernel.unload(running, 'disabled')
        entry.mod = running = undefined
        if (isEnabled(settings, name)) throw new InputError(`disableAllHooks is on in ${disabledBy}`)
        const text = describeTurnedOff(settings, name)
        if (text) kernel.trace.emit('notice', { text })
        return
      }
      for (const file of running ? [] : filesWithIgnoredOptions(settings, name)) {
        const text = `${file} cannot set the options of ${name}; move them to your own settings, or name it with --settings`
        kernel.trace.emit('notice', { text })
      }
      const options = resolveOptions(plugin.manifest, { ...optionsFor(settings, name), ...this.overrides.get(name) })
      entry.options = options
      kernel.trace.secrets.addOptions(plugin.manifest, options)
      const binaries = plugin.scan.wasm.map(use => sha256(readWasm(plugin.root, use).bytes))
      const fingerprint = JSON.stringify([
        plugin.manifest,
        options,
        [plugin.program, ...Object.values(plugin.clients ?? {})].map(each => each?.modules.map(({ code }) => code)),
        binaries,
      ])
      if (running && fingerprint === entry.fingerprint && !isForced) {
        if (plugin.program) running.realm.relocate(plugin.program)
        return
      }
      const parts = kernel.isHooked('plugin.register') ? await this.host.partsOf(plugin) : undefined
      entry.mod = await kernel.load({ plugin, options, parts, rank: this.entries.indexOf(entry), replaces: running })
      entry.fingerprint = fingerprint
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      const message = `${error.reason}${running ? ' (the version before is still running)' : ''}`
      const facts = { name: '', message, stack: '' }
      kernel.trace.emit('failure', { mod: name, where: 'load', kind: 'throw', error: facts, position: error.position })
    }
  }
}

import { entry } from '../../base/maps.ts'
import { Cause } from '../../kernel/cause.ts'
import type { Kernel } from '../../kernel/kernel.ts'
import type { Mod } from '../../kernel/mods/mod.ts'
import { BUILTINS } from '../../plugin/layout.ts'
import { linkProgram } from '../../plugin/link.ts'
import type { Plugin } from '../../plugin/plugin.ts'
import type { Program } from '../../plugin/program.ts'
import { Realm } from '../../realm/realm.ts'
import clients from './guest.ts?guest'
import { CLIENT_ENTRY, type ClientOutcome, type ClientStep } from './protocol.ts'

/** Compiled once, however many sessions load the plugin. */
const programs = new WeakMap<Plugin, Map<string, Program>>()

function programOf(plugin: Plugin, module: string): Program {
  const linked = entry(programs, plugin, () => new Map())
  return entry(linked, module, () => linkProgram(plugin.root, module, BUILTINS))
}

/** The realm in which one plugin's Client modules run. It is in no chain. */
export class ClientRealm {
  readonly mod: Mod
  readonly #added = new Set<Program>()
  readonly #handle: Promise<number>

  constructor(
    kernel: Kernel,
    private readonly plugin: Plugin,
  ) {
    const { name, root } = plugin
    const realm = new Realm({ ...kernel.realmOptions, name, root, extensions: [clients] })
    this.mod = kernel.attach(realm, name)
    this.#handle = new Promise(resolve => kernel.provide(CLIENT_ENTRY, (handle: number) => resolve(handle)))
    this.mod.register(CLIENT_ENTRY, {})
  }

  load(id: number, module: string): Promise<unknown> {
    const program = programOf(this.plugin, module)
    if (!this.#added.has(program)) this.mod.realm.add(program)
    this.#added.add(program)
    return this.take(id, { kind: 'load', file: program.entry })
  }

  async take(id: number, step: ClientStep): Promise<ClientOutcome> {
    const { mod } = this
    return (await mod.kernel.invoke(mod, await this.#handle, [id, step], Cause.unattended('Client'))) as ClientOutcome
  }
}

/** One realm for each plugin, started when its first Client is drawn. */
export class ClientRealms {
  readonly #realms = new Map<Plugin, ClientRealm>()

  constructor(private readonly kernel: Kernel) {}

  of(name: string): ClientRealm {
    const plugin = this.kernel.mods.find(mod => mod.name === name)?.slot.plugin
    if (!plugin) throw new Error(`${name} is not a plugin, so it has no Client modules`)
    return entry(this.#realms, plugin, () => new ClientRealm(this.kernel, plugin))
  }

  dispose(): void {
    for (const { mod } of this.#realms.values()) mod.release()
  }
}

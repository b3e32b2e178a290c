import { Cause } from '../../kernel/cause.ts'
import type { Kernel } from '../../kernel/kernel.ts'
import type { Mod } from '../../kernel/mods/mod.ts'
import type { Plugin } from '../../plugin/plugin.ts'
import type { Program } from '../../plugin/program.ts'
import { Realm } from '../../realm/realm.ts'
import clients from './guest.ts?guest'
import { CLIENT_ENTRY, type ClientOutcome, type ClientStep } from './protocol.ts'

/** Who waits for each realm's handle. Several may be starting at once. */
const starting = new WeakMap<Mod, (handle: number) => void>()

/** The realm in which one plugin's Client modules run. It is in no chain. */
export class ClientRealm {
  readonly mod: Mod
  readonly #added = new Set<Program>()
  readonly #handle: Promise<number>

  constructor(
    kernel: Kernel,
    readonly plugin: Plugin,
  ) {
    const { name, root } = plugin
    const realm = new Realm({ ...kernel.realmOptions, name, root, extensions: [clients] })
    this.mod = kernel.attach(realm, name)
    this.#handle = new Promise(resolve => starting.set(this.mod, resolve))
    kernel.provide(CLIENT_ENTRY, (handle: number, { mod }) => starting.get(mod)?.(handle))
    this.mod.register(CLIENT_ENTRY, {})
  }

  load(id: number, module: string): Promise<unknown> {
    const program = this.plugin.clients?.[module]
    if (!program) throw new Error('no Client element in the source names this module')
    if (!this.#added.has(program)) this.mod.realm.add(program)
    this.#added.add(program)
    return this.take(id, { kind: 'load', file: program.entry })
  }

  async take(id: number, step: ClientStep): Promise<ClientOutcome> {
    const { mod } = this
    return (await mod.kernel.invoke(mod, await this.#handle, [id, step], Cause.unattended('Client'))) as ClientOutcome
  }
}

/** One realm for each plugin, started when its first Client is drawn and again after a reload. */
export class ClientRealms {
  readonly #realms = new Map<string, ClientRealm>()

  constructor(private readonly kernel: Kernel) {}

  of(name: string): ClientRealm {
    const plugin = this.kernel.mods.find(mod => mod.name === name)?.slot.plugin
    if (!plugin) throw new Error(`${name} is not a plugin, so it has no Client modules`)
    const known = this.#realms.get(name)
    if (known?.plugin === plugin) return known
    known?.mod.release()
    const realm = new ClientRealm(this.kernel, plugin)
    this.#realms.set(name, realm)
    return realm
  }

  dispose(): void {
    for (const { mod } of this.#realms.values()) mod.release()
  }
}

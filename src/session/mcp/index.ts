import type { EngineState, EventOf, Origin } from 'claude-code'
import type { ToolSource } from '../../agent/tools/sources.ts'
import type { Handlers, Methods } from '../../kernel/events.ts'
import type { Mod } from '../../kernel/mods/mod.ts'
import { noticeOnce } from '../notice-once.ts'
import { type Declaration, declarationsOf } from './declarations.ts'
import type { McpHost, McpOptions } from './host.ts'
import type { Servers } from './servers.ts'

/** Hooks hear the caller as the provider, unless it names a server that is not its own. */
export const mcpMethods = (providerOf?: (server: string, mod: Mod) => Origin | undefined) =>
  ({
    'mcp.connect': {
      prepare: ({ server }: Pick<EventOf['mcp.connect'], 'server'>, { mod }) => ({
        server,
        provider: providerOf?.(server, mod) ?? { plugin: `${mod.name}@inline`, tier: mod.tier },
      }),
    },
  }) satisfies Methods

/** A session's MCP servers. The rest of this folder is loaded only once there is one, or a mod asks for one. */
export class McpServers {
  readonly #warn: (text: string) => void
  #declarations: readonly Declaration[] | undefined
  #loading: Promise<Servers> | undefined
  #servers: Servers | undefined
  #isClosed = false

  readonly tools: ToolSource = () => this.#servers?.tools() ?? []

  readonly methods = mcpMethods((server, mod) => this.#named(server, mod)?.provider)

  readonly handlers = {
    'mcp.call': async (e, call) => (await this.#load()).call(e, call, this.#declarations !== undefined),
    'mcp.connect': async ({ server }, { mod }) => (await this.#load()).connect(server, this.#named(server, mod)),
  } satisfies Handlers

  constructor(
    private readonly host: McpHost,
    private readonly options: McpOptions = {},
  ) {
    this.#warn = noticeOnce(host)
  }

  /** Reads what is declared, ends the servers that are gone, and offers the new ones to the hooks. It waits for no dial. */
  async sync(): Promise<void> {
    const declarations = this.#read()
    if (this.#loading || declarations.some(({ refusal }) => refusal?.reason !== 'unapproved')) {
      const servers = await this.#load()
      if (!this.#isClosed) await servers.sync(declarations)
    }
    this.#declarations = declarations
  }

  /** As mods read them in the engine's state. */
  get states(): EngineState['servers'] {
    return (this.#declarations ?? this.#read()).map(({ name, source: scope, refusal }) => ({
      ...{ name, scope },
      state: refusal ? 'disabled' : (this.#servers?.stateOf(name) ?? 'pending'),
    }))
  }

  close(): void {
    this.#isClosed = true
    this.#servers?.close()
  }

  #read(): Declaration[] {
    return declarationsOf(this.host, this.options, this.#warn)
  }

  /** A key of the caller's own comes first. */
  #named(server: string, mod: Mod): Declaration | undefined {
    const all = this.#declarations ?? this.#read()
    const own = all.find(({ key, plugin }) => key === server && plugin?.name === mod.name)
    return own ?? all.find(({ name }) => name === server)
  }

  #load(): Promise<Servers> {
    this.#loading ??= this.host.kernel.scheduler.track(import('./servers.ts')).then(({ Servers }) => {
      this.#servers = new Servers(this.host)
      return this.#servers
    })
    return this.#loading
  }
}

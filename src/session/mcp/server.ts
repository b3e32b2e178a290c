import type { EngineState, McpConnectResult, ToolMcpServer } from 'claude-code'
import { raiseClassic } from '../../agent/context.ts'
import type { Fields } from '../../api/methods.ts'
import { messageOf } from '../../base/errors.ts'
import { Cause } from '../../kernel/cause.ts'
import { expandServer, type McpServerConfig } from '../../plugin/mcp-config.ts'
import { resolveOptions } from '../../plugin/options.ts'
import { optionsFor } from '../../plugin/settings.ts'
import type { McpConnection, McpReply, McpRequest, McpTool } from '../../worlds/mcp.ts'
import { hookEnv } from '../hook-env.ts'
import type { Declaration } from './declarations.ts'
import type { McpHost } from './host.ts'

type ServerState = NonNullable<EngineState['servers']>[number]['state']

/** One server, from its first dial to the end of the session. */
export class Server {
  /** The latest dial. Unset while a hook holds the server back. */
  dialed: Promise<McpConnectResult> | undefined
  /** As `tool.describe` hooks hear them. */
  facts: ToolMcpServer = { type: 'stdio' }
  readonly #ending = new AbortController()
  #connection: McpConnection | undefined
  #isDown = false
  #state: ServerState = 'pending'

  constructor(
    private readonly host: McpHost,
    readonly declaration: Declaration,
  ) {}

  /** They stay listed while it is down, since the tools head the cached prefix. */
  get tools(): readonly McpTool[] {
    return this.#connection?.tools ?? []
  }

  get state(): ServerState {
    return this.#isDown ? 'failed' : this.#state
  }

  /** Dials once. It never rejects. */
  connect(): Promise<McpConnectResult> {
    this.dialed ??= this.#dial()
    return this.dialed
  }

  /** A server that has died is started again by the next call. */
  async call(tool: string, args: Fields, signal: AbortSignal): Promise<McpReply> {
    if (this.#isDown) this.dialed = undefined
    const status = await this.connect()
    if (!status.isConnected) throw new Error(status.message)
    return (this.#connection as McpConnection).call(tool, args, signal)
  }

  close(): void {
    this.#ending.abort()
  }

  async #dial(): Promise<McpConnectResult> {
    const { kernel, world, cwd } = this.host
    const { name, refusal, plugin } = this.declaration
    const { signal } = this.#ending
    const failure = (reason: 'auth' | 'failed' | 'policy' | 'unapproved', why: string): McpConnectResult => {
      this.#state = reason === 'auth' ? 'needs-auth' : reason === 'failed' ? reason : 'disabled'
      const message = `The MCP server "${name}" did not connect: ${why}`
      if (!signal.aborted && reason !== 'unapproved') kernel.trace.emit('notice', { text: message })
      return { isConnected: false, reason, message }
    }
    if (refusal) return failure(refusal.reason, refusal.why)
    const onClose = (): void => {
      this.#isDown = true
    }
    this.#isDown = false
    try {
      const env = { ...world.env, ...(await hookEnv(this.host, plugin)) }
      const config = this.#expand(env)
      const request = { name, config, cwd, env, signal, onClose, elicit: this.#elicit }
      this.#connection = await world.mcp.connect(request, world)
      this.#state = 'connected'
      return { isConnected: true, server: name }
    } catch (error) {
      if (this.#connection) onClose()
      return failure(Object(error).needsSignIn ? 'auth' : 'failed', messageOf(error))
    }
  }

  #expand(env: McpRequest['env']): McpServerConfig | undefined {
    const { settings, plugins, kernel } = this.host
    const { config: written, plugin } = this.declaration
    if (!written) return undefined
    const given = plugin && { ...optionsFor(settings, plugin.name), ...plugins.overrides.get(plugin.name) }
    const options = Object.entries(plugin ? resolveOptions(plugin.manifest, given) : {})
    const values = new Map([
      ...Object.entries(env),
      ...options.map(([key, value]) => [`user_config.${key}`, value] as const),
    ])
    const config = expandServer(written, name => values.get(name)?.toString())
    kernel.trace.secrets.addVariables(config.type === 'stdio' ? config.env : config.headers)
    const origin = config.type !== 'stdio' && URL.canParse(config.url) ? new URL(config.url).origin : 'null'
    this.facts = { type: config.type, ...(origin !== 'null' && { origin }) }
    return config
  }

  /** There is no form to fill in, so a request is cancelled, or declined where a hook blocks it. */
  readonly #elicit: McpRequest['elicit'] = async ({ message, requestedSchema }) => {
    const { context } = this.host.agent
    const about = { mcp_server_name: this.declaration.name, mode: 'form' } as const
    const options = { cause: Cause.unattended('classic.Elicitation') }
    const asking = { ...about, message, requested_schema: requestedSchema }
    const { block } = await raiseClassic(context, 'Elicitation', asking, options)
    if (block !== undefined) return { action: 'decline' }
    const after = await raiseClassic(context, 'ElicitationResult', { ...about, action: 'cancel' }, options)
    return { action: after.block === undefined ? 'cancel' : 'decline' }
  }
}

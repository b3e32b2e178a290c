import type { EventOf, McpConnectResult, McpToolResult, ToolCallInput, ToolCallResult } from 'claude-code'
import type { Tool } from '../../agent/tools/tool.ts'
import { withInput } from '../../api/tool-calls.ts'
import { toolUseId } from '../../base/ids.ts'
import type { Call } from '../../kernel/chain/call.ts'
import { dispatchCall } from '../../kernel/chain/call-path.ts'
import { accepts } from '../../kernel/chain/hooks.ts'
import { NOWHERE } from '../../kernel/chain/sink.ts'
import { SyncPromise } from '../../kernel/loop/sync-promise.ts'
import type { McpReply } from '../../worlds/mcp.ts'
import { type Declaration, declare } from './declarations.ts'
import type { McpHost } from './host.ts'
import { Server } from './server.ts'
import { contentOf, extrasOf, isHidden, spelled, toolOf } from './tools.ts'

/** How long the list of tools waits for servers that are starting. The tools of a slower one join a later request. */
const START_WAIT_MS = 10_000
/** The API refuses a whole request for one longer name. */
const MAX_TOOL_NAME = 128

/** Two keys of a plugin that start the same thing are one server. */
const identityOf = ({ name, config, plugin, refusal }: Declaration): string =>
  JSON.stringify([plugin?.root ?? name, config, refusal])

export class Servers {
  /** By name. A second name for a server leads to the first one's. */
  readonly #byName = new Map<string, Server>()
  #started: SyncPromise<unknown> | undefined
  #stopWaiting: (() => void) | undefined

  constructor(private readonly host: McpHost) {}

  async sync(declarations: readonly Declaration[]): Promise<void> {
    const wanted = new Map(declarations.map(one => [one.name, identityOf(one)]))
    for (const [name, server] of this.#byName) {
      const { declaration } = server
      const stands = (key: string): boolean => wanted.get(key) === identityOf(declaration)
      if (!stands(declaration.name)) server.close()
      if (!stands(declaration.name) || !stands(name)) this.#byName.delete(name)
    }
    const fresh = [...new Set(declarations.map(one => this.#serverOf(one)))].filter(({ dialed }) => !dialed)
    for (const server of fresh) await this.#offer(server)

    this.#stopWaiting?.()
    const started = new SyncPromise<unknown>()
    const cancel = this.host.world.clock.after(START_WAIT_MS, () => started.resolve(undefined))
    const stop = (): void => {
      cancel()
      started.resolve(undefined)
    }
    void Promise.all(this.#all().map(({ dialed }) => dialed)).then(stop)
    this.#started = started
    this.#stopWaiting = stop
  }

  stateOf(name: string): Server['state'] | undefined {
    return this.#byName.get(name)?.state
  }

  async tools(): Promise<Tool[]> {
    await this.#started
    const taken = new Set((await this.host.agent.registeredTools.list()).map(({ name }) => name))
    return this.#all()
      .flatMap(server => server.tools.filter(tool => !isHidden(tool)).map(tool => toolOf(server, tool)))
      .filter(({ name }) => name.length <= MAX_TOOL_NAME && !taken.has(name) && taken.add(name))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
  }

  async connect(name: string, declaration: Declaration | undefined): Promise<McpConnectResult> {
    if (declaration) return await this.#serverOf(declaration).connect()
    const message = `No MCP server "${name}" is in this plugin's manifest or in the session.`
    return { isConnected: false, reason: 'unlisted', message }
  }

  /** The bottom of `mcp.call`, which goes on as a `tool.call`. No server has joined before `hasStarted`. */
  async call(asked: EventOf['mcp.call'], call: Call, hasStarted: boolean): Promise<McpToolResult> {
    const { kernel, world, agent } = this.host
    const isMadeUp = world.mcp.scriptedServers !== undefined
    const known = this.#all().find(({ declaration }) => spelled(declaration.name) === spelled(asked.server))
    // A mod's own key in place of the server's name fails in Claude Code, so a simulation must not cover for it.
    const own = this.#byName.get(`plugin:${call.mod.name}:${asked.server}`)
    const server = known ?? (isMadeUp && hasStarted && !own ? this.#madeUp(asked.server) : undefined)
    const status = await server?.dialed
    const listed =
      server?.tools.find(({ name }) => name === asked.tool) ??
      (isMadeUp && status?.isConnected ? { name: asked.tool, inputSchema: {} } : undefined)
    if (!server || !listed || (isHidden(listed) && !asked.asApp)) {
      const hint =
        status?.isConnected === false ? `. ${status.message}` : own && `; its name is ${own.declaration.name}`
      throw new Error(`no connected MCP tool "${asked.tool}" on a server named "${asked.server}"${hint ?? ''}`)
    }

    let reply: McpReply | undefined
    const tool = toolOf(server, listed, given => {
      reply = given
    })
    const e = withInput({ tool: tool.name, tool_use_id: toolUseId(world.randomUUID()) }, asked.args)
    const inner = call.derive({ method: 'tool.call' })
    call.onCancel(() => inner.cancel())
    const core = (passed: ToolCallInput, below: Call) => agent.main.tools.callForMod(passed, below, tool)
    const answer = (await dispatchCall(kernel, inner, e, NOWHERE, core)) as ToolCallResult
    const { deny, isError = false, result, text } = answer
    if (deny !== undefined) throw call.error(`(${asked.server}, ${asked.tool}) refused: ${deny}`)
    const content = contentOf((isError ? text : answer.content) ?? result)
    return { content, isError, ...(reply && !this.#mayBeRedacted(e) && extrasOf(reply)) }
  }

  close(): void {
    this.#stopWaiting?.()
    for (const server of this.#all()) server.close()
  }

  #all(): Server[] {
    return [...new Set(this.#byName.values())]
  }

  #serverOf(declaration: Declaration): Server {
    const isSame = (other: Server): boolean => identityOf(other.declaration) === identityOf(declaration)
    const server = this.#byName.get(declaration.name) ?? this.#all().find(isSame) ?? new Server(this.host, declaration)
    this.#byName.set(declaration.name, server)
    return server
  }

  #madeUp(name: string): Server {
    const server = new Server(this.host, declare(name, 'dynamic'))
    void server.connect()
    return server
  }

  /** A hook that answers without `next` holds the server back, until a mod calls `$.mcp.connect`. */
  async #offer(server: Server): Promise<void> {
    const { name, provider, refusal } = server.declaration
    let isLetThrough = refusal !== undefined
    const core = (): McpConnectResult => {
      isLetThrough = true
      return { isConnected: true, server: name }
    }
    if (!refusal) await this.host.kernel.raise('mcp.connect', { server: name, provider }, { core })
    if (isLetThrough) void server.connect()
  }

  /** A hook may have taken something out of the result, and what stands beside it would bring that back. */
  #mayBeRedacted(e: ToolCallInput): boolean {
    const { kernel } = this.host
    const hearsCall = (event: string): boolean => kernel.hooks.hearing(event).some(hook => accepts(hook, event, e))
    return (
      ['tool.call', 'tool.run'].some(hearsCall) || kernel.isHooked('mcp.call') || kernel.isHooked('classic.PostToolUse')
    )
  }
}

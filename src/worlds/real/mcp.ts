import { Client } from '@modelcontextprotocol/client'
import manifest from '../../../package.json' with { type: 'json' }
import { messageOf } from '../../base/errors.ts'
import { MAX_TIMEOUT_MS } from '../../base/units.ts'
import type { Mcp, McpReply, McpTool } from '../mcp.ts'
import { ProcessTransport, remoteTransport } from './mcp-transports.ts'

const CONNECT_MS = 30_000
const CALL_MS = 600_000

const timeoutOf = (given: string | undefined, fallback: number): number =>
  Number(given) > 0 ? Math.min(Number(given), MAX_TIMEOUT_MS) : fallback

export const connect: Mcp['connect'] = async (
  { config, cwd, env, signal, onClose, elicit },
  { processes, network },
) => {
  signal.throwIfAborted()
  if (!config) throw new Error('it has no command or url')
  const transport =
    config.type === 'stdio'
      ? new ProcessTransport(processes, { argv: [config.command, ...config.args], cwd, env: { ...env, ...config.env } })
      : remoteTransport(network, config)
  const client = new Client({ name: manifest.name, version: manifest.version }, { capabilities: { elicitation: {} } })
  const timeout = timeoutOf(env.MCP_TIMEOUT, CONNECT_MS)
  let tools: readonly McpTool[] = []
  const listTools = async (): Promise<void> => {
    if (client.getServerCapabilities()?.tools)
      ({ tools } = await client.listTools({}, { timeout, cacheMode: 'refresh' }))
  }
  client.setRequestHandler('elicitation/create', ({ params }) => elicit(params))
  // If the new list cannot be had, the old one stands.
  client.setNotificationHandler('notifications/tools/list_changed', () => listTools().catch(() => {}))

  const close = (): void => void transport.close().catch(() => {})
  signal.addEventListener('abort', close)
  let timer: NodeJS.Timeout | undefined
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer within ${timeout}ms (MCP_TIMEOUT)`)), timeout).unref()
  })
  try {
    await Promise.race([late, client.connect(transport, { timeout }).then(listTools)])
  } catch (error) {
    const fault = (transport instanceof ProcessTransport && transport.fault) || messageOf(error)
    close()
    const { status, code } = Object(error)
    throw Object.assign(new Error(fault), { needsSignIn: (status ?? code) === 401 })
  } finally {
    clearTimeout(timer)
  }
  client.onclose = onClose

  const callOptions = { timeout: timeoutOf(env.MCP_TOOL_TIMEOUT, CALL_MS) }
  return {
    get tools() {
      return tools
    },
    call: (name, args, signal) =>
      client.callTool({ name, arguments: args }, { ...callOptions, signal }) as Promise<McpReply>,
  }
}

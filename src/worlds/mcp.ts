import type { McpContentBlock } from 'claude-code'
import type { Fields } from '../api/methods.ts'
import type { McpServerConfig } from '../plugin/mcp-config.ts'
import type { Network, Processes, ProcessRequest } from './world.ts'

/** As the server lists it. */
export interface McpTool {
  readonly name: string
  readonly description?: string | undefined
  readonly inputSchema: Fields
  readonly _meta?: Fields | undefined
}

/** As the server sent it. */
export interface McpReply {
  readonly content: readonly McpContentBlock[]
  readonly isError?: boolean | undefined
  readonly structuredContent?: unknown
  readonly _meta?: Fields | undefined
}

export interface McpRequest extends Pick<ProcessRequest, 'cwd' | 'env'> {
  readonly name: string
  /** Unset for a server that only a virtual world has. */
  readonly config: McpServerConfig | undefined
  /** Ends the server, connected or not. */
  readonly signal: AbortSignal
  onClose(): void
  /** The server asks the person for something. */
  elicit(request: { message: string; requestedSchema?: Fields }): Promise<{ action: 'cancel' | 'decline' }>
}

export interface McpConnection {
  /** As last listed. */
  readonly tools: readonly McpTool[]
  call(tool: string, args: Fields, signal: AbortSignal): Promise<McpReply>
}

export interface Mcp {
  /** Set where answers are made up: any server has any tool, and these are connected though nothing declares them. */
  readonly scriptedServers?: readonly string[]
  /** `via` is the session's world, in which a host may have replaced either part. */
  connect(request: McpRequest, via: { processes: Processes; network: Network }): Promise<McpConnection>
}

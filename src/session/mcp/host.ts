import type { Agent } from '../../agent/agent.ts'
import type { Kernel } from '../../kernel/kernel.ts'
import type { McpServerConfigs } from '../../plugin/mcp-config.ts'
import type { Settings } from '../../plugin/settings.ts'
import type { HookEnvHost } from '../hook-env.ts'
import type { PluginList } from '../plugin-list.ts'

/** What MCP servers need of their session. */
export interface McpHost extends HookEnvHost {
  readonly kernel: Kernel
  readonly settings: Settings
  readonly plugins: PluginList
  readonly agent: Agent
}

export interface McpOptions {
  /** Those that the person or the host named. */
  readonly servers?: McpServerConfigs
  /** Looks for the project's `.mcp.json` on the disk. */
  readonly readsProject?: boolean
  /** Only `servers` count. */
  readonly isStrict?: boolean | undefined
}

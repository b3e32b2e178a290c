import type { PluginProvides } from 'claude-code'
import type { AgentHost } from '../agent/context.ts'
import { ofPlugin } from '../agent/skills/discover.ts'
import { pluginAgents } from '../plugin/agent-files.ts'
import { readPluginServers, serverEntryOf } from '../plugin/mcp-config.ts'
import type { Plugin } from '../plugin/plugin.ts'

/** What `plugin.register` hooks are told of the parts that a plugin keeps in other files. */
export async function partsOf(host: AgentHost, plugin: Plugin): Promise<Partial<PluginProvides>> {
  const found = await ofPlugin(host, plugin)
  // A broken part is told of where it is loaded.
  const skip = (): void => {}
  const servers = [...readPluginServers(plugin, skip)].sort(([a], [b]) => (a < b ? -1 : 1))
  return {
    mcpServers: servers.map(entry => serverEntryOf(...entry)),
    agents: pluginAgents(plugin, skip).map(({ name }) => `${plugin.name}:${name}`),
    skills: found.filter(({ folder }) => folder).map(({ id }) => id),
    commands: found.filter(({ folder }) => !folder).map(({ id }) => id),
  }
}

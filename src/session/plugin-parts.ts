import type { PluginProvides } from 'claude-code'
import type { AgentHost } from '../agent/context.ts'
import { ofPlugin } from '../agent/skills/discover.ts'
import type { Plugin } from '../plugin/plugin.ts'

/** What `plugin.register` hooks are told of the parts that a plugin keeps in other files. */
export async function partsOf(host: AgentHost, plugin: Plugin): Promise<Partial<PluginProvides>> {
  const found = await ofPlugin(host, plugin)
  return {
    skills: found.filter(({ folder }) => folder).map(({ id }) => id),
    commands: found.filter(({ folder }) => !folder).map(({ id }) => id),
  }
}

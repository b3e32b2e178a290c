import path from 'node:path'
import type { PluginRegisterInput } from 'claude-code'
import type { Fields } from '../../api/methods.ts'
import type { Plugin } from '../../plugin/plugin.ts'

/** What a plugin can provide besides its hooks module. tickover loads none of it. */
const UNLOADED = {
  hooks: [],
  mcpServers: [],
  lspServers: [],
  monitors: [],
  skills: [],
  commands: [],
  agents: [],
  outputStyles: [],
  themes: [],
  workflows: [],
  bin: [],
}

const ifAny = (name: string, lists: Record<string, readonly unknown[]>): Fields =>
  Object.values(lists).some(list => list.length > 0) ? { [name]: lists } : {}

/** What the hooks on `plugin.register` are told of a plugin. */
export function factsOf({ name, root, manifest, scan, program }: Plugin): Omit<PluginRegisterInput, 'tier'> {
  const { kept, ...state } = scan.state
  const uses = {
    events: [...new Set(scan.hooks.map(hook => hook.event))],
    calls: scan.calls,
    ...ifAny('env', scan.env),
    ...ifAny('state', { ...state, ...(kept.length > 0 && { kept }) }),
  }
  const modules = program ? [{ path: path.relative(root, program.entry).replaceAll(path.sep, '/') }] : []
  const provides = { modules, ...UNLOADED }
  const hosts = { named: [], unread: [], declared: { plugin: false, servers: [] } }
  return { name, root, version: manifest.version, provenance: `${name}@inline`, uses, provides, unread: [], hosts }
}

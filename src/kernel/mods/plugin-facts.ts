import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { PluginProvides, PluginRegisterInput } from 'claude-code'
import type { Fields } from '../../api/methods.ts'
import { hookEntriesOf } from '../../plugin/hook-entries.ts'
import type { Plugin } from '../../plugin/plugin.ts'

/** Where nobody has looked for them. */
const NO_PARTS = {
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
export function factsOf(plugin: Plugin, parts?: Partial<PluginProvides>): Omit<PluginRegisterInput, 'tier'> {
  const { name, root, manifest, scan, program } = plugin
  const { kept, ...state } = scan.state
  const uses = {
    events: [...new Set(scan.hooks.map(hook => hook.event))],
    calls: scan.calls,
    ...ifAny('env', scan.env),
    ...ifAny('state', { ...state, ...(kept.length > 0 && { kept }) }),
  }
  const modules = program ? [{ path: path.relative(root, program.entry).replaceAll(path.sep, '/') }] : []
  const provides = { modules, hooks: hookEntriesOf(plugin), ...NO_PARTS, ...parts }
  const hosts = { named: [], unread: [], declared: { plugin: false, servers: [] } }
  return { name, root, version: manifest.version, provenance: `${name}@inline`, uses, provides, unread: [], hosts }
}

/** The lists of `provides` from which a `plugin.register` hook took something. */
export const narrowedIn = (given: PluginProvides, passed: unknown): Partial<PluginProvides> =>
  Object.fromEntries(
    Object.entries(Object(passed)).filter(
      ([kind, list]) => Array.isArray(list) && !isDeepStrictEqual(list, Reflect.get(given, kind)),
    ),
  )

/** Of a list that was narrowed, only what is left in it loads. */
export const isAdmitted = (
  narrowed: Partial<PluginProvides> | undefined,
  kind: keyof PluginProvides,
  entry: unknown,
): boolean => narrowed?.[kind]?.some(left => isDeepStrictEqual(left, entry)) ?? true

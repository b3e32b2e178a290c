// Which MCP servers a session has, and from where.
import path from 'node:path'
import type { Origin } from 'claude-code'
import type { InputError } from '../../base/errors.ts'
import { isAdmitted } from '../../kernel/mods/plugin-facts.ts'
import { type McpServerConfig, readPluginServers, readProjectServers, serverEntryOf } from '../../plugin/mcp-config.ts'
import type { Plugin } from '../../plugin/plugin.ts'
import { isEnabled } from '../../plugin/settings.ts'
import { isTrusted } from '../../plugin/trust.ts'
import type { McpHost, McpOptions } from './host.ts'

export interface Declaration {
  /** As `$.mcp.call` takes it. */
  readonly name: string
  readonly key: string
  readonly source: 'dynamic' | 'plugin' | 'project'
  readonly provider: Origin
  readonly config: McpServerConfig | undefined
  readonly plugin?: Plugin
  /** Why it may not start. */
  readonly refusal?: { readonly reason: 'policy' | 'unapproved'; readonly why: string } | undefined
}

export const declare = (key: string, source: Declaration['source'], config?: McpServerConfig): Declaration => ({
  ...{ name: key, key, source, config },
  provider: { plugin: `mcp:${key}`, tier: 'user' },
})

function withDenial(declaration: Declaration, denied: readonly string[]): Declaration {
  const { config, refusal } = declaration
  const covering = config?.type === 'stdio' ? ['process', 'process.spawn'] : ['http', 'http.fetch']
  const denial = config && denied.find(name => covering.includes(name))
  return denial && !refusal
    ? { ...declaration, refusal: { reason: 'policy', why: `refused by --deny ${denial}` } }
    : declaration
}

function ofProject({ cwd, settings }: McpHost, warn: (text: string) => void): Declaration[] {
  const file = path.join(cwd, '.mcp.json')
  const isApproved = isTrusted(settings, 'project')
  const configs = readProjectServers(file, error => isApproved && warn(error.message))
  const why = `if you trust ${file}, add --setting-sources ${[...(settings.named ?? []), 'project']}`
  if (!isApproved && configs.size > 0 && settings.named?.length !== 0)
    warn(`left out the project's MCP servers: ${why}`)
  const refusal = isApproved ? undefined : ({ reason: 'unapproved', why } as const)
  const turnedOff = [settings.merged.disabledMcpjsonServers].flat()
  return [...configs]
    .filter(([key]) => !turnedOff.includes(key))
    .map(([key, config]) => ({ ...declare(key, 'project', config), refusal }))
}

function ofPlugins({ plugins, settings }: McpHost, warn: (text: string) => void): Declaration[] {
  return plugins.entries.flatMap(({ plugin, mod }) => {
    // A plugin that was refused, or did not load, starts nothing.
    if (!plugin || !mod || !isEnabled(settings, plugin.name)) return []
    const provider = { plugin: `${plugin.name}@inline`, tier: mod.tier }
    const configs = readPluginServers(plugin, (error: InputError) => warn(error.message))
    const admitted = [...configs].filter(entry => isAdmitted(mod.slot.narrowed, 'mcpServers', serverEntryOf(...entry)))
    return admitted.map(([key, config]) => ({
      ...declare(key, 'plugin', config),
      ...{ name: `plugin:${plugin.name}:${key}`, provider, plugin },
    }))
  })
}

/** Of two with one name, the later counts. */
export function declarationsOf(host: McpHost, options: McpOptions, warn: (text: string) => void): Declaration[] {
  const { servers = [], readsProject, isStrict } = options
  const all = [
    ...(readsProject && !isStrict ? ofProject(host, warn) : []),
    ...(host.world.mcp.scriptedServers ?? []).map(name => declare(name, 'dynamic')),
    ...[...servers].map(([key, config]) => declare(key, 'dynamic', config)),
    ...(isStrict ? [] : ofPlugins(host, warn)),
  ]
  return [...new Map(all.map(one => [one.name, withDenial(one, host.kernel.denied)])).values()]
}

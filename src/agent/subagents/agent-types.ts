// Every kind of subagent that a session can start.

import path from 'node:path'
import type { AgentSpec, Origin } from 'claude-code'
import { decodeText } from '../../base/decode.ts'
import { messageOf } from '../../base/errors.ts'
import { LIMITS } from '../../base/limits.ts'
import { attempt } from '../../kernel/loop/sync-promise.ts'
import type { Mod } from '../../kernel/mods/mod.ts'
import { isAdmitted } from '../../kernel/mods/plugin-facts.ts'
import { parseAgentFile, pluginAgents } from '../../plugin/agent-files.ts'
import type { Plugin } from '../../plugin/plugin.ts'
import type { Settings } from '../../plugin/settings.ts'
import type { Agent } from '../agent.ts'
import type { Context } from '../context.ts'
import { pathWithin, realPathOf } from '../permissions/paths.ts'
import { BUILT_IN_TYPES } from './built-in-types.ts'

/** `name` is whole, with its plugin's name before it. */
export interface AgentType extends AgentSpec {
  readonly source: string
  readonly provider: Origin
}

const loosely = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '')

/** As in Claude Code, a name may differ in case, spaces and dashes. */
export function pick(types: readonly AgentType[], wanted: string): AgentType {
  const close = types.filter(({ name }) => loosely(name) === loosely(wanted))
  const type = close.length === 1 ? close[0] : close.find(({ name }) => name === wanted)
  if (type) return type
  throw new Error(`No agent type "${wanted}" is available. There are: ${types.map(({ name }) => name).join(', ')}.`)
}

const ofMod = (spec: AgentSpec, { name: plugin, tier }: Mod): AgentType => ({
  ...spec,
  ...{ name: `${plugin}:${spec.name}`, source: 'plugin', provider: { plugin: `${plugin}@inline`, tier } },
})

/** A cloned repository may bring these. They start nothing and cannot widen permission, so they need no trust. */
async function projectAgents({ kernel, world: { files }, cwd }: Context): Promise<AgentType[]> {
  const folder = path.join(cwd, '.claude', 'agents')
  const entries = await attempt(() => files.list(folder)).recover(() => [])
  if (entries.length === 0) return []
  // A link could make any file on the machine a prompt.
  const [root, real] = [await realPathOf(files, cwd), await realPathOf(files, folder)]
  if (!root || !real || pathWithin(root, real) === undefined) {
    kernel.trace.emit('notice', { text: `${folder} is left out: it is a link that leads out of the project` })
    return []
  }
  const types: AgentType[] = []
  const names = entries.filter(({ name, kind, isLink }) => kind === 'file' && !isLink && /\.md$/i.test(name))
  for (const file of names.map(({ name }) => path.join(folder, name)).sort()) {
    try {
      const spec = parseAgentFile(decodeText(await files.read(file, 0, LIMITS.bytes)), file)
      types.push({ ...spec, source: 'projectSettings', provider: { plugin: 'project', tier: 'user' } })
    } catch (error) {
      kernel.trace.emit('notice', { text: `${file} is not an agent type: ${messageOf(error)}` })
    }
  }
  return types
}

export class AgentTypes {
  /** A reload makes a new `Plugin`, so its files are read again. */
  readonly #inFiles = new WeakMap<Plugin, AgentSpec[]>()
  #inProject: { readonly settings: Settings; readonly types: Promise<AgentType[]> } | undefined

  constructor(private readonly agent: Agent) {}

  builtIn(spec: AgentSpec): AgentType {
    return { ...spec, source: 'built-in', provider: { plugin: 'engine', tier: 'core' } }
  }

  /** Of two with one name, the registered one stands. */
  async all(): Promise<AgentType[]> {
    const { registeredAgents, context } = this.agent
    const types = [
      ...BUILT_IN_TYPES.map(this.builtIn),
      ...(await this.#ofProject()),
      ...context.kernel.mods.flatMap(mod => this.#filesOf(mod).map(spec => ofMod(spec, mod))),
      ...registeredAgents.list().map(({ mod, spec }) => ofMod(spec, mod)),
    ]
    return [...new Map(types.map(type => [type.name, type])).values()]
  }

  async named(name: string): Promise<AgentType> {
    return pick(await this.all(), name)
  }

  /** Read again when the settings are. */
  #ofProject(): Promise<AgentType[]> {
    const { context } = this.agent
    const settings = context.settings()
    if (this.#inProject?.settings !== settings) this.#inProject = { settings, types: projectAgents(context) }
    return this.#inProject.types
  }

  #filesOf({ slot: { plugin, narrowed } }: Mod): AgentSpec[] {
    if (!plugin) return []
    const warn = (text: string): void => this.agent.context.kernel.trace.emit('notice', { mod: plugin.name, text })
    const specs = this.#inFiles.get(plugin) ?? pluginAgents(plugin, warn)
    this.#inFiles.set(plugin, specs)
    return specs.filter(({ name }) => isAdmitted(narrowed, 'agents', `${plugin.name}:${name}`))
  }
}

import type { ToolSpec } from 'claude-code'
import type { MaybeAsync } from '../../kernel/loop/sync-promise.ts'
import type { Mod } from '../../kernel/mods/mod.ts'
import type { Context } from '../context.ts'
import type { Tool } from './tool.ts'

/** Asked at every request and call. Its order must not change, since the tools head the cached prefix. */
export type ToolSource = () => MaybeAsync<readonly Tool[]>

/** Imported on first use, so that a command alone does not load them. */
export function builtInTools(context: Context): ToolSource {
  const { scheduler } = context.kernel
  let tools: Promise<Tool[]> | undefined
  return async () => {
    tools ??= scheduler.track(import('./builtin/index.ts')).then(({ toolsFor }) => toolsFor(context))
    return await tools
  }
}

/** The shape of an MCP tool's result, which a registered tool shares. */
function checkTextOrBlocks(result: unknown): string | undefined {
  const isBlocks = Array.isArray(result) && result.every(block => typeof block?.type === 'string')
  const fits = result === undefined || typeof result === 'string' || isBlocks
  return fits ? undefined : 'it must be a text or a list of blocks; JSON.stringify an object'
}

/** A tool that only a hook can answer. */
export const hookedTool = (name: string, { description, inputSchema }: ToolSpec, owner: string): Tool => ({
  ...{ name, description, inputSchema: { type: 'object', ...inputSchema } },
  parse(input) {
    const missing = [inputSchema?.required ?? []].flat().find(key => input[String(key)] === undefined)
    if (missing) throw new Error(`the parameter ${missing} is missing`)
    return input
  },
  async run() {
    throw new Error(`${owner} has no hook for it; write on('tool.run', { tool: '${name}' }, () => ({ result }))`)
  },
})

/** The tools of `$.tool.register`. */
export class RegisteredTools {
  readonly #tools = new Map<string, Tool>()

  readonly list: ToolSource = () =>
    [...this.#tools.values()].filter(({ mod }) => mod?.isLoaded).sort((a, b) => (a.name < b.name ? -1 : 1))

  /** Gives the name that the model calls it by. */
  add(mod: Mod, spec: ToolSpec): string {
    const name = `mcp__${mod.name.replace(/[^\w-]/g, '_')}__${spec.name}`
    this.#tools.set(name, { ...hookedTool(name, spec, mod.name), mod, checkResult: checkTextOrBlocks })
    return name
  }

  remove(mod: Mod, name: string): void {
    if (this.#tools.get(name)?.mod === mod) this.#tools.delete(name)
  }
}

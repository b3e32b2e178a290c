import type { ToolSpec } from 'claude-code'
import type { Scheduler } from '../../kernel/loop/scheduler.ts'
import type { MaybeAsync } from '../../kernel/loop/sync-promise.ts'
import type { Mod } from '../../kernel/mods/mod.ts'
import type { Tool } from './tool.ts'

/** Asked at every request and call. Its order must not change, since the tools head the cached prefix. */
export type ToolSource = () => MaybeAsync<readonly Tool[]>

/** Imported on first use, so that a command alone does not load them. */
export function builtInTools(scheduler: Scheduler): ToolSource {
  let loading: Promise<{ BUILTIN_TOOLS: readonly Tool[] }> | undefined
  return async () => {
    loading ??= scheduler.track(import('./builtin/index.ts'))
    return (await loading).BUILTIN_TOOLS
  }
}

/** The tools of `$.tool.register`. */
export class RegisteredTools {
  readonly #tools = new Map<string, Tool>()

  readonly list: ToolSource = () =>
    [...this.#tools.values()].filter(({ mod }) => mod?.isLoaded).sort((a, b) => (a.name < b.name ? -1 : 1))

  /** Gives the name that the model calls it by. */
  add(mod: Mod, { name: given, description, inputSchema, isReadOnly }: ToolSpec): string {
    const name = `mcp__${mod.name.replace(/[^\w-]/g, '_')}__${given}`
    this.#tools.set(name, {
      ...{ name, mod, description, isReadOnly, inputSchema: { type: 'object', ...inputSchema } },
      parse(input) {
        const missing = [inputSchema?.required ?? []].flat().find(key => input[String(key)] === undefined)
        if (missing) throw new Error(`the parameter ${missing} is missing`)
        return input
      },
      async run() {
        throw new Error(`${mod.name} has no hook for it; write on('tool.run', { tool: '${name}' }, () => ({ result }))`)
      },
    })
    return name
  }

  remove(mod: Mod, name: string): void {
    if (this.#tools.get(name)?.mod === mod) this.#tools.delete(name)
  }
}

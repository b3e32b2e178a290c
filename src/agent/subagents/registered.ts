import type { AgentSpec } from 'claude-code'
import type { Mod } from '../../kernel/mods/mod.ts'

/** The agent types of `$.agent.register`. */
export class RegisteredAgents {
  readonly #agents = new Map<string, { readonly mod: Mod; readonly spec: AgentSpec }>()

  list(): { readonly mod: Mod; readonly spec: AgentSpec }[] {
    return [...this.#agents.values()].filter(({ mod }) => mod.isLoaded)
  }

  /** Gives the name of the type. */
  add(mod: Mod, spec: AgentSpec): string {
    const name = `${mod.name}:${spec.name}`
    this.#agents.set(name, { mod, spec })
    return name
  }

  remove(mod: Mod, name: string): void {
    if (this.#agents.get(name)?.mod === mod) this.#agents.delete(name)
  }
}

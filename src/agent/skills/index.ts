import type { AgentHost } from '../context.ts'
import type { Attachment } from '../conversation/attachments.ts'
import type { AgentLoop } from '../loop/agent-loop.ts'
import type { ToolSource } from '../tools/sources.ts'
import type { Tool } from '../tools/tool.ts'
import { flagOf, type Skill } from './skill.ts'

const MAX_DESCRIPTION = 1536

/** A session's Markdown commands and skills. They are read at first need, so a mod's command loads none of this. */
export class Skills {
  #known: { readonly under: readonly unknown[]; readonly skills: Promise<Skill[]> } | undefined
  #tool: Promise<Tool[]> | undefined
  /** By a conversation's rows, which a compaction replaces: the listing that the model has read. */
  readonly #listed = new WeakMap<object, string>()

  constructor(
    private readonly host: AgentHost,
    private readonly loops: ReadonlyMap<string | undefined, AgentLoop>,
  ) {}

  /** Read again after `/clear`, `/reload-plugins` and a plugin's reload. */
  all(): Promise<Skill[]> {
    const { kernel, settings, id, plugins } = this.host
    const under = [settings, id, ...plugins.entries.map(({ mod }) => mod)]
    const known = this.#known
    if (known?.under.length === under.length && known.under.every((each, at) => each === under[at])) return known.skills
    const read = async (): Promise<Skill[]> =>
      (await kernel.scheduler.track(import('./discover.ts'))).discover(this.host)
    this.#known = { under, skills: read() }
    return this.#known.skills
  }

  /** A hook has answered `reloadSkills`. */
  forget(): void {
    this.#known = undefined
  }

  async forModel(): Promise<Skill[]> {
    return (await this.all()).filter(skill => flagOf(skill, 'disable-model-invocation') !== 'true')
  }

  readonly tools: ToolSource = () => {
    const { kernel } = this.host
    const load = async (): Promise<Tool[]> => [
      (await kernel.scheduler.track(import('./skill-tool.ts'))).skillTool(this, this.loops),
    ]
    this.#tool ??= load()
    return this.#tool
  }

  /** The skills that a loop can call, unless it has been told already. */
  async listingFor({ conversation: { rows }, tools }: AgentLoop): Promise<Attachment[]> {
    const lines = (await this.forModel()).map(({ id, description, frontmatter }) =>
      `- ${id}: ${description} ${frontmatter.when_to_use ?? ''}`.slice(0, MAX_DESCRIPTION).toWellFormed().trim(),
    )
    const text = `The Skill tool has these skills:\n\n${lines.join('\n')}`
    if (lines.length === 0 || this.#listed.get(rows) === text) return []
    this.#listed.set(rows, text)
    const tool = (await tools.all()).find(({ name }) => name === 'Skill')
    return tool && !tools.permissions.refusesWhole(tool) ? [{ type: 'skill_listing', text }] : []
  }
}

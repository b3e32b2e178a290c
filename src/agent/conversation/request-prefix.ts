import type { EventOf, PromptComposeInput, PromptComposeResult } from 'claude-code'
import { entry } from '../../base/maps.ts'
import type { Cause } from '../../kernel/cause.ts'
import type { Answer } from '../../kernel/events.ts'
import { type Context, loopOf } from '../context.ts'
import type { Tool } from '../tools/tool.ts'
import { providerOf, type Toolbox } from '../tools/toolbox.ts'
import { systemSections } from './instructions.ts'

type Cached = 'prompt.section' | 'tool.describe' | 'tool.offer'

/**
 * The system prompt and the tools of one conversation, as the hooks leave them. A hook is asked about each part once,
 * until a mod invalidates its event. They head the prefix that the cache and each thinking block are bound to, so what
 * was sent stands until a compaction, unless a later answer has `breakPromptCache`.
 */
export class RequestPrefix {
  readonly #answers = new Map<string, Map<string, unknown>>()
  /** Null for a tool that a hook hid. One that has gone stays listed, and a call of it fails. */
  readonly #sentTools = new Map<string, Tool | null>()
  #sentSystem: { readonly text: string; readonly turnId: string } | undefined
  readonly #sections = new Map<string, string | null>()
  #isSystemOutdated = false

  constructor(private readonly context: Context) {}

  forget(event: string): void {
    this.#answers.delete(event)
  }

  /** The next request takes the latest answers. */
  renew(): void {
    this.#answers.delete('tool.describe')
    this.#sentTools.clear()
    this.#sentSystem = undefined
  }

  async tools(toolbox: Toolbox, cause: Cause): Promise<Tool[]> {
    for (const tool of await toolbox.all()) {
      const sent = this.#sentTools.get(tool.name)
      if (!sent && toolbox.permissions.refusesWhole(tool)) {
        this.#sentTools.set(tool.name, null)
        continue
      }
      const about = { tool: tool.name, provider: providerOf(tool) }
      const offer = await this.#ask('tool.offer', { ...about, for: 'list', ...loopOf(this.context) }, cause, () => ({
        isOffered: true,
      }))
      if (sent === undefined || offer.breakPromptCache ? !offer.isOffered : sent === null) {
        this.#sentTools.set(tool.name, null)
        continue
      }
      const e = { ...about, description: tool.description, ...(tool.server && { mcpServer: tool.server.facts }) }
      const answer = await this.#ask('tool.describe', e, cause, ({ description }) => ({ description }))
      const { description } = sent && !answer.breakPromptCache ? sent : answer
      // A new schema does not wait: calls that follow the old one would fail.
      this.#sentTools.set(tool.name, { ...tool, description })
    }
    return [...this.#sentTools.values()].filter(tool => tool !== null)
  }

  get sentSystem(): string | undefined {
    return this.context.subagent?.systemPrompt ?? this.#sentSystem?.text
  }

  /** The hooks are asked once a turn. */
  async systemPrompt(turnId: string, model: string, tools: readonly Tool[], cause: Cause): Promise<string> {
    const { kernel, subagent } = this.context
    if (subagent?.systemPrompt !== undefined) return subagent.systemPrompt
    if (this.#sentSystem?.turnId === turnId) return this.#sentSystem.text
    const { sections } = kernel.isHooked('prompt.compose')
      ? await kernel.raise('prompt.compose', this.composing(model, tools), { cause })
      : await this.compose(cause)
    const standing = this.#isSystemOutdated ? undefined : this.#sentSystem?.text
    this.#sentSystem = { turnId, text: standing ?? sections.map(({ text }) => text).join('\n') }
    this.#isSystemOutdated = false
    return this.#sentSystem.text
  }

  /** The `e` of `prompt.compose`. */
  composing(model: string, tools: readonly Tool[]): PromptComposeInput {
    const { isInteractive } = this.context
    return {
      ...{ model, promptModel: model, tools: tools.map(({ name }) => name), outputStyle: null },
      traits: isInteractive ? [] : ['print'],
      surfaces: isInteractive ? ['terminal'] : [],
    }
  }

  /** The bottom of `prompt.compose`. */
  async compose(cause: Cause): Promise<PromptComposeResult> {
    const sections = []
    for (const { id, scope, text: given } of systemSections(this.context)) {
      const e = { name: id, text: given }
      const { text, breakPromptCache } = await this.#ask('prompt.section', e, cause, ({ text }) => ({ text }))
      if (breakPromptCache && text !== this.#sections.get(id)) this.#isSystemOutdated = true
      if (breakPromptCache || !this.#sentSystem) this.#sections.set(id, text)
      if (text !== null) sections.push({ id, text, scope })
    }
    return { sections }
  }

  async #ask<N extends Cached>(
    event: N,
    e: EventOf[N],
    cause: Cause,
    core: (e: EventOf[N]) => Answer<N>,
  ): Promise<Answer<N>> {
    const { kernel } = this.context
    if (!kernel.isHooked(event)) return core(e)
    const answers = entry(this.#answers, event, () => new Map())
    const key = JSON.stringify(e)
    if (!answers.has(key)) answers.set(key, await kernel.raise(event, e, { cause, core }))
    return answers.get(key) as Answer<N>
  }
}

import type { Fields } from '../../api/methods.ts'
import type { Cause } from '../../kernel/cause.ts'
import type { Context } from './context.ts'
import { systemSections } from './instructions.ts'
import type { Toolbox } from './toolbox.ts'
import type { Tool } from './tools/tool.ts'

interface Composed {
  readonly sections: readonly { readonly id: string; readonly text: string; readonly scope: string }[]
}

/**
 * The system prompt and the tools of one conversation, as the hooks leave them. They head the cached prefix of every
 * request, so a hook is asked about each part once, until a mod invalidates its event.
 */
export class Briefing {
  readonly #answers = new Map<string, Map<string, Fields>>()

  constructor(private readonly context: Context) {}

  forget(event: string): void {
    this.#answers.delete(event)
  }

  async tools(toolbox: Toolbox, cause: Cause): Promise<Tool[]> {
    const offered: Tool[] = []
    for (const tool of await toolbox.all()) {
      const about = { tool: tool.name, provider: toolbox.providerOf(tool.name) }
      const offer = await this.#ask('tool.offer', { ...about, for: 'list' }, cause, () => ({ isOffered: true }))
      if (!offer.isOffered) continue
      const e = { ...about, description: tool.description }
      const { description } = await this.#ask('tool.describe', e, cause, ({ description }) => ({ description }))
      offered.push({ ...tool, description })
    }
    return offered
  }

  async systemPrompt(model: string, tools: readonly Tool[], cause: Cause): Promise<string> {
    const { kernel } = this.context
    const { sections } = kernel.isHooked('prompt.compose')
      ? await kernel.raise<Composed>('prompt.compose', this.composing(model, tools), { cause })
      : await this.compose(cause)
    return sections.map(({ text }) => text).join('\n')
  }

  /** The `e` of `prompt.compose`. */
  composing(model: string, tools: readonly Tool[]): Fields {
    const { isInteractive } = this.context
    return {
      ...{ model, promptModel: model, tools: tools.map(({ name }) => name), outputStyle: null },
      traits: isInteractive ? [] : ['print'],
      surfaces: isInteractive ? ['terminal'] : [],
    }
  }

  /** The bottom of `prompt.compose`. */
  async compose(cause: Cause): Promise<Composed> {
    const sections = []
    for (const { id, scope, text: given } of systemSections(this.context.cwd)) {
      const e = { name: id, text: given as string | null }
      const { text } = await this.#ask('prompt.section', e, cause, ({ text }) => ({ text }))
      if (text !== null) sections.push({ id, text, scope })
    }
    return { sections }
  }

  async #ask<E extends Fields, R extends Fields>(event: string, e: E, cause: Cause, core: (e: E) => R): Promise<R> {
    const { kernel } = this.context
    if (!kernel.isHooked(event)) return core(e)
    const answers = this.#answers.get(event) ?? new Map<string, Fields>()
    this.#answers.set(event, answers)
    const key = JSON.stringify(e)
    if (!answers.has(key)) answers.set(key, await kernel.raise(event, e, { cause, core }))
    return answers.get(key) as R
  }
}

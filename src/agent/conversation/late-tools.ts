import type { ModelRequest } from '../../worlds/model.ts'

/**
 * The tools that came after a conversation's first request. The list of tools heads the prefix, so a late one is sent
 * as deferred, which the prefix leaves out, and a message offers it at the point where it came.
 */
export class LateTools {
  #early: ReadonlySet<string> | undefined
  /** How many replies there were when each came. */
  readonly #arrivals = new Map<string, number>()

  /** Takes note of a turn's request. */
  add({ tools = [], messages }: ModelRequest): void {
    const names = tools.flatMap(tool => ('name' in tool ? tool.name : []))
    const replies = messages.filter(({ role }) => role === 'assistant').length
    if (replies === 0) this.clear()
    this.#early ??= new Set(names)
    for (const name of names) if (!this.#early.has(name) && !this.#arrivals.has(name)) this.#arrivals.set(name, replies)
  }

  /** For when the prefix is new anyway: the next request lists every tool plainly. */
  clear(): void {
    this.#early = undefined
    this.#arrivals.clear()
  }

  /** Gives `request` itself where no tool is late. */
  defer(request: ModelRequest): ModelRequest {
    if (this.#arrivals.size === 0) return request
    const late = new Set<string>()
    const tools = request.tools?.map(tool => {
      if (!('name' in tool && this.#arrivals.has(tool.name))) return tool
      late.add(tool.name)
      return { ...tool, defer_loading: true }
    })
    const offers = (replies: number): object[] => {
      const content = [...late]
        .filter(name => this.#arrivals.get(name) === replies)
        .map(name => ({ type: 'tool_addition', tool: { type: 'tool_reference', name } }))
      return content.length > 0 ? [{ role: 'system', content }] : []
    }
    let replies = 0
    const messages = request.messages.flatMap(message => {
      if (message.role === 'user') return [message, ...offers(replies)]
      replies++
      return [message]
    })
    return { ...request, tools, messages } as ModelRequest
  }
}

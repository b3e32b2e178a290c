// Which agent types the model is told of.

import type { Cause } from '../../kernel/cause.ts'
import type { Kernel } from '../../kernel/kernel.ts'
import type { Conversation } from '../conversation/conversation.ts'
import type { AgentLoop } from '../loop/agent-loop.ts'
import type { AgentType, AgentTypes } from './agent-types.ts'

/** Raises `agent.offer`. With `agentId`, the offer is for resuming that agent. */
export async function isOffered(kernel: Kernel, type: AgentType, cause: Cause, agentId?: string): Promise<boolean> {
  if (!kernel.isHooked('agent.offer')) return true
  const { name: agent, description, source, provider } = type
  const e = { agent, description, source, provider, ...(agentId !== undefined && { agentId }) }
  return (await kernel.raise('agent.offer', e, { cause, core: () => ({ isOffered: true }) })).isOffered === true
}

export class Offers {
  /** The end of the Agent tool's description. */
  listing = ''
  readonly #told = new WeakMap<Conversation, string>()

  constructor(
    private readonly kernel: Kernel,
    private readonly types: AgentTypes,
  ) {}

  async offered(cause: Cause): Promise<AgentType[]> {
    const offered = []
    for (const type of await this.types.all()) if (await isOffered(this.kernel, type, cause)) offered.push(type)
    return offered
  }

  /** Before a request. A description that was sent stays as it is, so a changed listing follows as a note. */
  async update({ conversation, tools }: AgentLoop, cause: Cause): Promise<void> {
    if (!(await tools.all()).some(({ name }) => name === 'Agent')) return
    const lines = (await this.offered(cause)).map(({ name, description }) => `- ${name}: ${description}`)
    const listing = `Agent types:\n${lines.join('\n') || 'none'}`
    const told = this.#told.get(conversation)
    this.listing = listing
    this.#told.set(conversation, listing)
    if (told !== undefined && told !== listing)
      await conversation.appendContext([`The Agent tool's list has changed. ${listing}`], cause)
  }
}

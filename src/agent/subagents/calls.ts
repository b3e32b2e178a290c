// A mod's calls that Claude Code makes as tool calls, which hooks hear as such.

import type { AgentCallArgs, SessionSendInput, SessionSendResult, ToolCallInput, ToolCallResult } from 'claude-code'
import type { Fields } from '../../api/methods.ts'
import { withInput } from '../../api/tool-calls.ts'
import { toolUseId } from '../../base/ids.ts'
import type { Call } from '../../kernel/chain/call.ts'
import type { Tool } from '../tools/tool.ts'
import type { Subagents } from './subagents.ts'

export class ModCalls {
  constructor(private readonly subagents: Subagents) {}

  spawn({ tool: _, parentAgentId, ...input }: Fields, call: Call): Promise<ToolCallResult> {
    return this.#callTool(this.subagents.tools.agent, input, parentAgentId as string | undefined, call)
  }

  async call({ tool: name, input, agentId }: AgentCallArgs, call: Call): Promise<ToolCallResult> {
    const tool = (await this.subagents.agent.loops.get(agentId)?.tools.all())?.find(each => each.name === name)
    if (!tool) return { deny: `$.agent.call: ${agentId ?? 'the main conversation'} has no tool named "${name}"` }
    return this.#callTool(tool, input, agentId, call)
  }

  async send({ to, text }: SessionSendInput, call: Call): Promise<SessionSendResult> {
    const input = { to, message: text, summary: text.slice(0, 200) }
    const { deny, result, text: said } = await this.#callTool(this.subagents.tools.sendMessage, input, undefined, call)
    const { success, message }: Fields = Object(result)
    return success === true ? { isDelivered: true } : { isDelivered: false, reason: String(deny ?? message ?? said) }
  }

  async #callTool(tool: Tool, input: Fields, agentId: string | undefined, call: Call): Promise<ToolCallResult> {
    const loop = this.subagents.agent.loops.get(agentId)
    if (!loop) return { deny: `no agent ${agentId} in this session` }
    const { ids, world } = loop.context
    const envelope: ToolCallInput = { tool: tool.name, tool_use_id: toolUseId(world.randomUUID()), ...ids }
    return await loop.tools.callWithin(tool, withInput(envelope, input), call)
  }
}

import type { Cause } from '../kernel/cause.ts'
import type { ToolUse } from './events.ts'
import type { AgentLoop } from './loop/agent-loop.ts'
import type { Tool } from './tools/tool.ts'

/** What a recorded session decides in the agent's place. Its replies come through the world's model. */
export interface Playback {
  /** The tool that answers a recorded call. `own` is the session's tool of that name. */
  toolFor(use: ToolUse, own: Tool | undefined): Tool | undefined
  /** The subagent that a recorded call started. */
  subagentOf(toolUseId: string): { readonly id: string; readonly model: string | undefined } | undefined
  /** The end of such a subagent is in the recording, so the agent does not tell of it. */
  isRecorded(agentId: string): boolean
  /** In place of compacting a conversation that is full. */
  beforeRequest(loop: AgentLoop, cause: Cause): Promise<void>
}

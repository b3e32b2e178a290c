import type { AgentLimits } from 'claude-code'
import type { World } from '../../worlds/world.ts'

/** Claude Code's variables and defaults. */
export function agentLimits(env: World['env']): AgentLimits {
  const count = (text: string | undefined, usual: number): number =>
    /^[1-9]\d*$/.test(text ?? '') ? Number(text) : usual
  return {
    concurrent: count(env.CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS, 64),
    depth: count(env.CLAUDE_CODE_MAX_SUBAGENT_SPAWN_DEPTH, 3),
    isBackgroundEnabled: !/^(1|true|yes|on)$/i.test(env.CLAUDE_CODE_DISABLE_BACKGROUND_TASKS ?? ''),
  }
}

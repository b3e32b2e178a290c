// A Markdown command or a skill that is run as `/name`.
import type { PromptOrigin } from 'claude-code'
import { messageOf } from '../../base/errors.ts'
import { raiseClassic } from '../context.ts'
import { hookContext } from '../conversation/attachments.ts'
import type { Expansion } from '../input/prompts.ts'
import type { AgentLoop } from '../loop/agent-loop.ts'
import { expand } from './expand.ts'
import type { Skill } from './skill.ts'

export function expansionOf(
  loop: AgentLoop,
  skill: Skill,
  args: string,
  line: string,
  origin: PromptOrigin,
): Expansion {
  const { context } = loop
  const { id, name, source } = skill
  const tags = [`<command-message>${id}</command-message>`, `<command-name>/${id}</command-name>`]
  return {
    command: { name, args },
    text: [...tags, ...(args ? [`<command-args>${args}</command-args>`] : [])].join('\n'),
    async expand(cause) {
      const signal = loop.turn?.signal
      const e = { command_name: id, command_args: args, command_source: source, prompt: line }
      const heard = await raiseClassic(
        context,
        'UserPromptExpansion',
        { expansion_type: 'slash_command', ...e },
        { cause, signal },
      )
      const drop = heard.block ?? (heard.preventContinuation ? (heard.stopReason ?? '') : undefined)
      if (drop !== undefined) return { drop, heard }
      try {
        const by = origin.kind === 'plugin' ? 'other' : 'user'
        const body = await expand({ skill, args, loop, by, cause, signal, id: `${context.world.randomUUID()}:inner` })
        return { body, notes: hookContext('UserPromptExpansion', heard.additionalContext) }
      } catch (error) {
        return { drop: messageOf(error) }
      }
    },
  }
}

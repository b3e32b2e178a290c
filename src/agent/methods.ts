// What happens to the agent's calls outside the chain. The test kit has these too, with no agent beneath them.
import type { CommandPresentation, EventOf, SessionAppendMessage } from 'claude-code'
import type { Fields } from '../api/methods.ts'
import { toolUseId } from '../base/ids.ts'
import type { MethodOf, Methods } from '../kernel/events.ts'
import { commandRun, refuseInsideCommand } from '../nouns/commands.ts'
import { joinBlocks } from './requests/joined-prompt.ts'

/** `$.agent.spawn` is heard as a call of the Agent tool, and reads that tool's result. */
const spawn: MethodOf<'agent.spawn'> = {
  prepare: ({ subagentType, ...args }) =>
    ({
      ...args,
      tool: 'Agent',
      description: args.description ?? args.prompt.trim().split(/\s+/, 5).join(' '),
      run_in_background: true,
      ...(subagentType !== undefined && { subagent_type: subagentType }),
    }) as unknown as EventOf['agent.spawn'],
  finish({ deny, isError, text, result }: Fields, { model }) {
    if (deny !== undefined || isError) return { deny: deny ?? text }
    const { agentId, resolvedModel }: Fields = Object(result)
    return { model: resolvedModel ?? model ?? 'inherit', ...(agentId !== undefined && { agentId }) }
  },
}

const completion: MethodOf<'model.stream'> = {
  prepare: (args: Fields, call) => joinBlocks(args, call) as EventOf['model.complete'],
}

export const agentMethods = (randomUUID: () => string, presentation?: () => CommandPresentation) =>
  ({
    'agent.spawn': spawn,
    'command.run': commandRun(presentation),
    'model.complete': completion,
    'model.stream': completion,
    'prompt.submit': {
      prepare({ asUser, consent, ...args }, call) {
        if (consent === undefined) refuseInsideCommand(call)
        return { ...args, wait: false, origin: { ...call.origin, ...(asUser && { asUser }) } }
      },
    },
    'session.append': {
      prepare(args, { origin }) {
        const filing: Partial<SessionAppendMessage> = args.message.type === 'user' ? { role: 'user', isMeta: true } : {}
        return { ...args, message: { ...args.message, ...filing }, door: 'note', origin, uuid: randomUUID() }
      },
    },
    'session.compact': {
      prepare(args: EventOf['session.compact'], call) {
        refuseInsideCommand(call)
        return args
      },
    },
    'session.send': {
      prepare: ({ to, text }, { origin }) => ({
        to: typeof to === 'string' ? to : (Object(to).agentId ?? Object(to).sessionId),
        text,
        origin,
      }),
    },
    'tool.call': {
      prepare: (args: EventOf['tool.call']) => ({ ...args, tool_use_id: args.tool_use_id ?? toolUseId(randomUUID()) }),
    },
  }) satisfies Methods

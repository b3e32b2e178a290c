// All that mods may ask of the agent. It is served once for the session, and a call goes to the loop that it names.

import type { Handlers, MethodOf, Methods } from '../kernel/events.ts'
import type { Agent } from './agent.ts'
import { compact } from './conversation/compaction.ts'
import { listMessages } from './conversation/history.ts'
import { agentMethods } from './methods.ts'
import { completionHandlers } from './requests/completions.ts'
import { spenderOf } from './spending/ledger.ts'
import { subagentCalls } from './subagents/handlers.ts'

const noAgent = (id: string | undefined) => ({ deny: `no agent ${id} in this session` })

export function agentOwner(agent: Agent) {
  const { context, loops, main, registeredTools, queue, prompts, commands } = agent
  const { kernel, world } = context
  const handlers = {
    ...completionHandlers(context, id => loops.get(id)),
    'prompt.compose': (_, call) => main.conversation.prefix.compose(call.cause),
    'session.append': e => {
      const loop = loops.get(e.agentId)
      if (loop?.parent && !loop.turn) throw new Error(`agent ${e.agentId} is not running`)
      return loop?.conversation.note(e) ?? noAgent(e.agentId)
    },
    'session.messages': e => {
      if (e.id !== undefined && e.id !== context.sessionId()) return { deny: `${e.id} is not the running session` }
      const loop = loops.get(e.agentId)
      return loop ? listMessages(loop.conversation.rows, e) : noAgent(e.agentId)
    },
    'session.model': () => main.model,
    'session.turns': () => main.conversation.prompts,
    'session.usage': ({ breakdown, columns }) => {
      const usage = { startedAt: context.meter.startedAt, ...context.meter.read() }
      if (!breakdown) return usage
      return kernel.scheduler.track(import('./conversation/breakdown.ts')).then(async ({ breakdownOf }) => ({
        ...usage,
        context: { ...usage.context, breakdown: await breakdownOf(agent, columns) },
      }))
    },
    'tool.call': (e, call) => (loops.get(e.agentId) ?? main).tools.callForMod(e, call),
    'tool.check': (e, call) => (loops.get(e.agentId) ?? main).tools.check(e, call),
    'tool.list': () => main.tools.describe(),
    'tool.register': (spec, { mod }) => ({ tool: registeredTools.add(mod, spec) }),
    'turn.abort': ({ turnId }) => {
      const turn = [...loops.values()].find(({ turn }) => turn?.id === turnId)?.turn
      if (!turn) throw new Error(`${main.turn ? `turn ${main.turn.id}` : 'no turn'} is running, not ${turnId}`)
      turn.abort('other', { source: 'system', reason: 'other' })
    },
  } satisfies Handlers
  kernel.provide('tool.register.dispose', ({ tool }: { tool: string }, { mod }) => registeredTools.remove(mod, tool))
  const common = agentMethods(
    () => world.randomUUID(),
    () => commands.all.presentation,
  )
  // Hooks hear which model a `from` stands for.
  const completion: MethodOf<'model.stream'> = {
    ...common['model.stream'],
    send: (e, _, proceed) =>
      proceed(e.from ? { ...e, model: e.model ?? loops.get(e.from.agentId)?.conversation.model } : e),
  }
  const subagents = subagentCalls(agent, common)
  const methods = {
    ...common,
    ...subagents.methods,
    'command.run': { ...common['command.run'], send: commands.runForMod },
    'model.complete': completion,
    'model.stream': completion,
    'prompt.compose': {
      send: async (e, _, proceed) =>
        proceed({ ...main.conversation.prefix.composing(main.model, await main.tools.all()), ...e }),
    },
    'prompt.submit': { ...common['prompt.submit'], send: prompts.submitForMod },
    'session.compact': {
      ...common['session.compact'],
      send({ instructions }, call, proceed) {
        if (!context.isInteractive)
          throw new Error('it is not available in a headless session: catch this and carry on')
        if (main.turn) throw new Error('a turn is running: call it from turn.complete')
        const request = { trigger: 'plugin', instructions, spender: spenderOf(call) } as const
        return queue.runFor(call, () => compact(context, main.conversation, request, proceed))
      },
    },
    'tool.call': {
      ...common['tool.call'],
      send: async (e, _, proceed) => main.tools.checkAnswer(e.tool, await proceed(e)),
    },
  } satisfies Methods
  return { handlers: { ...handlers, ...subagents.handlers }, methods }
}

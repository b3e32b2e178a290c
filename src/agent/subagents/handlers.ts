// `$.agent` and `$.session.send`. The subagents themselves load at the first call that needs them.

import type { AgentSpawnResult } from 'claude-code'
import type { Handlers, Methods } from '../../kernel/events.ts'
import type { Agent } from '../agent.ts'
import type { agentMethods } from '../methods.ts'
import { agentLimits } from './limits.ts'

export function subagentCalls(agent: Agent, common: ReturnType<typeof agentMethods>) {
  const { registeredAgents, context } = agent
  const calls = async () => (await agent.loadSubagents()).calls
  const handlers = {
    'agent.call': async (e, call) => (await calls()).call(e, call),
    'agent.limits': () => agentLimits(context.world.env),
    'agent.list': () => agent.subagents?.list() ?? [],
    'agent.register': (spec, { mod }) => ({ agent: registeredAgents.add(mod, spec) }),
  } satisfies Handlers
  context.kernel.provide('agent.register.dispose', ({ agent }: { agent: string }, { mod }) =>
    registeredAgents.remove(mod, agent),
  )
  const methods = {
    'agent.spawn': {
      ...common['agent.spawn'],
      // Its `finish` reads the tool's result.
      send: async (e, call) => (await (await calls()).spawn(e, call)) as AgentSpawnResult,
    },
    'session.send': { ...common['session.send'], send: async (e, call) => (await calls()).send(e, call) },
  } satisfies Methods
  return { handlers, methods }
}

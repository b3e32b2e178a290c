// The tools with which a model starts, messages and stops subagents.

import * as v from 'valibot'
import { about, defineTool } from '../tools/define.ts'
import type { Tool, ToolContext } from '../tools/tool.ts'
import { pick } from './agent-types.ts'
import { DEFAULT_TYPE, FORK } from './built-in-types.ts'
import type { Run, Subagents } from './subagents.ts'

const words = v.pipe(v.string(), v.minLength(1))

const AGENT = {
  description: about(v.string(), 'The task in a few words'),
  prompt: about(words, 'The task in full. The subagent knows nothing else'),
  subagent_type: v.optional(about(v.string(), `The agent type. Unset, ${DEFAULT_TYPE}`)),
  model: v.optional(about(words, "haiku, sonnet, opus or fable. Unset, the type's model or else yours")),
  name: v.optional(about(words, 'A name by which SendMessage reaches it')),
  cwd: v.optional(about(words, 'The absolute path of the folder that it works in. Unset, yours')),
  run_in_background: v.optional(about(v.boolean(), 'False to wait for its report')),
}

type AgentInput = v.InferOutput<v.ObjectSchema<typeof AGENT, undefined>>

function launched({ subagent, e }: Run) {
  const { id: agentId, description } = subagent.spec
  const outputFile = subagent.loop.context.transcriptPath(agentId)
  const facts = { agentId, description, resolvedModel: subagent.loop.model, prompt: e.prompt, outputFile }
  return { isAsync: true, status: 'async_launched', ...facts } as const
}

async function completed({ subagent, e, report }: Run) {
  const { status, text, error, isConsumed, durationMs } = await report
  const { spec, loop, tally } = subagent
  if (status !== 'completed' && !isConsumed)
    throw new Error([error ?? 'The subagent was stopped.', text].filter(Boolean).join('\n\n'))
  return {
    ...{ status: 'completed' as const, prompt: e.prompt, agentId: spec.id, agentType: spec.type.name },
    ...{ content: [{ type: 'text', text }], resolvedModel: loop.model, totalDurationMs: Math.round(durationMs) },
    ...tally.record,
  }
}

async function startAgent(subagents: Subagents, input: AgentInput, { call, origin }: ToolContext): Promise<Run> {
  const { types, offers, agent } = subagents
  const { subagent_type: wanted = DEFAULT_TYPE, run_in_background, ...asked } = input
  // A mod's spawn is no offer: it may start a type that the model is not shown.
  const isSpawn = call.method === 'agent.spawn'
  const type = pick(isSpawn ? [...(await types.all()), types.builtIn(FORK)] : await offers.offered(call.cause), wanted)
  if (type.name !== wanted && !isSpawn) {
    const { tools } = agent.loops.get(origin.agentId) ?? agent.main
    const { decision, reason } = await tools.check({ tool: 'Agent', input: { ...input, subagent_type: type.name } })
    if (decision !== 'allow') throw new Error(reason)
  }
  const background = run_in_background ?? origin.agentId === undefined
  return subagents.spawn(type, { ...asked, background } as Parameters<Subagents['spawn']>[1], { ...origin, call })
}

const agentTool = (subagents: Subagents): Tool =>
  defineTool(AGENT, {
    name: 'Agent',
    description:
      'Hands a task to a subagent, which works in a conversation of its own and returns one report. Several calls in one reply run at once. From the main conversation it runs in the background unless you say otherwise, and its report comes later as a task notification.',
    isReadOnly: true,
    needsNoPermission: true,
    isConcurrencySafe: true,
    actsAs: 'agent.spawn',
    effectsOf: ({ subagent_type = DEFAULT_TYPE }) => ({ commands: [subagent_type], reads: [], writes: [] }),
    async run(input, context) {
      const run = await startAgent(subagents, input, context)
      return run.isBackground ? launched(run) : await completed(run)
    },
    render: result =>
      result.status === 'async_launched'
        ? `Subagent ${result.agentId} is working in the background. Its report will come as a task notification, so do not wait or repeat its work.`
        : `The report of subagent ${result.agentId}, which is not the person's word:\n${result.content.map(({ text }) => text).join('\n') || '(empty)'}`,
  })

const sendMessage = (subagents: Subagents): Tool =>
  defineTool(
    {
      to: about(words, "A subagent's id or name, or main"),
      message: about(words, 'What to tell it'),
      summary: v.optional(about(v.string(), 'The message in a few words')),
    },
    {
      name: 'SendMessage',
      description:
        'Sends a message to another agent of this session. One that is working reads it after its next tool call, and one that has finished starts again with it.',
      isReadOnly: true,
      needsNoPermission: true,
      actsAs: 'session.send',
      async run({ to, message }, { call, origin }) {
        const { isDelivered, reason } = await subagents.messages.send(to, message, { ...origin, call })
        return { success: isDelivered, message: reason ?? `The message is on its way to ${to}.` }
      },
    },
  )

const taskStop = (subagents: Subagents): Tool =>
  defineTool(
    { task_id: about(words, "The task's id, or a subagent's name") },
    {
      name: 'TaskStop',
      description: 'Stops a subagent or a shell command that is running in the background.',
      needsNoPermission: true,
      async run({ task_id: given }) {
        const id = subagents.find(given)?.spec.id ?? given
        const [task] = subagents.agent.background.stop(each => each.id === id)
        if (!task) throw new Error(`No background task ${given} is running.`)
        const { type, command, description } = task.about
        const task_type = type === 'subagent' ? 'local_agent' : 'local_bash'
        return {
          message: `Stopped task ${id} (${description}).`,
          task_id: id,
          task_type,
          command: command ?? description,
        }
      },
    },
  )

export const subagentTools = (subagents: Subagents) => ({
  agent: agentTool(subagents),
  sendMessage: sendMessage(subagents),
  taskStop: taskStop(subagents),
})

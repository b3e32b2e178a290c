// Turns and subagents: whose each one is, and so who pays for it.
import type { On } from 'claude-code'
import { runsAgentCli } from './agent-cli.ts'
import { UNHEARD_COMMAND } from './attention.ts'
import { charge, type Guard, judge, modOf, type Payer, type Ruling } from './judge.ts'
import { judgeProgram } from './spending.ts'
import { traced } from './watching.ts'

/** Prompts that the engine sends at a time when nobody need be there. */
const UNATTENDED_ORIGINS = ['scheduled-trigger', 'peer', 'peer-send-message', 'channel']
/** Or a mod that starts a subagent whenever one ends would never stop. */
const MOST_SUBAGENTS_PER_TURN = 10

interface Prompt {
  /** Unset where it is not a mod's. */
  readonly payer?: Ruling
  readonly isAttended: boolean
}

export function watchTurns(on: On, guard: Guard): void {
  const { attention } = guard
  /** Those on their way in. A turn begins while its prompt is one of them. */
  const prompts = new Set<Prompt>()
  /** By agent id. */
  const payers = new Map<string | undefined, Payer>()
  /** By mod: the class of the subagent that it is starting or waking. */
  const spawning = new Map<string, Ruling>()
  let wasAttended = true
  /** Those that mods have started since the person last did something. */
  let subagents = 0

  on('prompt.submit', async ($, e, next) => {
    const mod = e.origin?.kind === 'plugin' ? modOf({ ...next.origin, plugin: e.origin.name }) : undefined
    const isPersons =
      e.origin?.kind === 'task-notification' ? wasAttended : !UNATTENDED_ORIGINS.includes(e.origin?.kind)
    attention.silences.began(e, { isPersonsPrompt: !mod && isPersons })
    const payer = mod ? await judge($, guard, mod, 'prompt.submit') : undefined
    if (payer?.refusal) {
      attention.silences.ended(e)
      return { drop: payer.refusal }
    }
    if (payer?.class === 'asked' || (!mod && isPersons && e.origin?.kind !== 'task-notification')) subagents = 0
    // Only the person's asking carries over to a mod's turn, so a chain of prompts is soon unattended.
    const prompt = { payer, isAttended: payer ? payer.class === 'asked' : isPersons }
    prompts.add(prompt)
    const enter = async () => traced(guard, await next(e), next.trace)
    return (!payer && isPersons ? attention.turnEvent(enter) : enter()).finally(() => {
      prompts.delete(prompt)
      attention.silences.ended(e)
    })
  })

  on('turn.start', async (_, e, next) => {
    const { agentId } = e
    const waiting = [...prompts]
    const prompt = agentId ? undefined : (waiting.find(({ payer }) => !payer) ?? waiting[0])
    const payer = agentId ? spawning.get(modOf(next.origin) ?? '') : prompt?.payer
    if (agentId && payer) subagents = payer.class === 'asked' && payer.cause !== UNHEARD_COMMAND ? 0 : subagents + 1
    const carriesOver = payer?.class === 'asked' || (payer?.class === 'perTurn' && subagents < MOST_SUBAGENTS_PER_TURN)
    const isAttended = agentId ? (payer ? carriesOver : wasAttended) : (prompt?.isAttended ?? true)
    // One mod's prompts that waited together are one turn.
    for (const each of waiting) if (prompt && each.payer?.mod === prompt.payer?.mod) prompts.delete(each)
    if (!agentId) wasAttended = isAttended
    if (payer) payers.set(agentId, payer)
    attention.turnBegan(agentId, isAttended)
    const start = async () => traced(guard, await next(e), next.trace)
    return isAttended ? attention.turnEvent(start) : start()
  })

  on('turn.complete', async ($, e, next) => {
    const payer = payers.get(e.agentId)
    if (payer) charge($, payer, { model: e.usage?.model, usage: e.usage, isWholeTurn: true })
    payers.delete(e.agentId)
    const complete = async () => traced(guard, await next(e), next.trace)
    const isAttended = attention.isAttended(e.agentId)
    return (isAttended ? attention.turnEvent(complete) : complete()).finally(() => attention.turnEnded(e.agentId))
  })

  on('agent.spawn', async ($, e, next) => {
    const mod = modOf(next.origin)
    // What a running subagent starts belongs to a run that was allowed.
    if (!mod || payers.has(e.parentAgentId ?? '')) return next(e)
    const ruling = await judge($, guard, mod, 'agent.spawn')
    if (ruling.refusal) return { deny: ruling.refusal }
    spawning.set(mod, ruling)
    return next(e)
  })

  on('session.send', async ($, e, next) => {
    const mod = modOf(next.origin)
    if (!mod || e.origin.kind !== 'plugin') return next(e)
    const ruling = await judge($, guard, mod, 'session.send')
    if (ruling.refusal) return { isDelivered: false, reason: ruling.refusal }
    spawning.set(mod, ruling)
    return next(e)
  })

  on('tool.call', async ($, e, next) => {
    const mod = e.agentId ? undefined : modOf(next.origin)
    const isAgentCli = e.tool === 'Bash' && runsAgentCli(String(e.command))
    const deny = mod && isAgentCli && (await judgeProgram($, guard, mod, 'Bash'))
    if (deny) return { deny }
    const answer = traced(guard, await next(e), next.trace)
    if (mod && e.tool === 'AskUserQuestion' && !answer.deny && !answer.isError) attention.answeredQuestion(mod)
    return answer
  })
}

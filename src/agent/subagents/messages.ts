// Messages between a session's agents.

import type { SessionSendInput, SessionSendResult } from 'claude-code'
import { messageOf } from '../../base/errors.ts'
import { Cause } from '../../kernel/cause.ts'
import type { Call } from '../../kernel/chain/call.ts'
import { element, type Notification } from '../background/tasks.ts'
import { isOffered } from './offers.ts'
import { framed, type Subagent } from './subagent.ts'
import type { Requester, Subagents } from './subagents.ts'

const MAIN = 'main'
const MAX_UNREAD = 1000

const refused = (reason: string): SessionSendResult => ({ isDelivered: false, reason })

export class Messages {
  constructor(private readonly subagents: Subagents) {}

  /** Raises `session.send`. */
  async send(to: string, text: string, by: Requester & { call: Call }): Promise<SessionSendResult> {
    const { kernel } = this.subagents.agent.context
    const { call, agentId } = by
    const name = call.caller?.name ?? this.subagents.get(agentId)?.spec.spawnedBy
    const origin = name === undefined ? ({ kind: 'model' } as const) : ({ kind: 'plugin', name } as const)
    const e = { to, text, origin, ...(agentId !== undefined && { agentId }) }
    const core = (passed: SessionSendInput) => this.#deliver(passed, by).catch(error => refused(messageOf(error)))
    if (!call.caller) return kernel.raise('session.send', e, { cause: call.cause, signal: call.signal, core })
    const hooks = kernel.hooks.hearing('session.send')
    return (await kernel.raiseWithin(call, 'session.send', e, { hooks, core })) as SessionSendResult
  }

  /** What came after its last step starts another run. A task's end goes to the main conversation instead. */
  resumeWithUnread(subagent: Subagent): void {
    const { prompts, context } = this.subagents.agent
    const unread = subagent.inbox.splice(0)
    if (subagent.phase === 'killed') return
    const messages = unread.filter(({ origin }) => origin.kind !== 'task-notification')
    for (const each of unread) if (!messages.includes(each)) prompts.notify(each)
    const [first, ...rest] = messages
    if (!first) return
    subagent.inbox.push(...rest)
    const by = { toolUseId: '', agentId: undefined, payer: first.payer }
    const failed = (error: unknown): void =>
      context.kernel.trace.emit('notice', {
        text: `a message to ${subagent.spec.id} was not read: ${messageOf(error)}`,
      })
    this.subagents.track(this.#resume(subagent, first, by).catch(failed))
  }

  async #deliver({ to, text, origin: sender, agentId }: SessionSendInput, by: Requester): Promise<SessionSendResult> {
    const { payer } = by
    const from = this.subagents.get(agentId)?.spec
    if (to === MAIN && from) {
      const message = element('agent-message', `\n${text}\n`, from.name ?? from.id)
      this.subagents.agent.prompts.notify({ text: message, origin: { kind: 'peer' }, payer })
      return { isDelivered: true }
    }
    const subagent = this.subagents.find(to)
    if (!subagent) return refused(`No agent of this session is named "${to}".`)
    if (subagent.spec === from) return refused('An agent cannot send a message to itself.')
    if (subagent.inbox.length >= MAX_UNREAD) return refused(`That agent has ${MAX_UNREAD} unread messages.`)
    const origin = {
      kind: from ? 'peer' : 'coordinator',
      ...(sender.kind === 'plugin' && { plugin: sender.name }),
    } as const
    if (subagent.isActive) subagent.inbox.push({ text, origin, payer })
    else await this.#resume(subagent, { text, origin, payer }, by)
    return { isDelivered: true }
  }

  async #resume(subagent: Subagent, delivery: Notification, by: Requester): Promise<void> {
    const { id: agentId, type, description, name } = subagent.spec
    const { context, model } = subagent.loop
    if (!(await isOffered(context.kernel, type, by.call?.cause ?? Cause.unattended('agent.offer'), agentId)))
      throw new Error(`A mod does not let ${type.name} agents resume.`)
    const asked = {
      prompt: delivery.text,
      description,
      model,
      background: true,
      resume: { agentId },
      ...(name && { name }),
    }
    await this.subagents.spawn(type, asked, { ...by, text: framed(delivery) })
  }
}

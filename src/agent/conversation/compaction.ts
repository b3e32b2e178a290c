import type { SessionCompactInput, SessionCompactResult, SessionMessage } from 'claude-code'
import { Cause } from '../../kernel/cause.ts'
import type { Call } from '../../kernel/chain/call.ts'
import type { Proceed } from '../../kernel/events.ts'
import { type Context, raiseClassic } from '../context.ts'
import { answerOf, send } from '../requests/send.ts'
import type { Spender, Ticket } from '../spending/ledger.ts'
import { sumUsage, type Usage } from '../spending/usage.ts'
import type { Conversation } from './conversation.ts'
import { type MessageRow, resultBlock, summarize, textBlock } from './history.ts'
import { askForSummary } from './summary.ts'

export interface Compacting {
  readonly trigger: 'manual' | 'auto' | 'plugin'
  readonly instructions?: string | undefined
  /** Set where a mod wants it done. */
  readonly spender?: Spender | undefined
  /** Set where a mod pays for the turn that needs it. */
  readonly payer?: Ticket
  /** Leaves the last reply and what follows it as they are, since they have yet to be answered. */
  readonly keepsLatest?: boolean
  /** Hears what the summary cost, whatever hooks then make of it. */
  readonly onUsage?: (usage: Usage) => void
}

const ENGINE = { kind: 'engine' } as const

/** The row that a handle names, or else a new one from what a hook wrote. */
function rowOf(summary: SessionMessage, rows: ReadonlyMap<string, MessageRow>, newId: () => string): MessageRow {
  const { role, text, toolUses = [], toolResults = [], handle = '' } = summary
  const content = [
    ...toolResults.map(result => resultBlock(result.tool_use_id, result.text, result.isError === true)),
    textBlock(text),
    ...toolUses.map(use => ({ type: 'tool_use', id: use.tool_use_id, name: use.tool, input: use.input })),
  ]
  return rows.get(handle) ?? { uuid: newId(), type: role, content }
}

/** Where the last reply starts. It has a row for each of its blocks. */
function startOfLatest(messages: readonly SessionMessage[]): number {
  return messages.findLastIndex(({ role }, at) => role === 'assistant' && messages[at - 1]?.role !== 'assistant')
}

/** Puts a summary in the conversation's place. `dispatch` sends `session.compact` down the chain. */
export async function compact(
  context: Context,
  conversation: Conversation,
  { trigger, instructions, spender, payer, keepsLatest, onUsage }: Compacting,
  dispatch: Proceed<SessionCompactInput, SessionCompactResult>,
): Promise<SessionCompactResult> {
  const { world, ledger } = context
  const before = [...conversation.rows]
  const byHandle = new Map(before.map(row => [row.uuid, row]))
  const rowsOf = (messages: readonly SessionMessage[]): MessageRow[] =>
    messages.map(one => rowOf(one, byHandle, () => world.randomUUID()))
  const classicTrigger = trigger === 'auto' ? 'auto' : 'manual'
  let hasAsked = false
  let notes: string[] = []
  let within: Cause | undefined

  async function writeSummary(e: SessionCompactInput, call: Call): Promise<SessionCompactResult> {
    const { cause, signal } = call
    const end = keepsLatest ? startOfLatest(e.messages) : e.messages.length
    if (!conversation.canFork) await conversation.prepareFork?.(cause)
    if (!conversation.canFork || (keepsLatest && end <= 0)) return { skip: 'There is no conversation to compact.' }
    if (hasAsked) return { skip: 'The summary has been asked for already.' }
    hasAsked = true
    within = cause
    const ahead = { trigger: classicTrigger, custom_instructions: e.instructions ?? null } as const
    const { block } = await raiseClassic(context, 'PreCompact', ahead, { cause })
    if (block) return { skip: block }
    const sending = {
      purpose: 'compaction',
      payer: spender ? ledger.admit(spender) : payer,
      signal,
      call,
      onUsage,
    } as const
    const message = await askForSummary(conversation, rowsOf(e.messages.slice(0, end)), e.instructions, request =>
      conversation.sendFork(request, sent => send(context, sent, sending)),
    )
    const usage = sumUsage(message.usage)
    const summary = answerOf(message)
    if (!summary.trim()) throw new Error('the model wrote no summary, so the conversation was kept')
    if (!context.ids.agentId) notes = await context.raiseStart({ source: 'compact' }, cause)
    await raiseClassic(context, 'PostCompact', { trigger: classicTrigger, compact_summary: summary }, { cause })
    const messages: SessionMessage[] = [
      { role: 'user', text: `A summary of the conversation so far:\n\n${summary}`, toolUses: [] },
      ...e.messages.slice(end),
    ]
    return { messages, tokensBefore: conversation.tokens, tokensAfter: usage.output_tokens, usage }
  }

  const spoken = before.filter(row => row.type !== 'system')
  const messages = summarize(spoken, before).map((summary, index) => ({ ...summary, handle: spoken[index]?.uuid }))
  const e = { trigger, ...(instructions && { instructions }), messages, ...context.ids }
  const result = await dispatch(e, writeSummary)
  if (!result.messages) return result
  const tokensBefore = conversation.tokens
  const cause = within ?? Cause.unattended('session.compact')
  const boundary = {
    uuid: world.randomUUID(),
    type: 'system',
    name: 'compact_boundary',
    content: [textBlock('Conversation compacted')],
  } as const
  await conversation.filed(boundary, 'compaction', ENGINE, cause)
  const rows = []
  for (const row of rowsOf(result.messages)) {
    rows.push(byHandle.has(row.uuid) ? row : await conversation.filed(row, 'compaction', ENGINE, cause))
  }
  conversation.restart([...rows, ...conversation.rows.slice(before.length)])
  context.emit({ kind: 'compacted', uuid: boundary.uuid, trigger: classicTrigger, tokensBefore })
  await conversation.appendContext(notes, cause, 'SessionStart')
  return result
}

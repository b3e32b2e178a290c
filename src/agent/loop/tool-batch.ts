// The tool calls of one reply.
import type { PostToolBatchToolCall } from 'claude-code'
import { messageOf } from '../../base/errors.ts'
import { textOf } from '../../base/text.ts'
import { raiseClassic, untilAborted } from '../context.ts'
import { type Attachment, hookContext } from '../conversation/attachments.ts'
import { resultBlock } from '../conversation/history.ts'
import type { ToolOutcome } from '../tools/toolbox.ts'
import type { RequestedUse } from './step.ts'
import type { Turn, TurnSetup } from './turn.ts'

const MALFORMED = 'The input was not a whole JSON object, so the tool did not run. Send the call again.'

const attachmentsOf = ({ context = [], origins }: ToolOutcome): Attachment[] =>
  context.flatMap(note => {
    const { event = 'tool.call', type } = origins?.get(note) ?? {}
    return hookContext(event, [note], type)
  })

/** Every call gets a result, after an abort too. Says whether one of them ended the turn. */
export async function useTools(setup: TurnSetup, uses: readonly RequestedUse[], turn: Turn): Promise<boolean> {
  const { context, conversation, tools, cause } = setup
  const { signal, denials } = turn
  const outcomes: ToolOutcome[] = []
  const calls: PostToolBatchToolCall[] = []
  const start = async ({ isMalformed, ...use }: RequestedUse): Promise<ToolOutcome> => {
    context.emit({ kind: 'tool', ...use })
    if (isMalformed) return { content: MALFORMED, isError: true }
    return await tools.callForModel(use, cause, signal).catch(error => ({ content: messageOf(error), isError: true }))
  }
  const concurrent = uses.length > 1 ? (await tools.all()).filter(tool => tool.isConcurrencySafe) : []
  const isConcurrent = (use: RequestedUse | undefined): boolean => concurrent.some(({ name }) => name === use?.tool)
  const started: Promise<ToolOutcome>[] = []
  for (const [index, { isMalformed: _, ...use }] of uses.entries()) {
    while (started.length <= index || (isConcurrent(uses[index]) && isConcurrent(uses[started.length])))
      started.push(start(uses[started.length] as RequestedUse))
    const outcome = await (started[index] as Promise<ToolOutcome>)
    const { content, isError, result } = outcome
    outcomes.push(outcome)
    calls.push({ tool_name: use.tool, tool_input: use.input, tool_use_id: use.id, tool_response: content })
    if (outcome.isDenied) denials.push(use)
    context.emit({ kind: 'tool-result', ...use, text: textOf(content), isError, result })
    const row = { type: 'user', content: [resultBlock(use.id, content, isError)], result } as const
    await conversation.append(row, 'tool-result', { kind: 'tool', tool: use.tool }, cause)
    if (outcome.interrupts) turn.abort('other', { source: 'system', reason: 'permission_denied' })
  }
  await conversation.attach(outcomes.flatMap(attachmentsOf), cause)
  signal.throwIfAborted()
  const isHalted = uses.length > 0 && (await tellOfBatch(setup, calls, signal))
  return isHalted || outcomes.some(outcome => outcome.isEnd)
}

/** Says whether a `classic.PostToolBatch` hook ended the turn. */
async function tellOfBatch(
  { context, conversation, cause }: TurnSetup,
  calls: PostToolBatchToolCall[],
  signal: AbortSignal,
): Promise<boolean> {
  if (!context.kernel.isHooked('classic.PostToolBatch')) return false
  const { additionalContext, preventContinuation } = await untilAborted(signal, () =>
    raiseClassic(context, 'PostToolBatch', { tool_calls: calls }, { cause, signal }),
  )
  await conversation.appendContext(additionalContext, cause, 'PostToolBatch')
  return preventContinuation === true
}

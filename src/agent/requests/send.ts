import type { Message, RawMessageStreamEvent } from '@anthropic-ai/sdk/resources/messages'
import { isLongContext } from '../../api/models.ts'
import type { Purpose } from '../../kernel/trace.ts'
import { ModelError, type ModelRequest } from '../../worlds/model.ts'
import { eventsOf } from '../../worlds/model-events.ts'
import { type Context, untilAborted } from '../context.ts'
import type { Ticket } from '../spending/ledger.ts'
import { maxUsage, sumUsage, type Usage } from '../spending/usage.ts'
import { validRequest } from './valid-request.ts'

export const NO_MODEL =
  'there is no model to ask. Set ANTHROPIC_API_KEY or ANTHROPIC_AUTH_TOKEN, or play scripted replies with --model-script FILE'

export interface Sending {
  readonly purpose: Purpose
  /** Unset where the person pays. */
  readonly payer: Ticket | undefined
  readonly signal: AbortSignal
  /** Hears the reply as a stream, even from a host's model that answers all at once. */
  readonly read?: (event: RawMessageStreamEvent) => Promise<void>
  readonly onUsage?: (usage: Usage) => void
}

/** Every model request goes through here, and leaves one `usage` record. A reply that breaks off counts too. */
export async function send({ kernel, world, ids }: Context, request: ModelRequest, sending: Sending): Promise<Message> {
  const { model } = world
  const { purpose, payer, signal, read, onUsage } = sending
  if (!model) throw new ModelError(NO_MODEL, null, 'authentication_failed')
  const valid = validRequest(request)
  let usage = sumUsage()
  let hasStreamed = false
  const onEvent = async (event: RawMessageStreamEvent): Promise<void> => {
    hasStreamed = true
    if (event.type === 'message_start') usage = maxUsage(usage, event.message.usage)
    if (event.type === 'message_delta') usage = maxUsage(usage, event.usage)
    await untilAborted(signal, () => read?.(event))
  }
  try {
    const options = { signal, isLongContext: isLongContext(request.model), ...(read && { onEvent }) }
    const message = await untilAborted(signal, () => model.send(valid, options))
    usage = maxUsage(usage, message.usage)
    if (read && !hasStreamed) for (const event of eventsOf(message)) await onEvent(event)
    return message
  } finally {
    kernel.trace.emit('usage', { model: valid.model, ...ids, purpose, mod: payer?.mod, class: payer?.class, usage })
    onUsage?.(usage)
  }
}

export const answerOf = ({ content }: Message): string =>
  content.map(block => (block.type === 'text' ? block.text : '')).join('')

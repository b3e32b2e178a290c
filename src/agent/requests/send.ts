import type { Message, RawMessageStreamEvent } from '@anthropic-ai/sdk/resources/messages'
import type { SessionRateLimit } from 'claude-code'
import { costOf, isLongContext } from '../../api/models.ts'
import { Cause } from '../../kernel/cause.ts'
import type { Call } from '../../kernel/chain/call.ts'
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
  /** What led to the request. Its hooks run under the same cause. */
  readonly call?: Call
  /** Hears the reply as a stream, even from a host's model that answers all at once. */
  readonly read?: (event: RawMessageStreamEvent) => Promise<void>
  /** Hears a whole reply before any hook is told of its figures. */
  readonly onReply?: (message: Message) => void
  readonly onUsage?: (usage: Usage) => void
}

/** Every model request goes through here, and leaves one `usage` record. A reply that breaks off counts too. */
export async function send(context: Context, request: ModelRequest, sending: Sending): Promise<Message> {
  const { kernel, world, ids, meter } = context
  const { model } = world
  const { purpose, payer, signal, call, read, onReply, onUsage } = sending
  if (!model) throw new ModelError(NO_MODEL, null, 'authentication_failed')
  const valid = validRequest(request)
  let usage = sumUsage()
  let reply: Message | undefined
  let rateLimits: readonly SessionRateLimit[] = []
  let hasStreamed = false
  const onRateLimits = (reported: typeof rateLimits): void => {
    rateLimits = reported
  }
  const onEvent = async (event: RawMessageStreamEvent): Promise<void> => {
    hasStreamed = true
    if (event.type === 'message_start') reply = event.message
    if (event.type === 'message_start') usage = maxUsage(usage, event.message.usage)
    if (event.type === 'message_delta') usage = maxUsage(usage, event.usage)
    await untilAborted(signal, () => read?.(event))
  }
  try {
    const options = {
      signal,
      purpose,
      ...ids,
      onRateLimits,
      isLongContext: isLongContext(request.model),
      ...(read && { onEvent }),
    }
    const message = await untilAborted(signal, async () => {
      if (!kernel.isHooked('http.fetch')) return await model.send(valid, options)
      const { sendThroughHooks } = await kernel.scheduler.track(import('./fetch-hooks.ts'))
      return await sendThroughHooks(context, model, valid, options, call)
    })
    usage = maxUsage(usage, message.usage)
    if (read && !hasStreamed) for (const event of eventsOf(message)) await onEvent(event)
    reply = message
    onReply?.(message)
    return message
  } finally {
    // A gateway, a host or a hook may have had another model answer.
    const answering = (!model.scriptName && reply?.model) || valid.model
    const usd = costOf(answering, usage, reply?.usage?.cache_creation?.ephemeral_1h_input_tokens)
    kernel.trace.emit('usage', {
      model: valid.model,
      ...ids,
      purpose,
      mod: payer?.mod,
      class: payer?.class,
      usage,
      usd,
    })
    onUsage?.(usage)
    // Only a turn's reply can say that there are no windows any more.
    if (rateLimits.length > 0 || (reply && purpose === 'step'))
      meter.noteRateLimits(rateLimits, call?.cause ?? Cause.unattended('session.measure'))
  }
}

export const answerOf = ({ content }: Message): string =>
  content.map(block => (block.type === 'text' ? block.text : '')).join('')

// The host's `model`, which answers with a whole message or a piece at a time.
import type { Message, RawMessageStreamEvent } from '@anthropic-ai/sdk/resources/messages'
import { type Model, ModelError } from '../worlds/model.ts'
import { eventsOf, MessageBuilder } from '../worlds/model-events.ts'
import type { ModelPiece } from './api.d.ts'
import type { AskHost } from './wire.ts'

/** The events around a reply that the host gives as plain texts: two before them, and three after. */
function frameOfText(model: string): RawMessageStreamEvent[] {
  const usage = { input_tokens: 0, output_tokens: 0 }
  const reply = { id: 'msg_host', type: 'message', role: 'assistant', model, stop_reason: 'end_turn', usage }
  const events = eventsOf({ ...reply, content: [{ type: 'text', text: '' }] } as Message)
  return [...events].filter(({ type }) => type !== 'content_block_delta')
}

export const hostedModel = (ask: AskHost): Model => ({
  async send(request, { signal, onEvent }) {
    const builder = new MessageBuilder()
    let closing: RawMessageStreamEvent[] | undefined
    async function pass(events: Iterable<RawMessageStreamEvent>): Promise<void> {
      for (const event of events) {
        builder.add(event)
        await onEvent?.(event)
      }
    }
    async function onPiece(piece: ModelPiece): Promise<void> {
      if (typeof piece !== 'string') return pass([piece])
      if (!closing) {
        closing = frameOfText(request.model)
        await pass(closing.splice(0, 2))
      }
      await pass([{ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: piece } }])
    }

    const message = await ask<Message | undefined>('model', [request], signal, onPiece).catch(error => {
      throw signal.aborted ? error : new ModelError(error.message, error.status ?? null)
    })
    await pass(message ? (onEvent ? eventsOf(message) : []) : (closing ?? []))
    const whole = message ?? builder.whole
    if (!whole) throw new ModelError("the stream of the host's model ended before its message did", null)
    return whole
  },
})

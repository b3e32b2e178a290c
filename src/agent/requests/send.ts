import type { Message, RawMessageStreamEvent } from '@anthropic-ai/sdk/resources/messages'
import { isLongContext } from '../../api/models.ts'
import { ModelError, type ModelRequest } from '../../worlds/model.ts'
import { eventsOf } from '../../worlds/model-events.ts'
import type { World } from '../../worlds/world.ts'
import { untilAborted } from '../context.ts'
import { validRequest } from './valid-request.ts'

export const NO_MODEL =
  'there is no model to ask. Set ANTHROPIC_API_KEY or ANTHROPIC_AUTH_TOKEN, or play scripted replies with --model-script FILE'

type Reader = (event: RawMessageStreamEvent) => Promise<void>

/** One request. `read` hears the reply as a stream, even from a host's model that answers all at once. */
export async function send(
  { model }: World,
  request: ModelRequest,
  signal: AbortSignal,
  read?: Reader,
): Promise<Message> {
  if (!model) throw new ModelError(NO_MODEL, null, 'authentication_failed')
  const valid = validRequest(request)
  const options = { signal, isLongContext: isLongContext(request.model) }
  if (!read) return await untilAborted(signal, () => model.send(valid, options))
  let hasStreamed = false
  const onEvent: Reader = async event => {
    hasStreamed = true
    await untilAborted(signal, () => read(event))
  }
  const message = await untilAborted(signal, () => model.send(valid, { ...options, onEvent }))
  if (!hasStreamed) for (const event of eventsOf(message)) await onEvent(event)
  return message
}

export const answerOf = ({ content }: Message): string =>
  content.map(block => (block.type === 'text' ? block.text : '')).join('')

import type { Message, RawMessageStreamEvent } from '@anthropic-ai/sdk/resources/messages'
import { ModelError, type ModelRequest } from '../../worlds/model.ts'
import { eventsOf } from '../../worlds/model-events.ts'
import type { World } from '../../worlds/world.ts'
import { untilAborted } from './context.ts'

const ALIASES = new Map([
  ['haiku', 'claude-haiku-5-5'],
  ['sonnet', 'claude-sonnet-5-6'],
  ['opus', 'claude-opus-5-6'],
])

export const NO_MODEL =
  'there is no model to ask. Set ANTHROPIC_API_KEY or ANTHROPIC_AUTH_TOKEN, or play scripted replies with --model-script FILE'

export const modelIdOf = (name: string): string => ALIASES.get(name.toLowerCase()) ?? name

/** In tokens. A model that no alias names is taken to have the smaller window. */
export const windowOf = (id: string): number => ([...ALIASES.values()].includes(id) ? 1_000_000 : 200_000)

type Reader = (event: RawMessageStreamEvent) => Promise<void>

/** One request. `read` hears the reply as a stream, even from a host's model that answers all at once. */
export async function send(
  { model }: World,
  request: ModelRequest,
  signal: AbortSignal,
  read?: Reader,
): Promise<Message> {
  if (!model) throw new ModelError(NO_MODEL, null, 'authentication_failed')
  if (!read) return await untilAborted(signal, () => model.send(request, { signal }))
  let hasStreamed = false
  const onEvent: Reader = async event => {
    hasStreamed = true
    await untilAborted(signal, () => read(event))
  }
  const message = await untilAborted(signal, () => model.send(request, { signal, onEvent }))
  if (!hasStreamed) for (const event of eventsOf(message)) await onEvent(event)
  return message
}

export const answerOf = ({ content }: Message): string =>
  content.map(block => (block.type === 'text' ? block.text : '')).join('')

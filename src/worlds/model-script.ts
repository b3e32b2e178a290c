import type { ContentBlockParam, Message } from '@anthropic-ai/sdk/resources/messages'
import type { SessionRateLimit } from 'claude-code'
import type { Clock } from '../kernel/loop/clock.ts'
import { type Model, ModelError, type ModelRequest } from './model.ts'
import { eventsOf } from './model-events.ts'
import { wait } from './wait.ts'

export interface ScriptedReply {
  /** It answers only a request whose newest prompt or tool result holds this text. */
  readonly when?: string
  readonly text?: string
  readonly tool?: string
  /** The id of the tool's use. */
  readonly toolId?: string
  readonly input?: Readonly<Record<string, unknown>>
  /** Fails with this HTTP status in place of a reply. */
  readonly status?: number
  readonly delayMs?: number
  readonly usage?: Partial<Message['usage']>
  readonly rateLimits?: readonly SessionRateLimit[]
  /** It is not used up. */
  readonly repeat?: boolean
}

/** Chooses the reply to a request. Without one the request fails. */
export type ModelScript = (request: ModelRequest) => ScriptedReply | undefined

function textOf(content: string | readonly { type: string }[] = ''): string {
  if (typeof content === 'string') return content
  return (content as ContentBlockParam[])
    .map(block => (block.type === 'tool_result' ? textOf(block.content) : block.type === 'text' ? block.text : ''))
    .join('\n')
}

/** What a request holds that the model has not answered yet. */
export function latestText({ messages }: ModelRequest): string {
  const latest = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1)
  return latest.map(({ content }) => textOf(content)).join('\n')
}

function messageOf({ text, tool, toolId, input = {}, usage }: ScriptedReply, serial: number): Message {
  const content = [
    ...(text === undefined ? [] : [{ type: 'text', text }]),
    ...(tool === undefined ? [] : [{ type: 'tool_use', id: toolId ?? `toolu_scripted_${serial}`, name: tool, input }]),
  ]
  return {
    id: `msg_scripted_${serial}`,
    type: 'message',
    role: 'assistant',
    model: 'scripted',
    content,
    stop_reason: tool === undefined ? 'end_turn' : 'tool_use',
    stop_sequence: null,
    usage: { input_tokens: 0, output_tokens: 0, cache_creation_input_tokens: 0, cache_read_input_tokens: 0, ...usage },
  } as Message
}

/** A request takes the first reply that fits, and uses it up. */
export function inOrder(replies: readonly ScriptedReply[]): ModelScript {
  const unplayed = [...replies]
  return request => {
    const latest = latestText(request)
    const reply = unplayed.find(({ when = '' }) => latest.includes(when))
    if (reply && !reply.repeat) unplayed.splice(unplayed.indexOf(reply), 1)
    return reply
  }
}

/** Plays a script in place of a model. It waits on `clock` alone, so it works in virtual time. */
export function scriptedModel({ name, clock, script }: { name: string; clock: Clock; script: ModelScript }): Model {
  let requests = 0
  return {
    scriptName: name,
    async send(request, { signal, onEvent, onRateLimits }) {
      signal.throwIfAborted()
      const serial = ++requests
      const reply = script(request)
      if (!reply) throw new ModelError(`the script ${name} has no reply for request ${serial}`, null, 'unknown')
      if (reply.delayMs) await wait(clock, reply.delayMs, signal)
      signal.throwIfAborted()
      onRateLimits?.(reply.rateLimits ?? [])
      if (reply.status) throw new ModelError(`${reply.status} ${reply.text ?? 'a scripted failure'}`, reply.status)
      const message = messageOf(reply, serial)
      if (onEvent) for (const event of eventsOf(message)) await onEvent(event)
      return message
    },
  }
}

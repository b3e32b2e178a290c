import type { Message } from '@anthropic-ai/sdk/resources/messages'
import { tokensIn } from '../../agent/spending/usage.ts'
import { CACHE_MS } from '../../api/models.ts'
import { estimateTokens } from '../../base/tokens.ts'
import type { Clock } from '../../kernel/loop/clock.ts'
import type { Model, ModelRequest, SendOptions } from '../../worlds/model.ts'
import type { Step } from './entries.ts'

/** Gives the recorded reply once its time has come, or nothing for a request that the recording does not have. */
export type RecordedReplies = (options: SendOptions) => Promise<Step | undefined>

function messageOf({ id, model, content, calls, usage, stopReason }: Step, request: ModelRequest): Message {
  const stop_reason = calls.length > 0 ? 'tool_use' : stopReason === 'tool_use' ? 'end_turn' : stopReason
  return {
    ...{ id: String(id), type: 'message', role: 'assistant', model: model ?? request.model, content, usage },
    ...{ stop_reason: stop_reason ?? 'end_turn', stop_sequence: null },
  } as unknown as Message
}

/** Plays recorded replies, and leaves the requests that mods add to `scripted`. */
export function replayModel(scripted: Model, clock: Clock, replies: RecordedReplies): Model {
  /** The main conversation, as the API last counted it. */
  let known: { request: ModelRequest; tokens: number; readAt: number } | undefined
  let cacheMs: number = CACHE_MS['5m']

  /** A mod's fork or turn reads the whole conversation, whose real size only the recording has. */
  function countsOf({ model, system, messages }: ModelRequest) {
    const { length = 0 } = known?.request.messages ?? {}
    if (!known || messages.length < length || JSON.stringify(system) !== JSON.stringify(known.request.system)) return {}
    const isSameModel = model === known.request.model
    const isWarm = isSameModel && clock.now() - known.readAt < cacheMs
    if (isSameModel) known.readAt = clock.now()
    return {
      input_tokens: estimateTokens(messages.slice(length).map(({ content }) => content)),
      cache_read_input_tokens: isWarm ? known.tokens : 0,
      cache_creation_input_tokens: isWarm ? 0 : known.tokens,
    }
  }

  return {
    scriptName: 'the transcript',
    async send(request, options) {
      const step = await replies(options)
      if (!step) {
        const counts = countsOf(request)
        const message = await scripted.send(request, { ...options, onEvent: undefined })
        return { ...message, usage: { ...message.usage, ...counts } }
      }
      if (step.isCachedLong) cacheMs = CACHE_MS['1h']
      if (options.agentId === undefined && options.purpose === 'step')
        known = { request, tokens: tokensIn(step.usage), readAt: clock.now() }
      return messageOf(step, request)
    },
  }
}

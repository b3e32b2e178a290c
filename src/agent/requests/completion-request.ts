// What a mod asks of `$.model`, as a request of the Messages API.
import type { ApiMessage, ModelCompleteInput, WithOptional } from 'claude-code'
import type { Fields } from '../../api/methods.ts'
import { factsOf, type ModelFacts, modelIdOf } from '../../api/models.ts'
import type { Call } from '../../kernel/chain/call.ts'
import type { ModelRequest } from '../../worlds/model.ts'
import type { World } from '../../worlds/world.ts'
import { type Conversation, userMessage } from '../conversation/conversation.ts'
import { contentOf, messagesOf } from './completion-messages.ts'
import { toolOpeningOf } from './joined-prompt.ts'

/** One that continues a conversation may leave the model to it. */
export type Completion = WithOptional<ModelCompleteInput, 'model'>

const DEFAULT_TOKENS = { plain: 1024, thinking: 16_384 }
/** Thinking counts against `max_tokens`, so a model that always thinks could use up a small cap before its first word. */
const ROOM_FOR_THINKING = 2048
/** Half of this is the smallest budget that the API takes. */
const LEAST_TO_THINK = 2048

function thinkingOf({ thinking, maxTokens }: Completion, facts: ModelFacts): Fields {
  const isAsked = thinking && facts.thinking !== 'never' && (maxTokens ?? LEAST_TO_THINK) >= LEAST_TO_THINK
  const cap = maxTokens ?? DEFAULT_TOKENS[isAsked ? 'thinking' : 'plain']
  if (facts.thinking === 'always')
    return { max_tokens: cap + ROOM_FOR_THINKING, ...(isAsked && { thinking: { type: 'adaptive' } }) }
  const asked = facts.thinking === 'budget' ? { type: 'enabled', budget_tokens: cap >> 1 } : { type: 'adaptive' }
  return { max_tokens: cap, thinking: isAsked ? asked : { type: 'disabled' } }
}

function continued(conversation: Conversation | undefined, e: Completion, tail: readonly ApiMessage[]): ModelRequest {
  const { upTo } = e.from ?? {}
  const rows = conversation?.rows ?? []
  const end = upTo === undefined ? rows.length : rows.findIndex(row => row.uuid === upTo) + 1
  if (e.tools || e.schema || e.thinking) throw new Error('{ from } cannot stand beside tools, schema or thinking')
  if (!conversation?.canFork || end === 0) throw new Error('{ from } names no conversation or row')
  return conversation.fork(tail, rows.slice(0, end))
}

/** The prompt as hooks left it. Where that is no longer an exchange with these tools, it goes as one text without them. */
function exchangeOf(
  { prompt, promptMessages, tools }: Completion,
  opening: string,
): { messages?: ApiMessage[]; tools?: Completion['tools'] } {
  if (!promptMessages) return {}
  const messages = prompt.startsWith(opening) && messagesOf(prompt.slice(opening.length), promptMessages)
  return messages ? { messages, tools } : {}
}

export function requestOf(
  e: Completion,
  call: Call,
  conversation: Conversation | undefined,
  { env }: World,
): ModelRequest {
  const { prompt, system, from, maxTokens, effort, schema } = e
  const { messages: given, tools } = exchangeOf(e, toolOpeningOf(call))
  const prefix = from && continued(conversation, e, given ?? [userMessage(prompt)])
  const model = e.model ? modelIdOf(e.model, env) : (prefix?.model ?? '')
  const facts = factsOf(model)
  if ((maxTokens ?? 0) > facts.maxOutput)
    throw new Error(`maxTokens is ${maxTokens}, and a reply of ${model} holds at most ${facts.maxOutput}`)
  const room = facts.thinking === 'always' ? ROOM_FOR_THINKING : 0
  const base = prefix
    ? { ...prefix, ...(maxTokens && { max_tokens: maxTokens + room }) }
    : { ...thinkingOf(e, facts), messages: given ?? [{ role: 'user', content: contentOf(prompt, e.promptBlocks) }] }
  const output = { ...(effort && { effort }), ...(schema && { format: { type: 'json_schema', schema } }) }
  return {
    ...base,
    model,
    ...(system && { system: contentOf(system, e.systemBlocks) }),
    ...(tools && {
      tools: tools.map(({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema })),
    }),
    ...((effort || schema) && { output_config: output }),
  } as ModelRequest
}

// The last step before any request is sent. It depends on nothing but the request, so a cached prefix stays the same.

import { isRecord } from '../../api/checks.ts'
import type { Fields } from '../../api/methods.ts'
import { type Effort, factsOf, withoutSuffix } from '../../api/models.ts'
import type { ModelRequest } from '../../worlds/model.ts'
import { isBlank } from '../conversation/history.ts'
import { validTool } from './tool-schema.ts'

/** Stands in for a message with nothing in it, since taking that out would change whose turn it is. */
const NO_CONTENT = '(no content)'

/** Slicing a text can leave half of a surrogate pair, and the API refuses such JSON whole. */
function isWellFormed(value: unknown): boolean {
  if (typeof value === 'string') return value.isWellFormed()
  if (Array.isArray(value)) return value.every(isWellFormed)
  if (isRecord(value)) for (const key in value) if (!key.isWellFormed() || !isWellFormed(value[key])) return false
  return true
}

function wellFormed<T>(value: T): T {
  if (isWellFormed(value)) return value
  if (typeof value === 'string') return value.toWellFormed() as T
  if (Array.isArray(value)) return value.map(wellFormed) as T
  if (!isRecord(value)) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key.toWellFormed(), wellFormed(item)])) as T
}

/** `undefined` where nothing is left. */
function withoutBlanks(content: unknown): string | Fields[] | undefined {
  if (!Array.isArray(content)) return isBlank(content) ? undefined : String(content)
  const kept: Fields[] = []
  for (const block of content as Fields[]) {
    if (block.type === 'tool_result') kept.push({ ...block, content: withoutBlanks(block.content) ?? NO_CONTENT })
    else if (block.type !== 'text' || !isBlank(block.text)) kept.push(block)
    else if (block.cache_control && kept.at(-1)?.type === 'text')
      kept.push({ ...kept.pop(), cache_control: block.cache_control })
  }
  return kept.length > 0 ? kept : undefined
}

/** A level that the model lacks becomes `high`, which every model with levels has. */
function outputOf({ model, thinking, output_config: given }: ModelRequest): Fields | undefined {
  const { efforts, effortsWithoutThinking = efforts, takesSchema } = factsOf(model)
  const levels = thinking?.type === 'disabled' ? effortsWithoutThinking : efforts
  const { effort, format } = given ?? {}
  const output = {
    ...(effort && levels.length > 0 && { effort: levels.includes(effort as Effort) ? effort : 'high' }),
    ...(format && takesSchema && { format }),
  }
  return Object.keys(output).length > 0 ? output : undefined
}

/** The request as its model takes it. */
export function validRequest(request: ModelRequest): ModelRequest {
  const { system: given, output_config: _, ...rest } = request
  const { model, max_tokens, messages, tools } = rest
  const system = withoutBlanks(given)
  const output = outputOf(request)
  return wellFormed({
    ...rest,
    model: withoutSuffix(model),
    max_tokens: Math.min(max_tokens, factsOf(model).maxOutput),
    messages: messages.map(message => ({ ...message, content: withoutBlanks(message.content) ?? NO_CONTENT })),
    ...(system && { system }),
    ...(tools && { tools: tools.map(tool => ('input_schema' in tool ? validTool(tool) : tool)) }),
    ...(output && { output_config: output }),
  }) as ModelRequest
}

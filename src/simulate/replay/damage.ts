// Tells a damaged line of a known type from a line that is only of a type or a release that is not known.
import { isRecord, recordOf } from '../../api/checks.ts'
import type { Fields } from '../../api/methods.ts'
import { timeOf } from './entries.ts'

function isSoundBlock(block: unknown): boolean {
  const { type, text, id, name, input, tool_use_id } = recordOf(block)
  if (type === 'text') return typeof text === 'string'
  if (type === 'tool_use') return typeof id === 'string' && typeof name === 'string' && isRecord(input)
  return typeof (type === 'tool_result' ? tool_use_id : type) === 'string'
}

const isSoundUsage = (usage: unknown): boolean =>
  isRecord(usage) && Object.entries(usage).every(([key, n]) => !key.endsWith('_tokens') || typeof (n ?? 0) === 'number')

/** What is wrong with a line, if anything. `line` is unset where it is no JSON object. */
export function damageIn(line: Fields | undefined): string | undefined {
  if (!line) return 'JSON'
  if (line.type !== 'user' && line.type !== 'assistant') return undefined
  if (!isRecord(line.message)) return 'message'
  if (line.timestamp !== undefined && Number.isNaN(timeOf(line))) return 'timestamp'
  const { content, usage } = line.message
  if (typeof content !== 'string' && !(Array.isArray(content) && content.every(isSoundBlock))) return 'message.content'
  return isSoundUsage(usage ?? {}) ? undefined : 'message.usage'
}

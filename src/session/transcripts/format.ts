// A row of the conversation as a line of Claude Code's transcripts, and back. docs/transcripts.md lists the fields.

import type { ApiContentBlock } from 'claude-code'
import { type MessageRow, textBlock } from '../../agent/conversation/history.ts'
import { sumUsage } from '../../agent/spending/usage.ts'
import { recordOf } from '../../api/checks.ts'
import type { Fields } from '../../api/methods.ts'
import { textOf } from '../../base/text.ts'

/** The `model` of a reply that no model finished: a hook's, or one that was interrupted. */
export const SYNTHETIC_MODEL = '<synthetic>'

export const BOUNDARY = 'compact_boundary'

function bodyOf({ uuid, type, content, isMeta, name, origin, reply, result, isRewritten }: MessageRow): Fields {
  if (type === 'system') {
    const subtype = origin?.kind === 'plugin' ? undefined : name
    return { subtype: subtype ?? 'informational', content: textOf(content), level: 'info', isMeta: false }
  }
  if (type === 'assistant') {
    const made = { id: uuid, type: 'message', model: SYNTHETIC_MODEL, stop_reason: null, stop_sequence: null }
    const usage = { ...reply?.usage, ...sumUsage(reply?.usage) }
    return { message: { ...made, ...reply, role: type, content, usage } }
  }
  const [first] = content
  const isPlain = content.length === 1 && first?.type === 'text'
  // What a hook took out of the row must not reach the disk in the tool's own result.
  const toolUseResult = isRewritten || first?.type !== 'tool_result' ? undefined : result
  return { message: { role: type, content: isPlain ? first.text : content }, isMeta, toolUseResult }
}

/** Without the fields that every line has. */
export function lineOf(row: MessageRow): Fields {
  const { uuid, type, name, data, origin } = row
  const plugin = origin?.kind === 'plugin' && 'name' in origin ? origin.name : undefined
  return { type, uuid, ...bodyOf(row), ...(name !== undefined && { pluginRow: { plugin, name, data } }) }
}

function blocksOf(content: unknown): ApiContentBlock[] {
  if (typeof content === 'string') return content ? [textBlock(content)] : []
  return Array.isArray(content) ? content.filter(block => typeof recordOf(block).type === 'string') : []
}

/** Gives nothing for a line of another type. Anyone may have edited the file, so no field is taken on trust. */
export function rowOf(line: Fields): MessageRow | undefined {
  const { type, uuid } = line
  if (typeof uuid !== 'string' || (type !== 'user' && type !== 'assistant' && type !== 'system')) return undefined
  const { name, data } = recordOf(line.pluginRow)
  return {
    ...{ uuid, type, result: line.toolUseResult },
    content: blocksOf(type === 'system' ? line.content : recordOf(line.message).content),
    ...(line.isMeta === true && { isMeta: true }),
    ...(typeof name === 'string' && { name, data }),
  }
}

// A hook on `model.complete` hears messages and tools as one text. It holds all that the model would read, so that a
// hook which guards or redacts the prompt misses nothing.

import { isRecord } from './checks.ts'
import type { Fields } from './methods.ts'

export const BETWEEN_MESSAGES = '\n\n'

const listed = (value: unknown): Fields[] => (Array.isArray(value) ? value : [])

/** Strings stand as they are: escaped as JSON, a secret with a quote in it would not be found. */
function dataText(value: unknown): string {
  if (Array.isArray(value)) return value.map(dataText).join('\n')
  if (!isRecord(value)) return String(value)
  return Object.entries(value)
    .map(([key, item]) => `${key}: ${dataText(item)}`)
    .join('\n')
}

const contentText = (content: unknown): string =>
  typeof content === 'string' ? content : listed(content).map(blockText).join('')

export const resultHeading = ({ tool_use_id }: Fields): string => `\n[tool_result ${tool_use_id}]\n`

function documentText({ title = '', context = '', source }: Fields): string {
  const { type, data, content } = Object(source)
  return `\n[document] ${title}\n${context}\n${contentText(type === 'text' ? data : content)}\n`
}

export function blockText(block: Fields): string {
  switch (block?.type) {
    case 'text':
      return String(block.text ?? '')
    case 'image':
    case 'redacted_thinking':
      return `\n[${block.type}]\n`
    case 'thinking':
      return `\n[thinking]\n${block.thinking}\n`
    case 'tool_use':
      return `\n[tool_use ${block.id}] ${block.name}\n${dataText(block.input)}\n`
    case 'tool_result':
      return `${resultHeading(block)}${contentText(block.content)}\n`
    case 'document':
      return documentText(block)
    default:
      return JSON.stringify(block)
  }
}

export const messagesText = (messages: unknown): string =>
  listed(messages)
    .map(message => contentText(message?.content))
    .join(BETWEEN_MESSAGES)

export function toolsText(tools: unknown): string {
  const each = listed(tools).map(tool => `[tool]\n${dataText(tool)}\n`)
  return each.length > 0 ? `${each.join('')}[end of tools]${BETWEEN_MESSAGES}` : ''
}

/** A text, or a mod's blocks of text, as blocks of the Messages API. */
export const textBlocksOf = (given: unknown): (Fields & { type: string })[] =>
  (Array.isArray(given) ? given : [{ text: given }]).map(({ text, cache }) => ({
    type: 'text',
    text,
    ...(cache && { cache_control: { type: 'ephemeral' } }),
  }))

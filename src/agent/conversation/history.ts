import type { Message } from '@anthropic-ai/sdk/resources/messages'
import type {
  ApiContentBlock,
  ApiMessage,
  SessionAppendDoor,
  SessionAppendOrigin,
  SessionMessage,
  SessionMessagesArgs,
  SessionMessagesValue,
} from 'claude-code'
import type { Fields } from '../../api/methods.ts'
import { textOf } from '../../base/text.ts'

/** One entry of the conversation: a prompt, a block of a reply, a tool's result or a note. */
export interface MessageRow {
  readonly uuid: string
  /** The model never reads a `system` row. */
  readonly type: 'user' | 'assistant' | 'system'
  readonly content: readonly ApiContentBlock[]
  /** For the model alone. */
  readonly isMeta?: true
  readonly name?: string
  readonly data?: unknown
  /** The tool's own result, where the row holds what the model reads of it. */
  readonly result?: unknown
  /** A `session.append` hook changed `content`, so `result` may hold what it hid. */
  readonly isRewritten?: boolean
  /** The reply that the row is a block of, where the model itself finished one. */
  readonly reply?: Message | undefined
  /** As `session.append` heard them. */
  readonly door?: SessionAppendDoor
  readonly origin?: SessionAppendOrigin
}

export const INTERRUPT_NOTE = 'The person interrupted this turn.'
export const INTERRUPTED = 'Interrupted before it finished.'

export const textBlock = (text: string): ApiContentBlock => ({ type: 'text', text })

export function resultBlock(id: unknown, content: unknown, isError: boolean): ApiContentBlock {
  return { type: 'tool_result', tool_use_id: id, content: content || '(no output)', ...(isError && { is_error: true }) }
}

const blocksOf = (content: readonly ApiContentBlock[], type: string): ApiContentBlock[] =>
  content.filter(block => block.type === type)

/** For a result whose call a hook took out. */
const asText = ({ content }: ApiContentBlock): ApiContentBlock =>
  textBlock(`An earlier tool result:\n${textOf(content)}`)

export const isBlank = (text: unknown): boolean => !/\S/.test(String(text ?? ''))

/**
 * The rows as the API takes them, whatever an interruption or a hook left: roles alternate, no text is blank, and each
 * tool call has one result, at the start of the next message.
 */
export function toApi(rows: readonly Pick<MessageRow, 'type' | 'content'>[]): ApiMessage[] {
  const messages: ApiMessage[] = []
  for (const { type: role, content } of rows) {
    const blocks = content.filter(block => block.type !== 'text' || !isBlank(block.text))
    if (role === 'system' || blocks.length === 0) continue
    const last = messages.at(-1)
    if (last?.role === role) last.content.push(...blocks)
    else messages.push({ role, content: blocks })
  }
  if (messages.at(-1)?.role === 'assistant') messages.push({ role: 'user', content: [] })

  const paired = messages.map((message, index): ApiMessage => {
    if (message.role === 'assistant') return message
    const given = blocksOf(message.content, 'tool_result')
    const results = blocksOf(messages[index - 1]?.content ?? [], 'tool_use').map(
      ({ id }) => given.find(result => result.tool_use_id === id) ?? resultBlock(id, INTERRUPTED, true),
    )
    const rest = message.content.filter(block => !results.includes(block))
    return {
      role: 'user',
      content: [...results, ...rest.map(block => (given.includes(block) ? asText(block) : block))],
    }
  })
  return paired.filter(({ content }) => content.length > 0)
}

/** `all` is where the results of the rows' tool calls are looked up. */
export function summarize(rows: readonly MessageRow[], all: readonly MessageRow[]): SessionMessage[] {
  const resultsOf = ({ content, result }: MessageRow) =>
    blocksOf(content, 'tool_result').map(({ tool_use_id, content, is_error }) => ({
      tool_use_id: String(tool_use_id),
      text: textOf(content),
      isError: is_error === true,
      result,
    }))
  const results = new Map(all.flatMap(resultsOf).map(result => [result.tool_use_id, result]))
  return rows.map(row => {
    const toolUses = blocksOf(row.content, 'tool_use').map(({ id, name, input }) => {
      const { isError, ...answer } = results.get(String(id)) ?? {}
      return {
        ...answer,
        tool_use_id: String(id),
        tool: String(name),
        input: input as Fields,
        ...(isError && { isError }),
      }
    })
    const toolResults = resultsOf(row)
    return {
      role: row.type === 'assistant' ? 'assistant' : 'user',
      text: textOf(row.content),
      toolUses,
      ...(toolResults.length > 0 && { toolResults }),
      ...(row.name !== undefined && { name: row.name, data: row.data }),
    }
  })
}

const MAX_LISTED = 4096

/** Answers `$.session.messages`. */
export function listMessages(
  all: readonly MessageRow[],
  { id, as, last, after, name }: SessionMessagesArgs,
): SessionMessagesValue {
  if (id !== undefined) {
    const spoken = all.filter(row => row.type !== 'system' && !row.isMeta)
    return summarize(spoken, all).map((summary, index) => ({ ...summary, handle: spoken[index]?.uuid }))
  }
  if (as === 'api') {
    const messages = toApi(all)
    const cut = messages.length - (last ?? MAX_LISTED)
    const opensExchange = ({ role, content }: ApiMessage): boolean =>
      role === 'user' && content[0]?.type !== 'tool_result'
    return messages.slice(
      Math.max(
        0,
        messages.findLastIndex((message, at) => at <= cut && opensExchange(message)),
      ),
    )
  }
  const anchor = all.findIndex(row => row.uuid === after)
  if (after !== undefined && anchor < 0) return { deny: `no row ${after} since the last compaction` }
  const listed = all
    .slice(anchor + 1)
    .filter(row => (name === undefined ? row.type !== 'system' && !row.isMeta : row.name === name))
  const rows = after === undefined ? listed.slice(-(last ?? MAX_LISTED)) : listed.slice(0, MAX_LISTED)
  const hasIds = (last ?? after ?? name) !== undefined
  return summarize(rows, all).map((summary, index) => (hasIds ? { ...summary, uuid: rows[index]?.uuid } : summary))
}

// The way back from the text that hooks passed down to the blocks and messages that it was joined from.
import type { ApiContentBlock, ApiMessage, ModelTextBlock } from 'claude-code'
import type { Fields } from '../../api/methods.ts'
import { BETWEEN_MESSAGES, blockText, messagesText, resultHeading, textBlocksOf } from '../../api/prompt-text.ts'
import { textBlock } from '../conversation/history.ts'

/** The blocks that still open `text` keep their cache marks, and the rest of it follows them. */
export function contentOf(text: string, blocks: readonly ModelTextBlock[] = []): string | ApiContentBlock[] {
  const kept: ApiContentBlock[] = []
  let rest = text
  for (const block of blocks) {
    if (!rest.startsWith(block.text)) break
    kept.push(...textBlocksOf([block]))
    rest = rest.slice(block.text.length)
  }
  return kept.length > 0 ? [...kept, ...(rest ? [textBlock(rest)] : [])] : text
}

/** The API refuses a field that it does not know. */
const FIELDS: ReadonlyMap<unknown, readonly string[]> = new Map([
  ['text', ['text']],
  ['image', ['source']],
  ['document', ['source', 'title', 'context']],
  ['thinking', ['thinking', 'signature']],
  ['redacted_thinking', ['data']],
  ['tool_use', ['id', 'name', 'input']],
  ['tool_result', ['tool_use_id', 'content', 'is_error']],
])

function sendable(block: Fields): ApiContentBlock {
  const fields = FIELDS.get(block.type)
  if (!fields) return textBlock(blockText(block))
  const kept = ['type', 'cache_control', ...fields].filter(key => block[key] !== undefined)
  const entries = kept.map(key => [
    key,
    key === 'content' && Array.isArray(block[key]) ? block[key].map(sendable) : block[key],
  ])
  return Object.fromEntries(entries)
}

interface Piece {
  readonly role: ApiMessage['role']
  readonly block: ApiContentBlock
  /** What stands before the block's own text. */
  readonly gap: string
}

function piecesOf(messages: readonly ApiMessage[]): Piece[] {
  return messages.flatMap(({ role, content }, index) =>
    (content.length > 0 ? content : [textBlock('')]).map((block, at) => ({
      role,
      block,
      gap: index > 0 && at === 0 ? BETWEEN_MESSAGES : '',
    })),
  )
}

const pieceText = ({ gap, block }: Piece): string => gap + blockText(block)

/** What a hook made of the `changed` pieces, or `undefined` where the tool calls and their results no longer pair. */
function replacementOf(changed: readonly Piece[], text: string): Piece | undefined {
  const [first] = changed
  const opening = first?.block.type === 'tool_result' ? first.gap + resultHeading(first.block) : undefined
  if (first && opening && changed.length === 1 && text.startsWith(opening) && text.endsWith('\n'))
    return { ...first, block: { ...first.block, content: text.slice(opening.length, -1) } }
  if (changed.some(({ block }) => /^tool_|thinking$/.test(block.type))) return undefined
  return { role: 'user', block: textBlock(text), gap: '' }
}

function grouped(pieces: readonly Piece[]): ApiMessage[] {
  const messages: ApiMessage[] = []
  for (const { role, block, gap } of pieces) {
    const last = messages.at(-1)
    if (last?.role === role && gap === '') last.content.push(sendable(block))
    else messages.push({ role, content: [sendable(block)] })
  }
  return messages
}

/** Whether each tool call is still answered straight away, with no words put in between. */
const isPaired = (messages: readonly ApiMessage[]): boolean =>
  messages.every(
    ({ content }, index) =>
      !content.some(({ type }) => type === 'tool_use') || messages[index + 1]?.content[0]?.type === 'tool_result',
  )

/**
 * The blocks that still open or close `text` go as they are, and what lies between as the
 * user's words. `undefined` where a hook left nothing that can be sent as messages.
 */
export function messagesOf(text: string, given: readonly ApiMessage[]): ApiMessage[] | undefined {
  const pieces = piecesOf(given)
  if (text === messagesText(given)) return grouped(pieces)
  let [rest, start, end] = [text, 0, pieces.length]
  for (; start < end && rest.startsWith(pieceText(pieces[start] as Piece)); start++)
    rest = rest.slice(pieceText(pieces[start] as Piece).length)
  for (; start < end && rest.endsWith(pieceText(pieces[end - 1] as Piece)); end--)
    rest = rest.slice(0, rest.length - pieceText(pieces[end - 1] as Piece).length)
  const between = replacementOf(pieces.slice(start, end), rest)
  const messages = between && grouped([...pieces.slice(0, start), between, ...pieces.slice(end)])
  return messages && isPaired(messages) ? messages : undefined
}

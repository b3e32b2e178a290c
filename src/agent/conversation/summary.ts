// The request behind a compaction.
import type { Message } from '@anthropic-ai/sdk/resources/messages'
import type { SessionMessage } from 'claude-code'
import type { ModelRequest } from '../../worlds/model.ts'
import { isTooLong } from '../requests/rejections.ts'
import { type Conversation, userMessage } from './conversation.ts'
import { type MessageRow, summarize, textBlock } from './history.ts'

const QUESTION =
  'Call no tool. Summarize this conversation so that you could carry on from the summary alone: what was asked, what was done and decided, the files involved, and what is left to do.'

/** How much of a conversation is sent at each further try, when the whole is too long even to be summarized. */
const SHARES = [1 / 2, 1 / 8]

const asText = ({ role, text, toolUses, toolResults = [] }: SessionMessage): string =>
  [`${role}: ${text}`, ...toolUses.map(use => JSON.stringify(use)), ...toolResults.map(({ text }) => text)].join('\n')

/** The rows as one text, less its middle. Dropping whole rows would not help where a single one is too long. */
function abridged(rows: readonly MessageRow[], share: number): MessageRow[] {
  const spoken = rows.filter(({ type }) => type !== 'system')
  const whole = summarize(spoken, []).map(asText).join('\n\n')
  const kept = Math.ceil((whole.length * share) / 2)
  const text = `The conversation so far:\n\n${whole.slice(0, kept)}\n\n[The middle is left out.]\n\n${whole.slice(-kept)}`
  return [{ uuid: '', type: 'user', content: [textBlock(text)] }]
}

export async function askForSummary(
  conversation: Conversation,
  rows: readonly MessageRow[],
  instructions: string | undefined,
  send: (request: ModelRequest) => Promise<Message>,
): Promise<Message> {
  const question = userMessage([QUESTION, instructions].filter(Boolean).join('\n\n'))
  let sent = rows
  for (const share of SHARES) {
    try {
      return await send(conversation.fork([question], sent))
    } catch (error) {
      if (!isTooLong(error)) throw error
      sent = abridged(rows, share)
    }
  }
  return send(conversation.fork([question], sent))
}

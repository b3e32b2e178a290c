import type { Fields } from '../../api/methods.ts'
import { messagesText, textBlocksOf, toolsText } from '../../api/prompt-text.ts'
import type { Call, CallFacts } from '../../kernel/chain/call.ts'

/** A hook hears a prompt in blocks or messages as one string, with what it was joined from beside it. */
export function joinBlocks(e: Fields, call: Call): Fields {
  const joined = { ...e }
  const isMessages = Array.isArray(e.prompt) && e.prompt[0]?.role !== undefined
  for (const field of isMessages ? ['system'] : ['prompt', 'system']) {
    const blocks = e[field]
    if (!Array.isArray(blocks)) continue
    joined[field] = blocks.map(block => block?.text ?? '').join('')
    joined[`${field}Blocks`] = blocks
  }
  if (!isMessages && (e.tools ?? e.from) === undefined) return joined
  const promptMessages = isMessages ? e.prompt : [{ role: 'user', content: textBlocksOf(e.prompt) }]
  const { promptBlocks: _, ...rest } = joined
  toolOpenings.set(call.facts, toolsText(e.tools))
  return { ...rest, prompt: toolOpeningOf(call) + messagesText(promptMessages), promptMessages }
}

const toolOpenings = new WeakMap<CallFacts, string>()

/** The text of the caller's own tools, which still opens the prompt after a hook has swapped `tools`. */
export const toolOpeningOf = (call: Call): string => toolOpenings.get(call.facts) ?? ''

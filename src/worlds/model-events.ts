// A reply as a whole and as the events of its stream, each from the other.
import type {
  ContentBlock,
  Message,
  RawContentBlockDelta,
  RawMessageStreamEvent,
} from '@anthropic-ai/sdk/resources/messages'
import { isRecord } from '../api/checks.ts'

const MOST_PIECES = 20

/** A word at a time or, as the API sends a long text, several. Each piece passes through every hook on the stream. */
function piecesOf(text: string): string[] {
  const words = text.split(/(?<=\s)(?=\S)/)
  const size = Math.ceil(words.length / MOST_PIECES)
  return Array.from({ length: Math.ceil(words.length / size) }, (_, at) =>
    words.slice(at * size, (at + 1) * size).join(''),
  )
}

function split(block: ContentBlock): [opening: ContentBlock, deltas: RawContentBlockDelta[]] {
  if (block.type === 'text') {
    return [{ ...block, text: '' }, piecesOf(block.text).map(text => ({ type: 'text_delta', text }))]
  }
  if (block.type === 'tool_use') {
    return [{ ...block, input: {} }, [{ type: 'input_json_delta', partial_json: JSON.stringify(block.input) }]]
  }
  return [block, []]
}

export function* eventsOf(message: Message): Generator<RawMessageStreamEvent> {
  const { content, usage, ...delta } = message
  yield { type: 'message_start', message: { ...message, content: [], stop_reason: null } }
  for (const [index, block] of content.entries()) {
    const [opening, deltas] = split(block)
    yield { type: 'content_block_start', index, content_block: opening }
    for (const delta of deltas) yield { type: 'content_block_delta', index, delta }
    yield { type: 'content_block_stop', index }
  }
  yield { type: 'message_delta', delta, usage }
  yield { type: 'message_stop' }
}

/** `undefined` unless the text is a whole JSON object. A tool without arguments is sent no text at all. */
export function parseToolInput(json: string): Record<string, unknown> | undefined {
  try {
    const input: unknown = JSON.parse(json || '{}')
    return isRecord(input) ? input : undefined
  } catch {
    return undefined
  }
}

/** The SDK's own collector repairs half a tool input into a whole one, and half a command must never run. */
export class MessageBuilder {
  #message: Message | undefined
  #isWhole = false
  readonly #inputs = new Map<number, string>()

  /** Unset until the stream's last event. */
  get whole(): Message | undefined {
    return this.#isWhole ? this.#message : undefined
  }

  get hasContent(): boolean {
    return Boolean(this.#message?.content.length)
  }

  add(event: RawMessageStreamEvent): void {
    if (event.type === 'message_start') this.#message = { ...event.message, content: [] }
    const message = this.#message
    if (!message) return
    if (event.type === 'content_block_start') message.content[event.index] = { ...event.content_block }
    if (event.type === 'content_block_delta') this.#extend(message.content[event.index], event.index, event.delta)
    if (event.type === 'message_delta') {
      const counted = Object.entries(event.usage).filter(([, count]) => count !== null)
      Object.assign(message, event.delta, { usage: { ...message.usage, ...Object.fromEntries(counted) } })
    }
    if (event.type === 'message_stop') {
      for (const [index, json] of this.#inputs)
        Object.assign(message.content[index] ?? {}, { input: parseToolInput(json) ?? {} })
      this.#isWhole = true
    }
  }

  #extend(block: ContentBlock | undefined, index: number, delta: RawContentBlockDelta): void {
    if (delta.type === 'input_json_delta') this.#inputs.set(index, (this.#inputs.get(index) ?? '') + delta.partial_json)
    if (delta.type === 'text_delta' && block?.type === 'text') block.text += delta.text
    if (delta.type === 'thinking_delta' && block?.type === 'thinking') block.thinking += delta.thinking
    if (delta.type === 'signature_delta' && block?.type === 'thinking') block.signature = delta.signature
  }
}

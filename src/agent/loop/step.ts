// One request of a turn, sent through the `turn.step` hooks. What leaves the outermost hook is what is recorded.

import type { Message, RawMessageStreamEvent } from '@anthropic-ai/sdk/resources/messages'
import type { ApiContentBlock, TurnStepChunk, TurnStepInput, TurnStepResult } from 'claude-code'
import type { Fields } from '../../api/methods.ts'
import { parseToolInput } from '../../worlds/model-events.ts'
import { textBlock } from '../conversation/history.ts'
import type { ToolUse } from '../events.ts'
import { answerOf } from '../requests/send.ts'
import { sumUsage } from '../spending/usage.ts'

/** Stands for a part of the stream that no other kind describes, such as the opening of a reply. */
export const ENGINE_CHUNK: TurnStepChunk = { kind: 'engine', ref: 0 }

export function chunkOf(event: RawMessageStreamEvent): TurnStepChunk | undefined {
  // The chunks for these wait until the reply is known to be whole.
  if (event.type === 'message_delta' || event.type === 'message_stop') return undefined
  if (event.type === 'content_block_start' && event.content_block.type === 'tool_use') {
    return { kind: 'tool', index: event.index, id: event.content_block.id, name: event.content_block.name }
  }
  if (event.type !== 'content_block_delta') return ENGINE_CHUNK
  const { index, delta } = event
  if (delta.type === 'text_delta') return { kind: 'text', index, text: delta.text }
  if (delta.type === 'thinking_delta') return { kind: 'thinking', index, text: delta.thinking }
  return delta.type === 'input_json_delta' ? { kind: 'input', index, json: delta.partial_json } : ENGINE_CHUNK
}

export function resultOf({ turnId, index }: TurnStepInput, message: Message): TurnStepResult {
  return {
    ...{ turnId, index, answer: answerOf(message) },
    toolUses: message.content.flatMap(block =>
      block.type === 'tool_use' ? [{ name: block.name, input: block.input }] : [],
    ),
    stopReason: message.stop_reason as TurnStepResult['stopReason'],
    usage: { ...sumUsage(message.usage), model: message.model },
  }
}

/** `isMalformed` where what the model sent for its input is not a JSON object. */
export type RequestedUse = ToolUse & { readonly isMalformed: boolean }

interface Part {
  /** Its words, or a tool's input as JSON. */
  text: string
  readonly tool?: { readonly id: string; readonly name: string }
  /** A block that goes back to the API as it came, such as signed thinking. */
  readonly sealed?: ApiContentBlock
}

/** A reply, put together from chunks. */
export class ModelReply {
  stopReason: string | null = null
  readonly #parts = new Map<number, Part>()

  add(chunk: TurnStepChunk): void {
    if (chunk.kind === 'stop') this.stopReason = chunk.stopReason
    if (chunk.kind === 'tool') this.#parts.set(chunk.index, { text: '', tool: chunk })
    if (chunk.kind !== 'text' && chunk.kind !== 'input') return
    const isInput = chunk.kind === 'input'
    // A hook's own words may come under the index of a tool call. They go just before it.
    const index = !isInput && this.#parts.get(chunk.index)?.tool ? chunk.index - 0.5 : chunk.index
    const part = this.#parts.get(index) ?? { text: '' }
    if (isInput && !part.tool) return
    part.text += isInput ? chunk.json : chunk.text
    this.#parts.set(index, part)
  }

  /** Takes from the whole what no chunk carried. A hook that answered without streaming is taken at its word. */
  finish(result: Partial<TurnStepResult> | undefined, message: Message | undefined, newId: () => string): void {
    this.stopReason ??= result?.stopReason ?? null
    if (this.#parts.size === 0 && !message) {
      this.#parts.set(0, { text: String(result?.answer ?? '') })
      for (const { name, input } of result?.toolUses ?? []) {
        this.#parts.set(this.#parts.size, { text: JSON.stringify(input ?? {}), tool: { id: newId(), name } })
      }
    }
    for (const [index, block] of message?.content.entries() ?? []) {
      if (block.type.endsWith('thinking')) this.#parts.set(index - 0.75, { text: '', sealed: { ...block } })
    }
  }

  get text(): string {
    return this.#ordered.map(part => (part.tool ? '' : part.text)).join('')
  }

  get uses(): RequestedUse[] {
    return this.#ordered.flatMap(({ tool, text }) => {
      const input: Fields | undefined = tool && parseToolInput(text)
      return tool ? [{ id: tool.id, tool: tool.name, input: input ?? {}, isMalformed: !input }] : []
    })
  }

  get blocks(): ApiContentBlock[] {
    return this.#ordered.flatMap(({ tool, text, sealed }) => {
      if (tool) return { type: 'tool_use', id: tool.id, name: tool.name, input: parseToolInput(text) ?? {} }
      return sealed ?? (text ? textBlock(text) : [])
    })
  }

  get #ordered(): Part[] {
    return [...this.#parts].sort(([a], [b]) => a - b).map(([, part]) => part)
  }
}

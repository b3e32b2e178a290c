const BYTES_PER_TOKEN = 4
/** About what the API counts for an image of the largest size that it reads. */
const IMAGE_TOKENS = 1600

/** A rough count, with no tokenizer, for a text, a block of a message, a list of blocks or a tool. */
export function estimateTokens(part: unknown): number {
  if (part === undefined) return 0
  if (typeof part === 'string') return Math.ceil(Buffer.byteLength(part) / BYTES_PER_TOKEN)
  if (Array.isArray(part)) return part.reduce((sum: number, one) => sum + estimateTokens(one), 0)
  const { cache_control: _, ...block } = part as Record<string, unknown>
  if (block.type === 'image') return IMAGE_TOKENS
  if (block.type === 'text') return estimateTokens(block.text)
  return estimateTokens(block.type === 'tool_result' ? block.content : JSON.stringify(block))
}

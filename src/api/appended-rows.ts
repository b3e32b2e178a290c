// What a `session.append` hook may change in a row. The API refuses a reply whose thinking or tool calls were edited.
import type { ApiContentBlock } from 'claude-code'

const isMedia = ({ type }: ApiContentBlock): boolean => type === 'image' || type === 'document'
const isFree = (block: ApiContentBlock): boolean => block.type === 'text' || isMedia(block)
const isResult = ({ type }: ApiContentBlock): boolean => type === 'tool_result'

/** Results that name no id stand for the row's own, in order. */
function restoreResult(
  block: ApiContentBlock,
  original: readonly ApiContentBlock[],
  rewritten: readonly ApiContentBlock[],
): ApiContentBlock {
  const own = original.filter(isResult)
  const given = rewritten.filter(isResult)
  const isInOrder = given.length === own.length && given.every(result => result.tool_use_id === undefined)
  const result = isInOrder ? given[own.indexOf(block)] : given.find(other => other.tool_use_id === block.tool_use_id)
  if (!result) return block
  const { content, is_error = block.is_error } = result
  return { ...block, content, ...(is_error !== undefined && { is_error: Boolean(is_error) }) }
}

/** A hook may rewrite text and a tool's result, and drop or move media. Every other block is put back in its place. */
export function restoreBlocks(
  original: readonly ApiContentBlock[],
  rewritten: readonly ApiContentBlock[],
): ApiContentBlock[] {
  const media = new Set(original.filter(isMedia).map(block => JSON.stringify(block)))
  const free = rewritten.filter(block =>
    block.type === 'text' ? typeof block.text === 'string' : media.has(JSON.stringify(block)),
  )
  const lastFree = original.findLastIndex(isFree)
  const blocks = original.flatMap((block, index) => {
    if (isFree(block)) return free.splice(0, index === lastFree ? free.length : 1)
    return isResult(block) ? restoreResult(block, original, rewritten) : block
  })
  const all = [...blocks, ...free]
  return all.length === 0 && original.length > 0 ? [{ type: 'text', text: '(no content)' }] : all
}

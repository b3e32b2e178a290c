import type { Fields } from '../api/methods.ts'
import { isRecord } from '../api/shapes.ts'
import type { Kernel } from '../kernel/kernel.ts'

type Block = Fields & { readonly type: string }
type Message = Fields & { readonly content: readonly Block[] }

export interface Row {
  readonly message: Message
  readonly uuid: string
}

const hasBlocks = (message?: Message): boolean => Array.isArray(message?.content) && message.content.every(isRecord)
const isMedia = ({ type }: Block): boolean => type === 'image' || type === 'document'
const isFree = (block: Block): boolean => block.type === 'text' || isMedia(block)

/** A hook may rewrite text and a tool's result, and drop or move media. Every other block is put back in its place. */
function restoreBlocks(original: readonly Block[], rewritten: readonly Block[]): Block[] {
  const media = new Set(original.filter(isMedia).map(block => JSON.stringify(block)))
  const free = rewritten.filter(block => block.type === 'text' || media.has(JSON.stringify(block)))
  const lastFree = original.findLastIndex(isFree)
  const blocks = original.flatMap((block, index) => {
    if (isFree(block)) return free.splice(0, index === lastFree ? free.length : 1)
    const result = rewritten.find(other => other.type === 'tool_result' && other.tool_use_id === block.tool_use_id)
    return block.type === 'tool_result' && result ? result : block
  })
  return [...blocks, ...free]
}

/** The bottom of `session.append` for a row that the test raised. One that is no list of blocks is stored as it came. */
export const storeRaised =
  (raised: Row) =>
  ({ message, uuid }: Row): Row => {
    if (!hasBlocks(raised.message) || !hasBlocks(message)) return { message: raised.message, uuid }
    return { message: { ...raised.message, content: restoreBlocks(raised.message.content, message.content) }, uuid }
  }

/** Answers a plugin's `$.session.append` as a session stores or refuses the row. */
export function serveAppending(kernel: Kernel): void {
  kernel.intercept({
    'session.append': (e: Row, _, proceed) => {
      const filing = e.message.type === 'user' ? { role: 'user', isMeta: true } : { name: 'informational' }
      return proceed({ ...e, message: { ...filing, ...e.message } })
    },
  })
  kernel.serve({
    'session.append': ({ message, uuid }: Row) => {
      const other = message.content.find(block => block.type !== 'text')
      if (other) throw new Error(`a plugin appends text blocks only, and this row has one of type ${other.type}`)
      return { message, uuid }
    },
  })
}

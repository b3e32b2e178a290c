import { type Block, restoreBlocks } from '../api/appended-rows.ts'
import { isRecord } from '../api/checks.ts'
import type { Fields } from '../api/methods.ts'
import type { Kernel } from '../kernel/kernel.ts'

type Message = Fields & { readonly content: readonly Block[] }

export interface AppendedRow {
  readonly message: Message
  readonly uuid: string
}

const hasBlocks = (message?: Message): boolean => Array.isArray(message?.content) && message.content.every(isRecord)

/** The bottom of `session.append` for a row that the test raised. One that is no list of blocks is stored as it came. */
export const storeRaised =
  (raised: AppendedRow) =>
  ({ message, uuid }: AppendedRow): AppendedRow => {
    if (!hasBlocks(raised.message) || !hasBlocks(message)) return { message: raised.message, uuid }
    return { message: { ...raised.message, content: restoreBlocks(raised.message.content, message.content) }, uuid }
  }

/** Answers a plugin's `$.session.append` as a session stores or refuses the row. */
export function serveAppending(kernel: Kernel): void {
  kernel.intercept({
    'session.append': (e: AppendedRow, _, proceed) => {
      const filing = e.message.type === 'user' ? { role: 'user', isMeta: true } : { name: 'informational' }
      return proceed({ ...e, message: { ...filing, ...e.message } })
    },
  })
  kernel.serveUnchecked({
    'session.append': ({ message, uuid }: AppendedRow) => {
      const other = message.content.find(block => block.type !== 'text')
      if (other) throw new Error(`a plugin appends text blocks only, and this row has one of type ${other.type}`)
      return { message, uuid }
    },
  })
}

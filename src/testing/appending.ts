import type { SessionAppendInput, SessionAppendMessage, SessionAppendResult } from 'claude-code'
import { restoreBlocks } from '../api/appended-rows.ts'
import { isRecord } from '../api/checks.ts'
import type { Kernel } from '../kernel/kernel.ts'

const hasBlocks = (message?: SessionAppendMessage): boolean =>
  Array.isArray(message?.content) && message.content.every(isRecord)

/** The bottom of `session.append` for a row that the test raised. One that is no list of blocks is stored as it came. */
export const storeRaised =
  (raised: SessionAppendInput) =>
  ({ message, uuid }: SessionAppendInput): SessionAppendResult => {
    if (!hasBlocks(raised.message) || !hasBlocks(message)) return { message: raised.message, uuid }
    return { message: { ...raised.message, content: restoreBlocks(raised.message.content, message.content) }, uuid }
  }

/** Answers a plugin's `$.session.append` as a session stores or refuses the row. */
export function serveAppending(kernel: Kernel): void {
  kernel.intercept({
    'session.append': (e: SessionAppendInput, _, proceed) => {
      const filing = e.message.type === 'user' ? { role: 'user', isMeta: true } : { name: 'informational' }
      return proceed({ ...e, message: { ...filing, ...e.message } })
    },
  })
  kernel.serve({
    'session.append': ({ message, uuid }) => {
      const other = message.content.find(block => block.type !== 'text')
      if (other) throw new Error(`a plugin appends text blocks only, and this row has one of type ${other.type}`)
      return { message, uuid }
    },
  })
}

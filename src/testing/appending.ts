import type { SessionAppendInput, SessionAppendMessage, SessionAppendResult } from 'claude-code'
import { agentMethods } from '../agent/methods.ts'
import { restoreBlocks } from '../api/appended-rows.ts'
import { isRecord } from '../api/checks.ts'
import type { Owner } from '../session/owners.ts'

const hasBlocks = (message?: SessionAppendMessage): boolean =>
  Array.isArray(message?.content) && message.content.every(isRecord)

/** The bottom of `session.append` for a row that the test raised. One that is no list of blocks is stored as it came. */
export const storeRaised =
  (raised: SessionAppendInput) =>
  ({ message, uuid }: SessionAppendInput): SessionAppendResult => {
    if (!hasBlocks(raised.message) || !hasBlocks(message)) return { message: raised.message, uuid }
    return { message: { ...raised.message, content: restoreBlocks(raised.message.content, message.content) }, uuid }
  }

function store({ message, uuid }: SessionAppendInput): SessionAppendResult {
  const other = message.content.find(block => block.type !== 'text')
  if (other) throw new Error(`a plugin appends text blocks only, and this row has one of type ${other.type}`)
  return { message, uuid }
}

/** The agent's methods in a test. Only `$.session.append` is answered: as a session stores or refuses the row. */
export function withoutAgent(randomUUID: () => string): Owner {
  const methods = agentMethods(randomUUID)
  const prepare: (typeof methods)['session.append']['prepare'] = (args, call) => {
    const message = args.message.type === 'user' ? args.message : { name: 'informational', ...args.message }
    return methods['session.append'].prepare({ ...args, message }, call)
  }
  return { handlers: { 'session.append': store }, methods: { ...methods, 'session.append': { prepare } } }
}

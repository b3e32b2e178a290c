// Hooks see a tool's arguments flat on `e`, beside the engine's own fields. Arguments with one of those names travel
// in `$shadowed`, as in Claude Code, so that they neither get lost nor pass for the engine's.

import type { ToolCallInput, ToolCallResult } from 'claude-code'
import { isRecord } from './checks.ts'
import type { Fields } from './methods.ts'

const RESERVED = new Set(['tool', 'tool_use_id', 'agentId', 'consent', 'requestMeta', '$shadowed'])

const pick = (fields: Fields, isReserved: boolean): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => RESERVED.has(name) === isReserved))

/** The `e` of `call` with `input` as its arguments. */
export function withInput(call: ToolCallInput, input: Fields): ToolCallInput {
  const { $shadowed: _, ...envelope } = pick(call, true)
  const $shadowed = pick(input, true)
  return {
    ...pick(input, false),
    ...(envelope as ToolCallInput),
    ...(Object.keys($shadowed).length > 0 && { $shadowed }),
  }
}

/** The arguments as the tool takes them. */
export const inputOf = (e: Fields): Fields => ({
  ...pick(e, false),
  ...(isRecord(e.$shadowed) && pick(e.$shadowed, true)),
})

/** The answer of a call that failed or was refused. */
export const toolError = (text: string) => ({ isError: true, result: `Error: ${text}`, text }) satisfies ToolCallResult

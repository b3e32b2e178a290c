// For a host that keeps its own agent loop: its prompts and tool calls go through the chain, and nothing else runs.

import { admit, runAdmitted } from '../agent/tools/gate.ts'
import type { Fields } from '../api/methods.ts'
import { type ToolCall, withInput } from '../api/tool-calls.ts'
import { Cause } from '../kernel/cause.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { Session } from '../session/session.ts'
import type * as Api from './api.d.ts'

interface ToolAnswer {
  readonly deny?: string
  readonly result?: unknown
  readonly text?: string
  readonly isError?: boolean
  readonly context?: readonly string[]
}

async function raiseInTurn<Result>(
  session: Session,
  event: string,
  e: object,
  core: (e: never, call: Call) => unknown,
): Promise<Result> {
  await session.ready()
  const cause = Cause.perTurn()
  try {
    return await session.kernel.raiseUnchecked<Result>(event, e, { cause, core })
  } finally {
    cause.close()
  }
}

export async function passPrompt(session: Session, text: string): Promise<Api.PromptOutcome> {
  type Passed = { text: string; context?: string[]; drop?: string }
  const e = { text, wait: false, origin: { kind: 'sdk' } }
  const passed = await raiseInTurn<Passed>(session, 'prompt.submit', e, ({ text, context }: Passed) => ({
    text,
    context,
  }))
  return passed.drop === undefined ? { text: passed.text, context: passed.context ?? [] } : { drop: passed.drop }
}

export async function passToolCall(
  session: Session,
  { tool, input, id = `toolu_${session.world.randomUUID()}` }: Api.ToolCall,
  run: (input: Fields, signal: AbortSignal) => Promise<unknown>,
  permit: (call: Api.ToolCall) => Promise<boolean>,
): Promise<Api.ToolOutcome> {
  async function core(e: ToolCall, call: Call): Promise<ToolAnswer> {
    const envelope = { session_id: session.id, transcript_path: '', cwd: session.cwd }
    const ask = async (asked: Fields, reason: string): Promise<string | undefined> =>
      (await permit({ tool, input: asked, id })) ? undefined : reason
    const gate = { kernel: session.kernel, call, envelope, ask }
    const admission = await admit(gate, e)
    if ('refusal' in admission) return { deny: admission.refusal }
    const { result, error, context } = await runAdmitted(gate, admission.e, allowed => run(allowed, call.signal))
    const notes = { context: [...admission.context, ...context] }
    if (error !== undefined) return { isError: true, result: `Error: ${error}`, text: error, ...notes }
    return {
      result: result ?? null,
      text: typeof result === 'string' ? result : JSON.stringify(result ?? null),
      ...notes,
    }
  }

  const e = withInput({ tool, tool_use_id: id }, input)
  const { deny, isError, result, text, context = [] } = await raiseInTurn<ToolAnswer>(session, 'tool.call', e, core)
  if (deny === undefined && !isError) return { isError: false, result, context }
  return { isError: true, text: deny ?? text ?? String(result), context }
}

// For a host that keeps its own agent loop: its prompts and tool calls go through the chain, and nothing else runs.

import type { EventOf, ResultOf, ToolCallInput, ToolCallResult } from 'claude-code'
import { admit, runAdmitted } from '../agent/tools/gate.ts'
import type { Fields } from '../api/methods.ts'
import { toolError, withInput } from '../api/tool-calls.ts'
import { Cause } from '../kernel/cause.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { HandlerOf } from '../kernel/events.ts'
import { envelopeOf } from '../nouns/classic.ts'
import type { Session } from '../session/session.ts'
import type * as Api from './api.d.ts'

async function raiseInTurn<N extends 'prompt.submit' | 'tool.call'>(
  session: Session,
  event: N,
  e: EventOf[N],
  core: HandlerOf<N>,
): Promise<ResultOf[N]> {
  await session.ready()
  const cause = Cause.perTurn()
  try {
    return await session.kernel.raise(event, e, { cause, core })
  } finally {
    cause.close()
  }
}

export async function passPrompt(session: Session, text: string): Promise<Api.PromptOutcome> {
  const e = { text, wait: false, origin: { kind: 'sdk' } } as const
  const passed = await raiseInTurn(session, 'prompt.submit', e, ({ text, context }) => ({ text, context }))
  return passed.drop === undefined ? { text: passed.text, context: passed.context ?? [] } : { drop: passed.drop }
}

export async function passToolCall(
  session: Session,
  { tool, input, id = `toolu_${session.world.randomUUID()}` }: Api.ToolCall,
  run: (input: Fields, signal: AbortSignal) => Promise<unknown>,
  permit: (call: Api.ToolCall) => Promise<boolean>,
): Promise<Api.ToolOutcome> {
  async function core(e: ToolCallInput, call: Call): Promise<ToolCallResult> {
    const ask = async (asked: Fields, reason: string): Promise<string | undefined> =>
      (await permit({ tool, input: asked, id })) ? undefined : reason
    const gate = { kernel: session.kernel, call, envelope: envelopeOf(session.id, session.cwd), ask }
    const admission = await admit(gate, e)
    if ('refusal' in admission) return { deny: admission.refusal }
    const { result, error, context } = await runAdmitted(gate, admission.e, allowed => run(allowed, call.signal))
    const notes = { context: [...admission.context, ...context] }
    if (error !== undefined) return { ...toolError(error), ...notes }
    return {
      result: result ?? null,
      text: typeof result === 'string' ? result : JSON.stringify(result ?? null),
      ...notes,
    }
  }

  const e = withInput({ tool, tool_use_id: id }, input)
  const { deny, isError, result, text, context = [] } = await raiseInTurn(session, 'tool.call', e, core)
  if (deny === undefined && !isError) return { isError: false, result, context }
  return { isError: true, text: deny ?? text ?? String(result), context }
}

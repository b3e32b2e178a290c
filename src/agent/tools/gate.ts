// What stands between `tool.call` and a tool. It needs only a kernel, so the test kit and a host's own loop use it too.

import type { BaseHookInput, ToolCallInput, ToolCallResult, ToolCheckResult } from 'claude-code'
import type { Fields } from '../../api/methods.ts'
import { inputOf, toolError, withInput } from '../../api/tool-calls.ts'
import { messageOf } from '../../base/errors.ts'
import type { Call } from '../../kernel/chain/call.ts'
import type { Kernel, RaiseOptions } from '../../kernel/kernel.ts'
import type { MaybeAsync } from '../../kernel/loop/sync-promise.ts'
import { raiseClassic, raisePreToolUse } from '../../nouns/classic.ts'

export interface Gate {
  readonly kernel: Kernel
  /** The `tool.call` that has reached the bottom. Where a mod made it, an ask counts as allowed. */
  readonly call: Call
  /** What every `classic.*` event carries: `session_id`, `cwd` and the like. */
  readonly envelope: BaseHookInput
  readonly isReadOnly?: boolean | undefined
  /** An ask needs an answer even where a mod made the call, as in a test. */
  readonly asksForMods?: boolean
  /** A hook wants the turn to end once this reply's calls have their results. */
  endTurn?(): void
  /** The verdict beneath the `tool.check` hooks. Unset, it is to allow. */
  verdictOf?(input: Fields): MaybeAsync<ToolCheckResult>
  /** Settles an ask that no hook did, and gives the refusal if there is one. Unset, it refuses. */
  ask?(input: Fields, reason: string): MaybeAsync<string | undefined>
}

export type Admission =
  | { readonly refusal: string }
  | {
      readonly e: ToolCallInput
      readonly context: readonly string[]
      /** `PermissionRequest` rewrote the input after `tool.check` had seen it. */
      readonly isUnchecked?: boolean
    }

export interface Ran {
  readonly result?: unknown
  readonly error?: string
  readonly context: readonly string[]
  /** The turn should end once this reply's calls have their results. */
  readonly isEnd: boolean
}

/** A hook may build `updatedInput` from the flat `e` that it heard, engine's fields and all. */
function updated(e: ToolCallInput, input: Fields | undefined): ToolCallInput {
  if (!input) return e
  return withInput(e, input.tool_use_id === e.tool_use_id ? inputOf(input) : input)
}

function optionsOf({ call }: Gate, event: string): Omit<RaiseOptions, 'core'> {
  // A hook that calls a tool would otherwise hear that call too, and so on for ever.
  const deaf = call.isInside(event) ? call.caller : undefined
  return { cause: call.cause, signal: call.signal, only: mod => mod !== deaf }
}

const aboutCall = (e: ToolCallInput) => ({ tool_name: e.tool, tool_input: inputOf(e) })

/** Raises `classic.PreToolUse`, `tool.check` and, for an ask, `classic.PermissionRequest`. */
export async function admit(gate: Gate, given: ToolCallInput): Promise<Admission> {
  const { kernel, envelope } = gate
  const early = await raisePreToolUse(kernel, envelope, given, optionsOf(gate, 'classic.PreToolUse'))
  if (early.isEnd) gate.endTurn?.()
  if (early.deny !== undefined) return { refusal: early.deny }
  const e = updated(given, early.updatedInput)
  const context = early.additionalContext ?? []
  const input = inputOf(e)

  const { tool, tool_use_id, agentId } = e
  const marks = { ...(agentId !== undefined && { agentId }), ...(gate.isReadOnly && { isReadOnly: true as const }) }
  const check = { tool, input, tool_use_id, ...marks }
  const core = async (): Promise<ToolCheckResult> => {
    const own = (await gate.verdictOf?.(input)) ?? { decision: 'allow' }
    if (own.decision === 'deny') return own
    if (early.ask !== undefined) return { decision: 'ask', reason: early.ask, hook: 'PreToolUse' }
    // A hook's allow saves the usual question, not one that the person's own rule demands.
    return early.allow && !(own.decision === 'ask' && own.rule) ? { decision: 'allow', hook: 'PreToolUse' } : own
  }
  const verdict = await kernel.raise('tool.check', check, { ...optionsOf(gate, 'tool.check'), core })
  if (verdict.decision === 'deny') return { refusal: verdict.reason ?? `A hook refused this ${e.tool} call.` }
  if (verdict.decision === 'allow' || (gate.call.caller && !gate.asksForMods)) return { e, context }

  const reason = verdict.reason ?? `${e.tool} needs permission.`
  const asking = { ...aboutCall(e), ...(e.agentId && { agent_id: e.agentId }) }
  const options = optionsOf(gate, 'classic.PermissionRequest')
  const { decision } = await raiseClassic(kernel, envelope, 'PermissionRequest', asking, options)
  if (decision?.behavior === 'allow') {
    return { e: updated(e, decision.updatedInput), context, isUnchecked: decision.updatedInput !== undefined }
  }
  const refusal = decision || !gate.ask ? (decision?.message ?? reason) : await gate.ask(input, reason)
  return refusal === undefined ? { e, context } : { refusal }
}

/** Raises `tool.run` with `run` at the bottom, then `classic.PostToolUse` or `classic.PostToolUseFailure`. */
export async function runAdmitted(
  gate: Gate,
  e: ToolCallInput,
  run: (input: Fields) => MaybeAsync<unknown>,
): Promise<Ran> {
  const { kernel, call, envelope } = gate
  const startedAt = kernel.clock.now()
  let hasRun = false
  const core = async (): Promise<ToolCallResult> => {
    if (hasRun) return { deny: 'A call that was allowed once runs once.' }
    hasRun = true
    try {
      call.signal.throwIfAborted()
      return { result: await run(inputOf(e)) }
    } catch (error) {
      return toolError(messageOf(error))
    }
  }
  const answer = await kernel.raise('tool.run', e, { ...optionsOf(gate, 'tool.run'), core })

  const { result } = answer
  const error = answer.deny ?? (answer.isError ? (answer.text ?? String(result)) : undefined)
  const facts = { ...aboutCall(e), tool_use_id: e.tool_use_id, duration_ms: kernel.clock.now() - startedAt }
  const name = error === undefined ? 'PostToolUse' : 'PostToolUseFailure'
  const more = error === undefined ? { tool_response: result } : { error, is_interrupt: call.isCancelled }
  const after = await raiseClassic(kernel, envelope, name, { ...facts, ...more }, optionsOf(gate, `classic.${name}`))
  const context = [answer.context, after.block, after.additionalContext].flatMap(notes => notes ?? [])
  const isEnd = Boolean(after.preventContinuation || (answer.isEnd && error === undefined))
  if (error !== undefined) return { error, context, isEnd }
  return { result: after.updatedToolOutput ?? after.updatedMCPToolOutput ?? result, context, isEnd }
}

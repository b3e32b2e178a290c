// What stands between `tool.call` and a tool. It needs only a kernel, so the test kit and a host's own loop use it too.

import type {
  ApiContentBlock,
  BaseHookInput,
  PermissionRequestDecision,
  PermissionUpdates,
  ToolCallInput,
  ToolCallResult,
  ToolCheckResult,
} from 'claude-code'
import type { Fields } from '../../api/methods.ts'
import { inputOf, toolError, withInput } from '../../api/tool-calls.ts'
import { messageOf } from '../../base/errors.ts'
import type { Call } from '../../kernel/chain/call.ts'
import type { RaiseOptions } from '../../kernel/chain/raise.ts'
import type { Kernel } from '../../kernel/kernel.ts'
import type { MaybeAsync } from '../../kernel/loop/sync-promise.ts'
import { raiseClassic, raisePreToolUse } from '../../nouns/classic.ts'

export interface Gate {
  readonly kernel: Kernel
  /** The `tool.call` that has reached the bottom. Where a mod made it, an ask counts as allowed. */
  readonly call: Call
  /** What every `classic.*` event carries: `session_id`, `cwd` and the like. */
  readonly envelope: BaseHookInput
  isReadOnly?(input: Fields): boolean
  /** Says why a result is not in the tool's shape. */
  checkResult?(result: unknown): string | undefined
  /** An allow that brings no `updatedInput` has not answered the tool's questions. */
  readonly asksPerson?: boolean | undefined
  /** An ask needs an answer even where a mod made the call, as in a test. */
  readonly asksForMods?: boolean
  /** A hook wants the turn to end once this reply's calls have their results. */
  endTurn?(): void
  /** Hears which classic event gave which of the call's `context`. `type` is for `prompt.attachment`. */
  noteOrigin?(notes: readonly string[], event: string, type?: string): void
  /** The verdict beneath the `tool.check` hooks. Unset, it is to allow. */
  verdictOf?(input: Fields): MaybeAsync<ToolCheckResult>
  /** What would save the next such question. */
  suggestionsFor?(input: Fields): Promise<PermissionUpdates>
  /** Settles an ask that no hook did. A text is a refusal, and nothing an allow. Unset, it refuses. */
  ask?(
    input: Fields,
    reason: string,
    suggestions?: PermissionUpdates,
  ): MaybeAsync<PermissionRequestDecision | string | undefined>
  updatePermissions?(updates: PermissionUpdates): Promise<void>
}

export type Admission =
  | { readonly refusal: string; readonly interrupts?: boolean | undefined }
  | {
      readonly e: ToolCallInput
      readonly context: readonly string[]
      /** `PermissionRequest` rewrote the input after `tool.check` had seen it. */
      readonly isUnchecked?: boolean
    }

export interface Ran {
  readonly result?: unknown
  /** What a `tool.run` hook wants the model to read in place of the result. */
  readonly content?: readonly ApiContentBlock[] | undefined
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
  gate.noteOrigin?.(context, 'PreToolUse')
  const input = inputOf(e)

  const { tool, tool_use_id, agentId } = e
  const marks = {
    ...(agentId !== undefined && { agentId }),
    ...(gate.isReadOnly?.(input) && { isReadOnly: true as const }),
  }
  const check = { tool, input, tool_use_id, ...marks }
  const core = async (): Promise<ToolCheckResult> => {
    const own = (await gate.verdictOf?.(input)) ?? { decision: 'allow' }
    if (own.decision === 'deny') return own
    if (early.ask !== undefined) return { decision: 'ask', reason: early.ask, hook: 'PreToolUse' }
    // A hook's allow saves the usual question, not one that the person's own rule demands.
    return early.allow && !(own.decision === 'ask' && (own.rule || gate.asksPerson))
      ? { decision: 'allow', hook: 'PreToolUse' }
      : own
  }
  const verdict = await kernel.raise('tool.check', check, { ...optionsOf(gate, 'tool.check'), core })
  if (verdict.decision === 'deny') return { refusal: verdict.reason ?? `A hook refused this ${e.tool} call.` }
  if (verdict.decision === 'allow' || (gate.call.caller && !gate.asksForMods)) return { e, context }

  const reason = verdict.reason ?? `${e.tool} needs permission.`
  const suggestions = await gate.suggestionsFor?.(input)
  const asking = {
    ...aboutCall(e),
    ...(suggestions?.length && { permission_suggestions: suggestions }),
    ...(e.agentId && { agent_id: e.agentId }),
  }
  const options = optionsOf(gate, 'classic.PermissionRequest')
  const { decision: hooks } = await raiseClassic(kernel, envelope, 'PermissionRequest', asking, options)
  const isSettled = hooks && !(gate.asksPerson && hooks.behavior === 'allow' && !hooks.updatedInput)
  const decision = isSettled ? hooks : gate.ask ? await gate.ask(input, reason, suggestions) : reason
  if (decision === undefined) return { e, context }
  if (typeof decision === 'string') return { refusal: decision }
  if (decision.behavior === 'deny') return { refusal: decision.message ?? reason, interrupts: decision.interrupt }
  if (decision.updatedPermissions) await gate.updatePermissions?.(decision.updatedPermissions)
  return { e: updated(e, decision.updatedInput), context, isUnchecked: decision.updatedInput !== undefined }
}

export function misfitOf(
  { checkResult }: Pick<Gate, 'checkResult'>,
  tool: string,
  result: unknown,
): string | undefined {
  const fault = checkResult?.(result)
  return fault && `A hook's result does not match the output shape of ${tool}: ${fault}`
}

/** Raises `tool.run` with `run` at the bottom, then `classic.PostToolUse` or `classic.PostToolUseFailure`. */
export async function runAdmitted(
  gate: Gate,
  e: ToolCallInput,
  run: (input: Fields) => MaybeAsync<unknown>,
): Promise<Ran> {
  const { kernel, call } = gate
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
  const error = answer.deny ?? (answer.isError ? (answer.text ?? String(result)) : misfitOf(gate, e.tool, result))
  const facts = { ...aboutCall(e), tool_use_id: e.tool_use_id, duration_ms: kernel.clock.now() - startedAt }
  const name = error === undefined ? 'PostToolUse' : 'PostToolUseFailure'
  const more = error === undefined ? { tool_response: result } : { error, is_interrupt: call.isCancelled }
  const after = await raiseClassic(
    kernel,
    gate.envelope,
    name,
    { ...facts, ...more },
    optionsOf(gate, `classic.${name}`),
  )
  gate.noteOrigin?.(after.additionalContext ?? [], name)
  if (after.block !== undefined) gate.noteOrigin?.([after.block], name, 'hook_blocking_error')
  const context = [answer.context, after.block, after.additionalContext].flatMap(notes => notes ?? [])
  const isEnd = Boolean(after.preventContinuation || (answer.isEnd && error === undefined))
  if (error !== undefined) return { error, context, isEnd }
  const replacement = after.updatedToolOutput ?? after.updatedMCPToolOutput
  const misfit = replacement === undefined ? undefined : misfitOf(gate, e.tool, replacement)
  if (misfit) kernel.trace.emit('notice', { text: `updatedToolOutput is left out. ${misfit}` })
  if (replacement !== undefined && !misfit) return { result: replacement, context, isEnd }
  return { result, content: hasRun && !e.tool.startsWith('mcp__') ? undefined : answer.content, context, isEnd }
}

// What stands between `tool.call` and a tool. It needs only a kernel, so the test kit and a host's own loop use it too.

import type { Fields } from '../../api/methods.ts'
import { inputOf, type ToolCall, withInput } from '../../api/tool-calls.ts'
import { messageOf } from '../../base/errors.ts'
import type { Call } from '../../kernel/chain/call.ts'
import type { Kernel } from '../../kernel/kernel.ts'
import type { MaybeAsync, SyncPromise } from '../../kernel/loop/sync-promise.ts'

export interface PermissionDecision {
  readonly decision: 'allow' | 'ask' | 'deny'
  readonly reason?: string
  readonly rule?: string
  readonly hook?: 'PreToolUse'
}

export interface Gate {
  readonly kernel: Kernel
  /** The `tool.call` that has reached the bottom. Where a mod made it, an ask counts as allowed. */
  readonly call: Call
  /** What every `classic.*` event carries: `session_id`, `cwd` and the like. */
  readonly envelope: Fields
  readonly isReadOnly?: boolean | undefined
  /** An ask needs an answer even where a mod made the call, as in a test. */
  readonly asksForMods?: boolean
  /** The verdict beneath the `tool.check` hooks. Unset, it is to allow. */
  verdictOf?(input: Fields): MaybeAsync<PermissionDecision>
  /** Settles an ask that no hook did, and gives the refusal if there is one. Unset, it refuses. */
  ask?(input: Fields, reason: string): MaybeAsync<string | undefined>
}

export type Admission =
  | { readonly refusal: string }
  | {
      readonly e: ToolCall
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

export interface ClassicResult {
  readonly block?: string
  readonly preventContinuation?: boolean
  readonly stopReason?: string
  readonly additionalContext?: readonly string[]
  readonly updatedToolOutput?: unknown
  readonly updatedMCPToolOutput?: unknown
  readonly decision?: { behavior: 'allow' | 'deny'; updatedInput?: Fields; message?: string }
}

interface PreToolUse extends ClassicResult {
  readonly allow?: true
  readonly ask?: string
  readonly deny?: string
  readonly updatedInput?: Fields
}

const loopOf = ({ agentId }: ToolCall): Fields => (agentId === undefined ? {} : { agentId })

/** A hook may build `updatedInput` from the flat `e` that it heard, engine's fields and all. */
function updated(e: ToolCall, input: Fields | undefined): ToolCall {
  if (!input) return e
  return withInput(e, input.tool_use_id === e.tool_use_id ? inputOf({ ...input, tool: e.tool }) : input)
}

function raise<Result>(
  { kernel, call }: Gate,
  event: string,
  e: object,
  core: (e: never) => unknown,
): SyncPromise<Result> {
  // A hook that calls a tool would otherwise hear that call too, and so on for ever.
  const deaf = call.isInside(event) ? call.caller : undefined
  return kernel.raiseUnchecked<Result>(event, e, {
    cause: call.cause,
    core,
    signal: call.signal,
    only: mod => mod !== deaf,
  })
}

function raiseClassic(gate: Gate, name: string, e: ToolCall, more: Fields): SyncPromise<ClassicResult> {
  const fields = { ...gate.envelope, hook_event_name: name, tool_name: e.tool, tool_input: inputOf(e), ...more }
  return raise(gate, `classic.${name}`, fields, () => ({}))
}

/** Raises `classic.PreToolUse`, `tool.check` and, for an ask, `classic.PermissionRequest`. */
export async function admit(gate: Gate, given: ToolCall): Promise<Admission> {
  const early = await raise<PreToolUse>(gate, 'classic.PreToolUse', given, () => ({}))
  if (early.deny !== undefined) return { refusal: early.deny }
  const e = updated(given, early.updatedInput)
  const context = early.additionalContext ?? []
  const input = inputOf(e)

  const check = {
    tool: e.tool,
    input,
    tool_use_id: e.tool_use_id,
    ...loopOf(e),
    ...(gate.isReadOnly && { isReadOnly: true }),
  }
  const verdict = await raise<PermissionDecision>(gate, 'tool.check', check, async (): Promise<PermissionDecision> => {
    const own = (await gate.verdictOf?.(input)) ?? { decision: 'allow' }
    if (own.decision === 'deny') return own
    if (early.ask !== undefined) return { decision: 'ask', reason: early.ask, hook: 'PreToolUse' }
    // A hook's allow saves the usual question, not one that the person's own rule demands.
    return early.allow && !(own.decision === 'ask' && own.rule) ? { decision: 'allow', hook: 'PreToolUse' } : own
  })
  if (verdict.decision === 'deny') return { refusal: verdict.reason ?? `A hook refused this ${e.tool} call.` }
  if (verdict.decision === 'allow' || (gate.call.caller && !gate.asksForMods)) return { e, context }

  const reason = verdict.reason ?? `${e.tool} needs permission.`
  const { decision } = await raiseClassic(gate, 'PermissionRequest', e, e.agentId ? { agent_id: e.agentId } : {})
  if (decision?.behavior === 'allow') {
    return { e: updated(e, decision.updatedInput), context, isUnchecked: decision.updatedInput !== undefined }
  }
  const refusal = decision || !gate.ask ? (decision?.message ?? reason) : await gate.ask(input, reason)
  return refusal === undefined ? { e, context } : { refusal }
}

interface RunAnswer extends Partial<Ran> {
  readonly deny?: string
  readonly isError?: boolean
  readonly text?: string
}

/** Raises `tool.run` with `run` at the bottom, then `classic.PostToolUse` or `classic.PostToolUseFailure`. */
export async function runAdmitted(gate: Gate, e: ToolCall, run: (input: Fields) => MaybeAsync<unknown>): Promise<Ran> {
  const { kernel, call } = gate
  const startedAt = kernel.clock.now()
  let hasRun = false
  const answer = await raise<RunAnswer>(gate, 'tool.run', e, async (): Promise<RunAnswer> => {
    if (hasRun) return { deny: 'A call that was allowed once runs once.' }
    hasRun = true
    try {
      call.signal.throwIfAborted()
      return { result: await run(inputOf(e)) }
    } catch (error) {
      return { isError: true, result: `Error: ${messageOf(error)}`, text: messageOf(error) }
    }
  })

  const { result } = answer
  const error = answer.deny ?? (answer.isError ? (answer.text ?? String(result)) : undefined)
  const facts = { tool_use_id: e.tool_use_id, duration_ms: kernel.clock.now() - startedAt }
  const after = await (error === undefined
    ? raiseClassic(gate, 'PostToolUse', e, { ...facts, tool_response: result })
    : raiseClassic(gate, 'PostToolUseFailure', e, { ...facts, error, is_interrupt: call.isCancelled }))
  const context = [answer.context, after.block, after.additionalContext].flatMap(notes => notes ?? [])
  const isEnd = Boolean(after.preventContinuation || (answer.isEnd && error === undefined))
  if (error !== undefined) return { error, context, isEnd }
  return { result: after.updatedToolOutput ?? after.updatedMCPToolOutput ?? result, context, isEnd }
}

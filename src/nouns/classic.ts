import type {
  BaseHookInput,
  ClassicHookEvent,
  ClassicOwnFields,
  ClassicResult,
  PreToolUseResult,
  ToolCallInput,
} from 'claude-code'
import type { Fields } from '../api/methods.ts'
import { inputOf } from '../api/tool-calls.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { RaiseOptions } from '../kernel/chain/raise.ts'
import type { CommandHookAnswer } from '../kernel/command-hooks.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { SyncPromise } from '../kernel/loop/sync-promise.ts'

/** What every classic event says of its session. Those of a turn add `permission_mode`. */
export const envelopeOf = (id: string, cwd: string, transcriptPath = ''): BaseHookInput => ({
  session_id: id,
  transcript_path: transcriptPath,
  cwd,
})

export interface ClassicOptions extends Omit<RaiseOptions, 'core'> {
  /** Hears what the command hooks answered, before any mod does. */
  onCommandHooks?(answer: CommandHookAnswer): void
}

/** Raises one of the events that command hooks also hear, with those at the bottom. */
export function raiseClassic<Name extends Exclude<ClassicHookEvent, 'PreToolUse'>>(
  kernel: Kernel,
  envelope: BaseHookInput,
  name: Name,
  fields: ClassicOwnFields[Name],
  options?: ClassicOptions,
): SyncPromise<ClassicResult> {
  const e = { ...envelope, hook_event_name: name, ...fields }
  const { commandHooks } = kernel
  let context: readonly string[] = []
  const run = async (passed: Fields, { signal }: Call): Promise<Fields> => {
    const answer = await commandHooks.run(name, passed, signal)
    context = answer.context
    options?.onCommandHooks?.(answer)
    return answer.result
  }
  const core = commandHooks.hears(name) ? run : () => ({})
  // The compiler cannot follow `Name` into a template, so the signature above is the check.
  return kernel
    .raiseUnchecked<ClassicResult>(`classic.${name}`, e, { ...options, core })
    .map(result =>
      context.length > 0 ? { ...result, additionalContext: [...context, ...(result.additionalContext ?? [])] } : result,
    )
}

function decisionOf(
  tool: string,
  { block, permissionDecision: decision, permissionDecisionReason: reason }: Fields,
): Fields {
  if (decision === 'deny' || block !== undefined) {
    return { deny: `PreToolUse:${tool} hook error: ${block ?? reason ?? 'Blocked by a hook'}` }
  }
  if (decision === 'ask') return { ask: reason ?? `A hook asks about this ${tool} call.` }
  return decision === 'allow' ? { allow: true } : {}
}

/** Mods hear the flat call, and command hooks the usual envelope. `isEnd` is a command hook's `continue: false`. */
export function raisePreToolUse(
  kernel: Kernel,
  envelope: BaseHookInput,
  e: ToolCallInput,
  options: Omit<RaiseOptions, 'core'>,
): SyncPromise<PreToolUseResult & { isEnd: boolean }> {
  const { commandHooks } = kernel
  let isEnd = false
  const run = async (passed: ToolCallInput, { signal }: Call): Promise<PreToolUseResult> => {
    const use = { tool_name: passed.tool, tool_input: inputOf(passed), tool_use_id: passed.tool_use_id }
    const input = { ...envelope, hook_event_name: 'PreToolUse', ...use }
    const { result } = await commandHooks.run('PreToolUse', input, signal)
    const { updatedInput, additionalContext } = result as PreToolUseResult
    isEnd = result.preventContinuation === true
    return {
      ...decisionOf(passed.tool, result),
      ...(updatedInput && { updatedInput }),
      ...(additionalContext && { additionalContext }),
    }
  }
  const core = commandHooks.hears('PreToolUse') ? run : () => ({})
  return kernel.raise('classic.PreToolUse', e, { ...options, core }).map(result => ({ ...result, isEnd }))
}

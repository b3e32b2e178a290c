import type { BaseHookInput, ToolCallInput, ToolCallResult, ToolCheckInput } from 'claude-code'
import { admit, type Gate } from '../agent/tools/gate.ts'
import type { Fields } from '../api/methods.ts'
import { inputOf, toolError } from '../api/tool-calls.ts'
import type { Call } from '../kernel/chain/call.ts'
import { accepts } from '../kernel/chain/hooks.ts'
import type { Kernel } from '../kernel/kernel.ts'

export interface GateRequest {
  readonly e: ToolCallInput
  /** The handle of a function that passes a call on to the test's own `tool.call` hooks. */
  readonly beneath: number
}

/** Checks a tool call as a session would, but with nobody to ask and no settings, and then lets it run. */
export async function passGate(
  kernel: Kernel,
  envelope: BaseHookInput,
  request: GateRequest,
  asked: Call,
): Promise<unknown> {
  // The test's realm asked, but the call is that of whoever raised `tool.call`.
  const frame = asked.facts.frame?.run?.dispatch.caller
  const call = asked.derive({ method: 'tool.call', frame })
  const { cause } = call
  const refused = (reason: string): ToolCallResult => (call.caller ? { deny: reason } : toolError(reason))
  const questionOf = (e: ToolCallInput): ToolCheckInput => ({
    tool: e.tool,
    input: inputOf(e),
    tool_use_id: e.tool_use_id,
  })

  const gate: Gate = {
    ...{ kernel, call, envelope, asksForMods: true },
    // With no hook on `tool.check` there is no check, so an ask from `PreToolUse` lets the call through.
    ask: (_, reason) => {
      const isChecked = kernel.hooks
        .hearing('tool.check')
        .some(hook => accepts(hook, 'tool.check', questionOf(request.e)))
      return isChecked ? `Permission to use ${request.e.tool} has been denied: ${reason}` : undefined
    },
  }
  const admission = await admit(gate, request.e)
  if ('refusal' in admission) return refused(admission.refusal)

  const { e } = admission
  if (admission.isUnchecked) {
    const { decision, reason } = await kernel.raise('tool.check', questionOf(e), {
      cause,
      core: () => ({ decision: 'allow' }) as const,
      only: mod => !mod.isPlugin,
    })
    if (decision !== 'allow') return refused(reason ?? `${e.tool} needs approval`)
  }
  let hasRun = false
  const ran = await kernel.raiseUnchecked<ToolCallResult>('tool.run', e, {
    cause,
    core: (input: Fields) => {
      hasRun = true
      return kernel.invoke(asked.mod, request.beneath, [input], cause)
    },
  })
  return ran.deny === undefined || hasRun ? ran : toolError(ran.deny)
}

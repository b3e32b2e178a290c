// `--permission-prompt-tool stdio`: the program that started the session answers what would be asked of the person.
import type { PermissionRequestDecision } from 'claude-code'
import type { AgentEvent, PermissionAnswer } from '../agent/events.ts'
import { isRecord } from '../api/checks.ts'
import type { Fields } from '../api/methods.ts'

const CLOSED = { behavior: 'deny', message: 'The input has ended, so nobody can give permission.' } as const

/** Anything but a clear allow is a refusal. */
function decisionOf({ subtype, response, error }: Fields): PermissionRequestDecision {
  const { behavior, updatedInput, updatedPermissions, message, interrupt } = Object(response)
  if (subtype === 'success' && behavior === 'allow') {
    const hasInput = isRecord(updatedInput) && Object.keys(updatedInput).length > 0
    return { behavior, updatedPermissions, ...(hasInput && { updatedInput }) }
  }
  const text = String(message ?? error ?? 'The host did not allow this call.')
  return { behavior: 'deny', message: text, ...(interrupt === true && { interrupt }) }
}

export class PermissionHost {
  readonly #open = new Map<unknown, (answer: PermissionAnswer) => void>()
  #isClosed = false

  constructor(private readonly print: (line: Fields) => void) {}

  hear(event: AgentEvent): void {
    if (event.kind === 'tool-result' && this.#open.delete(event.id)) {
      this.print({ type: 'control_cancel_request', request_id: event.id })
    }
    if (event.kind !== 'permission') return
    const { id, tool, input, reason, suggestions, agentId, answer } = event
    if (this.#isClosed) return void answer(CLOSED)
    this.#open.set(id, answer)
    const about = { tool_name: tool, input, tool_use_id: id, agent_id: agentId }
    const request = { subtype: 'can_use_tool', ...about, decision_reason: reason, permission_suggestions: suggestions }
    this.print({ type: 'control_request', request_id: id, request })
  }

  /** Takes the `response` of a `control_response` line. */
  answer(response: Fields): void {
    const answer = this.#open.get(response.request_id)
    this.#open.delete(response.request_id)
    answer?.(decisionOf(response))
  }

  close(): void {
    this.#isClosed = true
    for (const answer of this.#open.values()) answer(CLOSED)
    this.#open.clear()
  }
}

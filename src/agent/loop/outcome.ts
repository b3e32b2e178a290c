// How a turn ended, for front ends and for hooks.
import type { TurnCompleteInput } from 'claude-code'
import type { Outcome } from '../events.ts'
import { sumUsage } from '../spending/usage.ts'
import type { Turn } from './turn.ts'

export type Ending = Pick<Outcome, 'ending' | 'text'>

export const dropped = (text: string): Outcome => ({
  ...{ ending: 'dropped', text, isError: false, isAborted: false },
  ...{ steps: 0, stopReason: null, usage: sumUsage(), durationMs: 0, denials: [] },
})

export function outcomeOf(turn: Turn, { ending, text }: Ending, now: number): Outcome {
  const { steps, denials, reply, startedAt } = turn
  const isAborted = ending === 'aborted'
  const isError = ending !== 'answer' && !isAborted
  const usage = sumUsage(turn.usage, turn.compactionUsage)
  const durationMs = now - startedAt
  const shown = text === reply.text ? (turn.shown ?? text) : text
  return { ending, text: shown, isError, isAborted, steps, stopReason: reply.stopReason, usage, durationMs, denials }
}

export function completionOf({ id, reply, message, usage }: Turn, outcome: Outcome): TurnCompleteInput {
  const { ending, durationMs, isAborted } = outcome
  const used = message && { usage: { ...usage, model: message.model } }
  const fields = { answer: reply.text, durationMs, isAborted, turnId: id, ...used }
  const { category = null, explanation = null } = message?.stop_details ?? {}
  if (ending === 'refusal') return { ...fields, reason: ending, refusal: { category, explanation } }
  return { ...fields, reason: ending === 'aborted' || ending === 'error' ? ending : 'answer' }
}

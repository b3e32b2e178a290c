// Replies that stop before they are done. The model is asked to go on as often as Claude Code asks it.

import type { Message } from '@anthropic-ai/sdk/resources/messages'
import type { ModelApiError } from 'claude-code'
import type { ModelReply } from './step.ts'

interface Remedy {
  /** How often in a row. */
  readonly tries: number
  readonly note: string
  readonly failure: Pick<TurnFailure, 'kind' | 'message'>
}

const CUT_OFF: Remedy = {
  tries: 3,
  note: 'Your reply reached its token limit. Go on from where it stopped, without repeating it, and in smaller pieces.',
  failure: { kind: 'max_output_tokens', message: 'the reply reached its token limit again and again' },
}

const REFUSED: Remedy = {
  tries: 1,
  note: 'A safety filter stopped your reply, and none of its tool calls ran. Do not repeat or reword what was stopped. Tell the person, and help with the rest if you can.',
  failure: { kind: 'invalid_request', message: 'the model declined to answer' },
}

const CALL_MISSING: Remedy = {
  tries: 2,
  note: 'Your reply stopped for a tool call, but held none. Send the call again.',
  failure: { kind: 'unknown', message: 'the model stopped for a tool call again and again, and sent none' },
}

function remedyFor({ stopReason, uses }: ModelReply, message: Message | undefined): Remedy | undefined {
  if (stopReason === 'max_tokens' || stopReason === 'model_context_window_exceeded') return CUT_OFF
  if (stopReason === 'refusal') return REFUSED
  // Where a hook took the calls out, the model did nothing wrong.
  const hasCall = uses.length > 0 || message?.content.some(({ type }) => type === 'tool_use')
  return stopReason === 'tool_use' && message?.stop_reason === 'tool_use' && !hasCall ? CALL_MISSING : undefined
}

/** Ends a turn that could not recover. `kind` is the `error` of `classic.StopFailure`. */
export class TurnFailure extends Error {
  constructor(
    readonly kind: ModelApiError,
    message: string,
  ) {
    super(message)
  }
}

/** Counts a turn's replies that stopped short, since its last whole one. */
export class Stops {
  readonly #tries = new Map<Remedy, number>()

  /** What to tell the model, if `reply` stopped short. Throws `TurnFailure` when it has been told often enough. */
  noteFor(reply: ModelReply, message: Message | undefined): string | undefined {
    const remedy = remedyFor(reply, message)
    if (!remedy) return void this.#tries.clear()
    const tries = this.#tries.get(remedy) ?? 0
    if (tries === remedy.tries) throw new TurnFailure(remedy.failure.kind, remedy.failure.message)
    this.#tries.set(remedy, tries + 1)
    return remedy.note
  }
}

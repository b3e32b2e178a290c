import type { Message, MessageCreateParamsBase, RawMessageStreamEvent } from '@anthropic-ai/sdk/resources/messages'

export type ModelRequest = Omit<MessageCreateParamsBase, 'stream'>

export interface SendOptions {
  readonly signal: AbortSignal
  /** Asks for a window of a million tokens, from a model that has a smaller one by itself. */
  readonly isLongContext?: boolean
  /** With this the reply is streamed. The next event waits for a returned promise. */
  readonly onEvent?: (event: RawMessageStreamEvent) => void | Promise<void>
}

export interface Model {
  /** Set where the replies come from a script, so that they are never taken for a model's. */
  readonly scriptName?: string
  /** It takes a deferred tool that a `system` message offers in the middle of a conversation. */
  readonly canDeferTools?: boolean
  /** One request, retries included. */
  send(request: ModelRequest, options: SendOptions): Promise<Message>
}

const KINDS = {
  401: 'authentication_failed',
  402: 'billing_error',
  403: 'authentication_failed',
  404: 'model_not_found',
  429: 'rate_limit',
} as const

export type ModelErrorKind = (typeof KINDS)[keyof typeof KINDS] | 'server_error' | 'unknown'

/** A request that got no reply. `status` is null where no server answered. */
export class ModelError extends Error {
  override name = 'ModelError'

  constructor(
    message: string,
    readonly status: number | null,
    readonly kind: ModelErrorKind = kindOf(status),
  ) {
    super(message)
  }
}

function kindOf(status: number | null): ModelErrorKind {
  if (status === null || status >= 500) return 'server_error'
  return KINDS[status as keyof typeof KINDS] ?? 'unknown'
}

import type { Message, MessageCreateParamsBase, RawMessageStreamEvent } from '@anthropic-ai/sdk/resources/messages'
import type { SessionRateLimit } from 'claude-code'
import type { Purpose } from '../kernel/trace.ts'
import type { HttpReply, HttpRequest } from './world.ts'

export type ModelRequest = Omit<MessageCreateParamsBase, 'stream'>

/** Stands between a model's client and its server. It may change the request that it gives to `send`, or answer itself. */
export type Transport = (request: HttpRequest, send: (request: HttpRequest) => Promise<HttpReply>) => Promise<HttpReply>

export interface SendOptions {
  readonly signal: AbortSignal
  readonly purpose?: Purpose
  /** The subagent that sends it. */
  readonly agentId?: string
  /** Asks for a window of a million tokens, from a model that has a smaller one by itself. */
  readonly isLongContext?: boolean
  /** With this the reply is streamed. The next event waits for a returned promise. */
  readonly onEvent?: (event: RawMessageStreamEvent) => void | Promise<void>
  /** Hears the account's windows as the reply, or the refusal, reports them. */
  readonly onRateLimits?: (limits: readonly SessionRateLimit[]) => void
  /** Only for a model that `usesHttp`. */
  readonly transport?: Transport
}

export interface Model {
  /** Set where the replies come from a script, so that they are never taken for a model's. */
  readonly scriptName?: string
  /** It takes a deferred tool that a `system` message offers in the middle of a conversation. */
  readonly canDeferTools?: boolean
  readonly usesHttp?: boolean
  /** A conversation of this many rows is compacted, however few tokens it has. */
  readonly maxRows?: number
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

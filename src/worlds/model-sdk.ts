import { setTimeout as sleep } from 'node:timers/promises'
import Anthropic, { APIError } from '@anthropic-ai/sdk'
import type { Message } from '@anthropic-ai/sdk/resources/messages'
import { messageOf } from '../api/errors.ts'
import { type Model, ModelError, type ModelRequest, type SendOptions } from './model.ts'
import { MessageBuilder } from './model-events.ts'

export interface Credentials {
  readonly apiKey: string | null
  readonly authToken: string | null
  readonly baseURL: string | null
}

/** Without a timeout of ours, the SDK refuses a request that is not streamed and allows many tokens. */
const TIMEOUT_MS = 10 * 60_000

/** The SDK retries until the headers arrive. These waits are for a stream that then fails before any content. */
const STREAM_RETRY_MS = [500, 1000]

/** An error inside a stream has a type and no status. */
const STATUS_OF_TYPE: Readonly<Record<string, number>> = {
  invalid_request_error: 400,
  rate_limit_error: 429,
  api_error: 500,
  overloaded_error: 529,
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error
}

function translate(error: unknown, otherwise: string): ModelError {
  if (error instanceof ModelError) return error
  const status = error instanceof APIError ? (error.status ?? STATUS_OF_TYPE[error.type ?? '']) : undefined
  if (status === undefined) return new ModelError(`${otherwise}: ${messageOf(rootCause(error))}`, null)
  return new ModelError(`${status} ${(error as APIError).apiMessage ?? messageOf(error).replace(/^\d+ /, '')}`, status)
}

export class SdkModel implements Model {
  readonly #client: Anthropic

  constructor(credentials: Credentials) {
    this.#client = new Anthropic({ ...credentials, timeout: TIMEOUT_MS })
  }

  async send(request: ModelRequest, { signal, onEvent }: SendOptions): Promise<Message> {
    try {
      return await (onEvent ? this.#stream(request, signal, onEvent) : this.#whole(request, signal))
    } catch (error) {
      signal.throwIfAborted()
      throw translate(error, `no answer from ${new URL(this.#client.baseURL).host}`)
    }
  }

  async #whole(request: ModelRequest, signal: AbortSignal): Promise<Message> {
    const message = await this.#client.messages.create({ ...request, stream: false }, { signal })
    if (!Array.isArray(message?.content)) throw new Error('what it sent is not a reply of the Messages API')
    return message
  }

  async #stream(
    request: ModelRequest,
    signal: AbortSignal,
    onEvent: Required<SendOptions>['onEvent'],
  ): Promise<Message> {
    for (let attempt = 0; ; attempt++) {
      const events = await this.#client.messages.create({ ...request, stream: true }, { signal })
      const builder = new MessageBuilder()
      try {
        for await (const event of events) {
          builder.add(event)
          await onEvent(event)
        }
        if (!builder.whole) throw new Error('the stream ended early')
        return builder.whole
      } catch (error) {
        const failure = translate(error, 'the reply was cut off')
        const wait = STREAM_RETRY_MS[attempt]
        if (builder.hasContent || wait === undefined || failure.kind === 'unknown') throw failure
        await sleep(wait, undefined, { signal })
      }
    }
  }
}

import { setTimeout as sleep } from 'node:timers/promises'
import Anthropic, { APIError } from '@anthropic-ai/sdk'
import type { Message, RawMessageStreamEvent } from '@anthropic-ai/sdk/resources/messages'
import { messageOf } from '../base/errors.ts'
import { type Model, ModelError, type ModelRequest, type SendOptions, type Transport } from './model.ts'
import { MessageBuilder } from './model-events.ts'
import { rateLimitsOf } from './rate-limits.ts'
import type { HttpRequest } from './world.ts'

export interface Credentials {
  readonly apiKey: string | null
  readonly authToken: string | null
  readonly baseURL: string | null
}

/** The SDK retries until the headers arrive. These waits are for a stream that then fails before any content. */
const STREAM_RETRY_MS = [500, 1000]

/** The SDK would wait for as long as `Retry-After` says, in silence. */
const MAX_RETRY_WAIT_MS = 60_000

const LONG_CONTEXT_BETA = 'context-1m-2025-08-07'
const LATE_TOOLS_BETA = 'mid-conversation-tool-changes-2026-07-01'

/** An error inside a stream has a type and no status. */
const STATUS_OF_TYPE: Readonly<Record<string, number>> = {
  invalid_request_error: 400,
  rate_limit_error: 429,
  api_error: 500,
  overloaded_error: 529,
}

/** How long the server asks us to wait, or NaN. */
function retryWaitOf(headers: Headers | undefined): number {
  const after = headers?.get('retry-after') ?? ''
  const ms = Number.parseFloat(headers?.get('retry-after-ms') ?? '')
  return ms || Number.parseFloat(after) * 1000 || Date.parse(after) - Date.now()
}

function withoutLongWait(response: Response): Response {
  if (response.ok || !(retryWaitOf(response.headers) > MAX_RETRY_WAIT_MS)) return response
  const headers = new Headers(response.headers)
  headers.set('x-should-retry', 'false')
  return new Response(response.body, { status: response.status, headers })
}

async function fetchThrough(transport: Transport, url: string, init: RequestInit): Promise<Response> {
  const request = { ...init, url, headers: Object.fromEntries(new Headers(init.headers)), redirect: 'follow' }
  const { body, ...head } = await transport(request as HttpRequest, async ({ url, ...init }) => {
    const { status, headers, body } = await fetch(url, init as RequestInit)
    return { status, headers: Object.fromEntries(headers), body: body ?? [] }
  })
  return new Response(ReadableStream.from(body), head)
}

/** Hooks find an API key under `x-api-key`, as in Claude Code. The SDK sends it as a bearer token. */
const showingKey =
  (transport: Transport, apiKey: string): Transport =>
  ({ headers: { authorization: _, ...headers }, ...request }, send) =>
    transport({ ...request, headers: { ...headers, 'x-api-key': apiKey } }, passed => {
      const { 'x-api-key': key, ...others } = passed.headers
      const isKept = key === apiKey && !Object.keys(others).some(name => name.toLowerCase() === 'authorization')
      return send(isKept ? { ...passed, headers: { ...others, authorization: `Bearer ${key}` } } : passed)
    })

const fetchFor =
  ({ transport, onRateLimits }: SendOptions): typeof fetch =>
  async (url, init = {}) => {
    const response = await (transport ? fetchThrough(transport, String(url), init) : fetch(url, init))
    onRateLimits?.(rateLimitsOf(response.headers))
    return withoutLongWait(response)
  }

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error
}

function translate(error: unknown, otherwise: string): ModelError {
  if (error instanceof ModelError) return error
  const status = error instanceof APIError ? (error.status ?? STATUS_OF_TYPE[error.type ?? '']) : undefined
  if (status === undefined) return new ModelError(`${otherwise}: ${messageOf(rootCause(error))}`, null)
  const { apiMessage, headers } = error as APIError
  const wait = retryWaitOf(headers)
  const advice = wait > MAX_RETRY_WAIT_MS ? ` (try again in ${Math.ceil(wait / 60_000)} minutes)` : ''
  return new ModelError(`${status} ${apiMessage ?? messageOf(error).replace(/^\d+ /, '')}${advice}`, status)
}

type Post = <T>(stream: boolean) => Promise<T>

export class SdkModel implements Model {
  readonly #client: Anthropic

  constructor(credentials: Credentials) {
    this.#client = new Anthropic(credentials)
  }

  async send(request: ModelRequest, sending: SendOptions): Promise<Message> {
    const { signal, onEvent, isLongContext } = sending
    const hasLateTools = request.tools?.some(tool => 'defer_loading' in tool)
    const betas = [isLongContext && LONG_CONTEXT_BETA, hasLateTools && LATE_TOOLS_BETA].filter(Boolean).join(',')
    const options = { signal, ...(betas && { headers: { 'anthropic-beta': betas } }) }
    const { apiKey } = this.#client
    const transport = sending.transport && apiKey ? showingKey(sending.transport, apiKey) : sending.transport
    const client = this.#client.withOptions({ fetch: fetchFor({ ...sending, ...(transport && { transport }) }) })
    // Not `messages.create`, which prints warnings about old models over the terminal's screen.
    const post = <T>(stream: boolean) =>
      client.post<T>('/v1/messages', { ...options, body: { ...request, stream }, stream })
    try {
      return await (onEvent ? this.#stream(post, signal, onEvent) : this.#whole(post))
    } catch (error) {
      signal.throwIfAborted()
      throw translate(error, `no answer from ${new URL(this.#client.baseURL).host}`)
    }
  }

  async #whole(post: Post): Promise<Message> {
    const message = await post<Message>(false)
    if (!Array.isArray(message?.content)) throw new Error('what it sent is not a reply of the Messages API')
    return message
  }

  async #stream(post: Post, signal: AbortSignal, onEvent: Required<SendOptions>['onEvent']): Promise<Message> {
    for (let attempt = 0; ; attempt++) {
      const events = await post<AsyncIterable<RawMessageStreamEvent>>(true)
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

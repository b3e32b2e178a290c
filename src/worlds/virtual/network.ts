import type { Clock } from '../../kernel/loop/clock.ts'
import { type MaybeAsync, SyncPromise } from '../../kernel/loop/sync-promise.ts'
import type { HttpReply, HttpRequest, Network } from '../world.ts'
import type { UnscriptedCalls } from './unscripted.ts'

export interface NetworkReply {
  readonly status?: number
  readonly headers?: Readonly<Record<string, string>>
  readonly body?: string
  /** How long the answer takes. */
  readonly ms?: number
  /** The request fails with this message, as when there is no connection. */
  readonly error?: string
}

/** `undefined` leaves the reply to be made up. */
export type NetworkScript = (request: HttpRequest) => NetworkReply | undefined

/** It parses as JSON, which is what most mods do with a body. */
export const MADE_UP_RESPONSE: NetworkReply = { headers: { 'content-type': 'application/json' }, body: '{}' }

function deliver({ status = 200, headers, body = '', error }: NetworkReply): HttpReply | Error {
  return error === undefined ? { status, headers: { ...headers }, body: [Buffer.from(body)] } : new Error(error)
}

/** Sends nothing. A request that is not scripted gets a 200 with `{}` at once. */
export class VirtualNetwork implements Network {
  constructor(
    private readonly clock: Clock,
    private readonly script: NetworkScript,
    private readonly unscriptedCalls: UnscriptedCalls,
  ) {}

  request(request: HttpRequest): MaybeAsync<HttpReply> {
    const { signal } = request
    signal.throwIfAborted()
    const reply = this.script(request)
    if (!reply) this.unscriptedCalls.note('http', new URL(request.url).host)
    const outcome = deliver(reply ?? MADE_UP_RESPONSE)
    const later = new SyncPromise<HttpReply>()
    const settle = (): void => (outcome instanceof Error ? later.reject(outcome) : later.resolve(outcome))
    if (!reply?.ms) {
      settle()
      return later
    }
    const abort = (): void => {
      cancel()
      later.reject(signal.reason)
    }
    const cancel = this.clock.after(reply.ms, () => {
      signal.removeEventListener('abort', abort)
      settle()
    })
    signal.addEventListener('abort', abort, { once: true })
    return later
  }
}

import type { Clock } from '../../kernel/loop/clock.ts'
import { attempt, type MaybeAsync } from '../../kernel/loop/sync-promise.ts'
import { wait } from '../wait.ts'
import type { HttpReply, HttpRequest, Network } from '../world.ts'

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

/** Sends nothing. A request that is not scripted gets a 200 with `{}` at once. */
export class VirtualNetwork implements Network {
  constructor(
    private readonly clock: Clock,
    private readonly script: NetworkScript,
  ) {}

  request(request: HttpRequest): MaybeAsync<HttpReply> {
    const { signal } = request
    signal.throwIfAborted()
    const { status = 200, headers, body = '', ms, error } = this.script(request) ?? MADE_UP_RESPONSE
    const deliver = (): HttpReply => {
      signal.throwIfAborted()
      if (error !== undefined) throw new Error(error)
      return { status, headers: { ...headers }, body: [Buffer.from(body)] }
    }
    return ms ? wait(this.clock, ms, signal).map(deliver) : attempt(deliver)
  }
}

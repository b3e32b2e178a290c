import type { CoreEventName, EventOf, OpEventName, OpValueOf, ResultOf } from 'claude-code'
import type { Call } from './chain/call.ts'
import type { MaybeAsync } from './loop/sync-promise.ts'

/** What the bottom of the chain gives: an event's result or, for a call on `$`, the bare value. */
export type Answer<N extends CoreEventName> = N extends OpEventName ? OpValueOf[N] : ResultOf[N]

export type HandlerOf<N extends CoreEventName> = (e: EventOf[N], call: Call) => MaybeAsync<Answer<N>>

export type Handlers = { [N in CoreEventName]?: HandlerOf<N> }

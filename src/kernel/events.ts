import type { CoreEventName, EventOf, OpEventName, OpValueOf, ResultOf, ShortCalls } from 'claude-code'
import type { Fields } from '../api/methods.ts'
import type { Call } from './chain/call.ts'
import type { MaybeAsync } from './loop/sync-promise.ts'

/** What the bottom of the chain gives: an event's result or, for a call on `$`, the bare value. */
export type Answer<N extends CoreEventName> = N extends OpEventName ? OpValueOf[N] : ResultOf[N]

export type HandlerOf<N extends CoreEventName> = (e: EventOf[N], call: Call) => MaybeAsync<Answer<N>>

export type Handlers = { [N in CoreEventName]?: HandlerOf<N> }

/** The methods that hooks hear under another name. */
export type HeardAs = { 'http.stream': 'http.fetch'; 'model.stream': 'model.complete'; 'ui.ask': 'tool.call' }

/** A call's arguments, gathered as its row says. A function may declare a narrower type for them. */
type ArgsOf<N> = N extends keyof ShortCalls
  ? NonNullable<Parameters<ShortCalls[N]>[0]>
  : N extends CoreEventName
    ? EventOf[N]
    : object

/** Sends `e` down the chain. `core` answers at the bottom, in place of what is served. */
export type Proceed<E, A> = (e: E, core?: (e: E, call: Call) => MaybeAsync<A>) => MaybeAsync<A>

/** What happens to a mod's call outside the chain, in this order. Most methods need none of it. */
export interface Method<Args, E, A> {
  /** Makes the `e` that hooks hear, or throws to refuse the call. */
  prepare?(args: Args, call: Call): E
  /** `prepare` also runs on each `e` that a plugin has rewritten. */
  readonly preparesRewrites?: true
  /** For a method that chooses when the chain runs, or what lies at its bottom. */
  send?(e: E, call: Call, proceed: Proceed<E, A>, args: Args): MaybeAsync<A>
  /** Makes what the caller gets. */
  finish?(answer: A, args: Args, call: Call): unknown
}

export type MethodOf<
  N,
  Event extends CoreEventName = N extends keyof HeardAs ? HeardAs[N] : N & CoreEventName,
> = Method<ArgsOf<N>, EventOf[Event], Answer<Event>>

export type Methods = { [N in CoreEventName | keyof HeardAs]?: MethodOf<N> }

export type AnyMethod = Method<Fields, Fields, unknown>

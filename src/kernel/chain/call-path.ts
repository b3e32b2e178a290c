import { hasTrait, isEngineEvent } from '../../api/events.ts'
import type { Fields } from '../../api/methods.ts'
import { isStreamingEvent } from '../../api/patterns.ts'
import { checkCall } from '../../api/row-checks.ts'
import { messageOf } from '../../base/errors.ts'
import type { Kernel } from '../kernel.ts'
import { attempt, type MaybeAsync, SyncPromise, whenDone } from '../loop/sync-promise.ts'
import { GuestError } from '../mods/realm-task.ts'
import { Call, type CallFacts, type Handler, HooksError } from './call.ts'
import { type Dispatch, descend } from './chain.ts'
import { Packet } from './packet.ts'
import { refusalOf } from './refusal.ts'
import type { Route } from './routes.ts'
import type { Cancellable, Sink } from './sink.ts'

const asError = (error: unknown): Error => (error instanceof Error ? error : new Error(String(error)))

const isVersionedRead = (event: string, e: Fields): boolean => hasTrait(event, 'versioned') && e.isVersioned === true

/** The last link of a chain: runs the handler, and wraps a call's value as a hook would. */
export function bottomOf(
  kernel: Kernel,
  event: string,
  facts: CallFacts,
  core?: Handler,
  chunks?: Sink,
): Dispatch['bottom'] {
  return (e, sink) => {
    const call = new Call(facts, chunks ?? sink)
    const handler = core ?? kernel.handlerOf(event)
    if (!handler) sink.fail(kernel.unanswered(event))
    else
      whenDone(
        () => handler(e.value as never, call),
        value => sink.answer(Packet.of(isEngineEvent(event) || isVersionedRead(event, e.value) ? value : { value })),
        error => sink.fail(asError(error)),
      )
    return call
  }
}

/** Sends a call down the chain, and gives what its caller should get. */
export function dispatchCall(
  kernel: Kernel,
  call: Call,
  e: object,
  caller: Sink,
  core?: Handler,
): SyncPromise<unknown> {
  const { facts } = call
  const { event } = kernel.routes.of(facts.method)
  const answered = new SyncPromise<unknown>()
  // Only a streaming event's hooks see chunks. Those of `model.stream` go straight to the caller.
  const bottom = bottomOf(kernel, event, facts, core, isStreamingEvent(event) ? undefined : caller)
  const hooks = kernel.hooks.hearing(event)
  const { prepare, preparesRewrites } = kernel.routes.of(event).method ?? {}
  const again = preparesRewrites && prepare && ((passed: Fields) => prepare(passed, call))
  const { cause, frame } = facts
  const dispatch = { event, hooks, cause, caller: frame, only: undefined, check: undefined, prepare: again, bottom }
  const link = descend(dispatch, 0, 0, Packet.of(e as Fields), {
    chunk: (chunk, resume) => caller.chunk(chunk, resume),
    fail: answered.reject,
    answer({ value: result }) {
      if (isEngineEvent(event)) return answered.resolve(result)
      const { value, version, deny } = result as { value?: unknown; version?: number; deny?: string }
      if (deny !== undefined) return answered.reject(call.error(`: ${deny}`))
      return answered.resolve(version !== undefined && isVersionedRead(event, e as Fields) ? { value, version } : value)
    },
  })
  call.onCancel(() => link.cancel())
  return answered
}

/** With no hook to hear it, a call goes straight to its handler. */
export function toHooks(
  kernel: Kernel,
  call: Call,
  caller: Sink,
  e: Fields,
  core?: Handler,
  route = kernel.routes.of(call.method),
): MaybeAsync<unknown> {
  const handler = kernel.isHooked(route.event) ? undefined : (core ?? route.handler ?? kernel.handlerOf(route.event))
  return handler ? handler(e as never, call) : dispatchCall(kernel, call, e, caller, core)
}

function runMethod(kernel: Kernel, route: Route, call: Call, caller: Sink, args: Fields): MaybeAsync<unknown> {
  if (!route.method) return toHooks(kernel, call, caller, args, undefined, route)
  const { prepare, send, finish } = route.method
  const e = prepare ? prepare(args, call) : args
  const proceed = (sent: Fields, core?: Handler): MaybeAsync<unknown> =>
    toHooks(kernel, call, caller, sent, core, route)
  const result = send ? send(e, call, proceed, args) : proceed(e)
  return finish ? attempt(() => result).map(value => finish(value, args, call)) : result
}

function runCall(kernel: Kernel, call: Call, caller: Sink, e: Fields): MaybeAsync<unknown> {
  const refusal = refusalOf(kernel, call) ?? checkCall(call.method, e)
  if (refusal !== undefined) throw new Error(refusal)
  const route = kernel.routes.of(call.method)
  if (!route.interceptor) return runMethod(kernel, route, call, caller, e)
  return route.interceptor(e as never, call, passed => runMethod(kernel, route, call, caller, passed as Fields))
}

let lastCallId = 0

/** A call on `$`, from its message to its answer. */
export function startCall(kernel: Kernel, facts: CallFacts, e: Fields, caller: Sink): Cancellable {
  const call = new Call(facts, caller)
  const { method, cause } = facts
  const { trace, clock } = kernel
  const { call: calls, answered } = trace.channels
  const mod = call.mod.name
  const id = ++lastCallId
  if (calls.isHeard)
    calls.write({ id, mod, method, e, cause, position: call.position, type: 'call', time: clock.now() })

  whenDone(
    () => runCall(kernel, call, caller, e),
    value => {
      if (answered.isHeard) answered.write({ id, mod, method, e, cause, value, type: 'answered', time: clock.now() })
      caller.answer(Packet.of(value))
    },
    thrown => {
      const isWhole = thrown instanceof HooksError || thrown instanceof GuestError
      const error = isWhole ? thrown : call.error(`: ${messageOf(thrown)}`)
      trace.emit('answered', { id, mod, method, e, cause, error: error.message })
      caller.fail(error)
    },
  )
  return call
}

/** An extension's question. It goes to the service directly, unheard by any hook. */
export function startAsk(kernel: Kernel, facts: CallFacts, args: unknown, caller: Sink): Cancellable {
  const call = new Call(facts, caller)
  whenDone(
    () => kernel.serviceOf(facts.method)?.(args as never, call),
    value => caller.answer(Packet.of(value)),
    error => caller.fail(asError(error)),
  )
  return call
}

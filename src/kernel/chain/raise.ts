import type { Fields } from '../../api/methods.ts'
import { Cause } from '../cause.ts'
import type { Kernel } from '../kernel.ts'
import { type MaybeAsync, SyncPromise, whenDone } from '../loop/sync-promise.ts'
import type { Handler } from './call.ts'
import { bottomOf } from './call-path.ts'
import { type Dispatch, descend } from './chain.ts'
import type { Packet } from './packet.ts'
import type { Sink } from './sink.ts'

export interface RaiseOptions<Core = Handler>
  extends Partial<Pick<Dispatch, 'only' | 'check' | 'fromCopy' | 'onLetter'>> {
  readonly cause?: Cause
  /** Answers at the bottom, in place of what is served. */
  readonly core?: Core
  /** The next chunk waits for what it returns. */
  readonly onChunk?: (chunk: never) => MaybeAsync<unknown>
  readonly signal?: AbortSignal
}

/** One of the engine's events, from the moment that it is raised to its result. */
export class RaisedEvent<Result> implements Sink {
  readonly done = new SyncPromise<Result>()
  readonly #id: number
  readonly #cause: Cause
  #isOver = false
  #cancel: (() => void) | undefined

  constructor(
    private readonly kernel: Kernel,
    private readonly event: string,
    e: Packet<Fields>,
    private readonly options: RaiseOptions,
  ) {
    const { cause = Cause.unattended(event), core, onChunk, signal, only, check, fromCopy, onLetter } = options
    const id = kernel.newId()
    this.#id = id
    this.#cause = cause
    if (kernel.trace.channels.dispatch.isHeard)
      kernel.trace.channels.dispatch.write({ id, event, e: e.value, cause, type: 'dispatch', time: kernel.clock.now() })

    const facts = { method: event, cause, frame: undefined, site: undefined, isStreamed: onChunk !== undefined }
    const hooks = kernel.hooks.hearing(event)
    const bottom = bottomOf(kernel, event, facts, core)
    const link = descend(
      { event, hooks, cause, caller: undefined, only, check, fromCopy, onLetter, bottom },
      0,
      0,
      e,
      this,
    )
    if (signal?.aborted) link.cancel()
    if (!signal || this.#isOver) return
    this.#cancel = () => link.cancel()
    signal.addEventListener('abort', this.#cancel)
  }

  chunk(chunk: Packet, resume: () => void): void {
    whenDone(
      () => this.options.onChunk?.(chunk.value as never),
      resume,
      error => this.fail(error as Error),
    )
  }

  answer({ value }: Packet): void {
    this.#end(value, undefined)
    this.done.resolve(value as Result)
  }

  fail(error: Error): void {
    this.#end(undefined, error.message)
    this.done.reject(error)
  }

  #end(value: unknown, error: string | undefined): void {
    if (this.#isOver) return
    this.#isOver = true
    if (this.#cancel) this.options.signal?.removeEventListener('abort', this.#cancel)
    const { trace, clock } = this.kernel
    if (trace.channels.dispatched.isHeard)
      trace.channels.dispatched.write({
        id: this.#id,
        event: this.event,
        cause: this.#cause,
        value,
        error,
        type: 'dispatched',
        time: clock.now(),
      })
  }
}

import type { Position } from '../../base/errors.ts'
import { Cause } from '../cause.ts'
import { type MaybeAsync, SyncPromise } from '../loop/sync-promise.ts'
import type { Mod } from '../mods/mod.ts'
import { type Frame, runsAbove } from './frame.ts'
import { Packet } from './packet.ts'
import { type Cancellable, NOWHERE, type Sink } from './sink.ts'

/** An error whose message is already what the mod should read. Any other gets the mod's name and the method put first. */
export class HooksError extends Error {
  override name = 'HooksError'
}

/** Answers an event at the bottom of the chain. For a call on `$` it gives the bare value. */
export type Handler<E = never> = (e: E, call: Call) => MaybeAsync<unknown>

export interface CallFacts {
  /** The method that was called, or the event that the engine raised. */
  readonly method: string
  readonly cause: Cause
  readonly frame: Frame | undefined
  readonly site: string | undefined
  /** The caller reads chunks. */
  readonly isStreamed: boolean
}

/** What a handler knows of the call that it answers. */
export class Call implements Cancellable {
  isCancelled = false
  #onCancel: (() => void)[] | undefined
  #controller: AbortController | undefined

  constructor(
    readonly facts: CallFacts,
    private readonly chunks: Sink,
  ) {}

  get method(): string {
    return this.facts.method
  }

  get cause(): Cause {
    return this.facts.cause
  }

  get isStreamed(): boolean {
    return this.facts.isStreamed
  }

  /** Unset where the engine raised the event. */
  get caller(): Mod | undefined {
    return this.facts.frame?.mod
  }

  get mod(): Mod {
    if (!this.caller) throw new Error(`only a mod can call ${this.method}`)
    return this.caller
  }

  get origin(): { kind: 'plugin'; name: string } {
    return { kind: 'plugin', name: this.mod.name }
  }

  get position(): Position | undefined {
    return this.caller?.realm.locate(this.facts.site)
  }

  /** Aborts when the caller gives up or is unloaded. `onCancel` is the cheaper way to hear the same. */
  get signal(): AbortSignal {
    if (!this.#controller) {
      const controller = new AbortController()
      this.#controller = controller
      this.onCancel(() => controller.abort())
    }
    return this.#controller.signal
  }

  onCancel(listener: () => void): void {
    if (this.isCancelled) listener()
    else if (this.#onCancel) this.#onCancel.push(listener)
    else this.#onCancel = [listener]
  }

  cancel(): void {
    if (this.isCancelled) return
    this.isCancelled = true
    for (const listener of this.#onCancel ?? []) listener()
  }

  /** Sends a chunk. It is done when the reader wants the next, and never if the call is cancelled first. */
  emit(chunk: unknown): SyncPromise<void> {
    const wanted = new SyncPromise<void>()
    this.chunks.chunk(Packet.of(chunk), wanted.resolve)
    return wanted
  }

  /** Another call with the same cause and place, whose chunks nobody reads. */
  derive(facts: Partial<CallFacts>): Call {
    return new Call({ ...this.facts, ...facts }, NOWHERE)
  }

  /** Whether a hook on `event` that is still running led to this call. */
  isInside(event: string): boolean {
    return [...runsAbove(this.facts.frame)].some(run => run.isOpen && run.dispatch.event === event)
  }

  /** The person answered the mod's question, so what the calling code does next was asked for. */
  markAnswered(): void {
    const { frame } = this.facts
    if (!frame) return
    frame.cause = Cause.asked(frame.mod.name, 'answer')
    frame.cause.close()
  }

  /** An error that reads `<mod>: $.<method><detail>`. */
  error(detail: string): HooksError {
    return new HooksError(`${this.caller ? `${this.caller.name}: $.` : ''}${this.method}${detail}`)
  }
}

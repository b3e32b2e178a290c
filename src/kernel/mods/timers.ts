import type { Position } from '../../base/errors.ts'
import type { TimerKind } from '../../realm/protocol.ts'
import { Cause } from '../cause.ts'
import { Call } from '../chain/call.ts'
import { toHooks } from '../chain/call-path.ts'
import type { Frame } from '../chain/frame.ts'
import { refusalOf } from '../chain/refusal.ts'
import { NOWHERE } from '../chain/sink.ts'
import { whenDone } from '../loop/sync-promise.ts'
import type { TimerFacts, TraceRecord } from '../trace.ts'
import type { Mod } from './mod.ts'

/** A mod's timer. Each period of a `$.clock` timer is a call, whose answer fires it. `setTimeout` goes unheard. */
export class Timer implements TimerFacts {
  readonly id: number
  dueAt = 0
  ticks = 0
  /** Callbacks that have begun and not finished. */
  #ticking = 0
  #isLive = true
  #stopWaiting: (() => void) | undefined
  readonly #setter: Frame
  readonly #causeWhenSet: Cause
  #latest: Cause

  constructor(
    private readonly mod: Mod,
    private readonly handle: number,
    readonly kind: TimerKind,
    readonly ms: number,
    private readonly site: string | undefined,
    setter: Frame,
  ) {
    this.id = mod.kernel.newId()
    this.#setter = setter
    this.#latest = setter.cause
    this.#causeWhenSet = setter.cause.fork(mod.kernel.clock)
  }

  get position(): Position | undefined {
    return this.mod.realm.locate(this.site)
  }

  get repeats(): boolean {
    return this.kind === 'clock.every' || this.kind === 'setInterval'
  }

  get isLive(): boolean {
    return this.#isLive
  }

  start(): void {
    this.dueAt = this.mod.kernel.clock.now() + this.ms
    this.#emit('armed')
    this.wait()
  }

  /** Begins a period. The realm asks for the next once a callback's synchronous part is over. */
  wait(): void {
    if (!this.#isLive) return
    const { kernel } = this.mod
    this.dueAt = kernel.clock.now() + this.ms
    const isCall = this.kind === 'clock.after' || this.kind === 'clock.every'
    if (isCall && refusalOf(kernel, { method: this.kind, mod: this.mod }) !== undefined) this.#refused()
    // With no hook to hear the call, the engine's handler would only wait.
    else if (isCall && (kernel.isHooked(this.kind) || !kernel.handlerOf(this.kind))) this.#call()
    else this.#stopWaiting = kernel.clock.after(this.ms, this.#fire)
  }

  #call(): void {
    const { kernel } = this.mod
    const cause = this.repeats ? Cause.unattended('tick') : this.#setter.cause
    const call = new Call(
      { method: this.kind, cause, frame: this.#setter, site: this.site, isStreamed: false },
      NOWHERE,
    )
    this.#stopWaiting = () => call.cancel()
    whenDone(() => toHooks(kernel, call, NOWHERE, { ms: this.ms }), this.#fire, this.#refused)
  }

  ticked(): void {
    this.#ticking--
    this.#emit('ticked')
    this.#forgetIfDone()
  }

  cancel(): void {
    if (!this.#isLive) return
    this.#isLive = false
    this.#stopWaiting?.()
    this.#emit('cancelled')
    this.#forgetIfDone()
  }

  readonly #fire = (): void => {
    if (!this.#isLive) return
    const tick = { timer: this.id, count: ++this.ticks, beganAt: this.mod.kernel.clock.now(), source: undefined }
    const cause = this.repeats
      ? Cause.unattended('tick', tick)
      : this.#setter.cause.afterTimer(this.#causeWhenSet, tick)
    this.#stopWaiting = undefined
    this.#isLive = this.repeats
    this.#latest = cause
    this.#ticking++
    this.#emit('fired')
    this.mod.post(
      { op: 'fire', id: this.handle },
      { mod: this.mod, cause, run: undefined, isTimer: true, site: this.site },
    )
  }

  readonly #refused = (): void => {
    if (this.#isLive) this.mod.post({ op: 'disarm', id: this.handle })
    this.cancel()
  }

  #forgetIfDone(): void {
    if (!this.#isLive && this.#ticking === 0) this.mod.timers.delete(this.handle)
  }

  #emit(phase: TraceRecord<'timer'>['phase']): void {
    const { trace, clock } = this.mod.kernel
    if (trace.channels.timer.isHeard)
      trace.channels.timer.write({
        mod: this.mod.name,
        phase,
        timer: this,
        cause: this.#latest,
        type: 'timer',
        time: clock.now(),
      })
  }
}

import { hasTrait } from '../../api/events.ts'
import type { Fields } from '../../api/methods.ts'
import { isExactName, isStreamingEvent } from '../../api/patterns.ts'
import { checkResult } from '../../api/row-checks.ts'
import type { Parcel } from '../../realm/parcel.ts'
import type { TaskMessage } from '../../realm/protocol.ts'
import type { Mod } from '../mods/mod.ts'
import type { RealmReply } from '../mods/realm-reply.ts'
import { HooksError } from './call.ts'
import type { Dispatch } from './chain.ts'
import { type Beneath, Downstream } from './downstream.ts'
import { describeToHandler, type Fault, faultOf, InnerFault, report } from './fault.ts'
import { HookRun } from './hook-run.ts'
import { type Hook, takes } from './hooks.ts'
import { Packet } from './packet.ts'
import type { Cancellable, Sink } from './sink.ts'
import type { Trail, TrailEntry } from './trail.ts'

const ENGINE_ORIGIN = JSON.stringify({ plugin: 'engine', tier: 'core' })

/** A hook on a glob is a plain function even on a stream: it awaits the result, and the chunks pass it by. */
const withChunksTo = (above: Sink, reply: RealmReply): Sink => ({
  chunk: (chunk, resume) => above.chunk(chunk, resume),
  answer: (result, trail) => reply.answer(result, trail),
  fail: error => reply.fail(error),
})

/**
 * One plugin hearing one event. Among themselves its hooks nest as plain functions do: what an inner one throws or
 * returns reaches the outer one as it is. To the rest of the chain they are one link, which is checked, fails and is
 * skipped as a whole.
 */
export class PluginLink implements Cancellable {
  readonly origin: string
  readonly #mod: Mod
  readonly #downstream: Downstream
  readonly #startedAt: number
  readonly #runs: HookRun[] = []
  /** For `next.trace`, which gives each plugin's own time. */
  #beneathMs = 0
  #isCancelled = false
  #isOver = false
  /** The run that first gave the latest answer, which those outside it may only have passed on. */
  #author: { readonly run: HookRun; readonly result: Packet } | undefined
  /** The latest that an inner hook's `next` was rejected with. */
  #innerFault: Fault | undefined
  /** Set once the outermost hook has failed. From then on only handlers may answer. */
  #fault: Fault | undefined
  #handlerFaults: Fault[] | undefined

  constructor(
    readonly dispatch: Dispatch,
    /** Outermost first. The first is known to take `e`. */
    private readonly hooks: readonly Hook[],
    private readonly e: Packet<Fields>,
    readonly sink: Sink,
    beneath: Beneath,
    /** A link above reads `next.trace`. */
    private readonly isTraced: boolean,
  ) {
    const first = hooks[0] as Hook
    const { mod } = first
    this.origin = dispatch.caller?.mod.origin ?? spawnerOf(dispatch) ?? ENGINE_ORIGIN
    this.#mod = mod
    this.#downstream = new Downstream(dispatch, mod, e, isTraced ? this.#timed(beneath) : beneath)
    this.#startedAt = isTraced || mod.kernel.trace.channels.handled.isHeard ? mod.kernel.clock.now() : 0
    this.#enter(first, e, undefined)
  }

  /** The link above has settled. */
  cancel(): void {
    if (this.#isCancelled) return
    this.#isCancelled = true
    for (const run of this.#runs) run.abort()
    this.#downstream.cancel()
  }

  abandon(): void {
    if (!this.#isOver) this.#stepAside('skipped')
  }

  next(run: HookRun, e: Packet<Fields>, reply: RealmReply, tier: string | undefined): void {
    const { last } = this.#downstream
    if (run.caught === undefined) {
      const inner = tier === undefined ? this.#inside(run, e) : undefined
      if (this.#fault) reply.fail(new Error('next was called after an outer hook of this plugin had failed'))
      else if (inner) this.#enter(inner, e, reply)
      else this.#leave(run, e, reply, tier)
    } else if (last) {
      // A handler must not repeat what the hooks did, so it gets the same call again.
      reply.follow(last)
      last.addReader(reply)
    } else this.#leave(run, e, reply, tier)
  }

  /** A RegExp in its matcher, which only the realm can try, turned the event down. */
  unmatched(run: HookRun): void {
    const inner = this.#inside(run, run.e)
    if (run.caught !== undefined) this.#askHandler(run.hook)
    else if (run.outer && this.#fault) run.outer.fail(new InnerFault(this.#fault))
    else if (inner) this.#enter(inner, run.e, run.outer)
    else if (run.outer) this.#downstream.forward(run.e, run.outer)
    else this.#stepAside(undefined)
  }

  returned(run: HookRun, data: Parcel): void {
    const { event, check, fromCopy } = this.dispatch
    const { last } = this.#downstream
    if (last?.result?.text === data && !check) {
      this.#answer(run, last.result)
      return
    }
    // A generator need not return: the result beneath stands.
    if (data === '' && last && isStreamingEvent(event) && !this.#fault) {
      this.#stepAside('returned')
      return
    }
    const result = fromCopy && typeof data !== 'string' ? Packet.of(fromCopy(data.copy, this.#mod)) : Packet.from(data)
    if (!this.#author?.result.equals(result) || run.caught !== undefined) this.#author = { run, result }
    const isChecked = !run.outer || data === ''
    const flaw = isChecked ? checkResult(event, result.value, last?.result?.value, this.e.value) : undefined
    const fault = flaw ?? check?.(result.value, this.#mod, run.e.value)
    if (fault === undefined) this.#answer(run, result)
    // It is a handler's right to say nothing.
    else if (data === '' && run.caught !== undefined) this.#askHandler(run.hook)
    else this.failed(run, { ...faultOf(this.#author.run, 'shape', fault), code: flaw ? undefined : 'refused' })
  }

  threw(run: HookRun, { blame, error, thrown, isSync }: Extract<TaskMessage, { op: 'throw' }>): void {
    const inner = this.#innerFault
    const passedOn = blame === 'beneath' ? this.#downstream.errorSaying(error.message) : undefined
    if (blame === 'beneath' && !passedOn && inner?.error.message === error.message) this.failed(run, inner)
    else this.failed(run, { run, kind: blame === 'shape' ? 'shape' : 'throw', error, thrown, isSync, passedOn })
  }

  failed(run: HookRun, fault: Fault): void {
    if (run.outer) {
      this.#innerFault = fault
      run.outer.fail(new InnerFault(fault))
    } else if (run.caught === undefined) {
      this.#fault = fault
      for (const inner of this.#runs) inner.abort()
      this.#askHandler(undefined)
    } else {
      if (!fault.passedOn) this.#handlerFaults = [...(this.#handlerFaults ?? []), fault]
      this.#askHandler(run.hook)
    }
  }

  #inside({ hook }: HookRun, e: Packet<Fields>): Hook | undefined {
    const { hooks, dispatch } = this
    for (let at = hooks.indexOf(hook) + 1; at < hooks.length; at++) {
      if (takes(hooks[at] as Hook, dispatch, e.value)) return hooks[at]
    }
    return undefined
  }

  #enter(hook: Hook, e: Packet<Fields>, outer: Sink | undefined): void {
    if (outer && hook.standIn && !this.isTraced) {
      hook.standIn(e, outer)
      return
    }
    const run = new HookRun(this, hook, e, this.dispatch.cause.fork(this.#mod.kernel.clock), outer)
    this.#runs.push(run)
    if (this.#isCancelled) run.abort()
  }

  #leave({ hook }: HookRun, e: Packet<Fields>, reply: RealmReply, tier: string | undefined): void {
    const passesChunks = isStreamingEvent(this.dispatch.event) && !isExactName(hook.pattern)
    const branch = this.#downstream.forward(e, passesChunks ? withChunksTo(this.sink, reply) : reply, tier)
    if (branch) reply.follow(branch)
    if (passesChunks) branch?.pull()
  }

  #answer(run: HookRun, result: Packet): void {
    const beneath = this.#downstream.last?.trail
    if (run.outer) {
      run.outer.answer(result, beneath)
      return
    }
    this.#isOver = true
    this.#report(true)
    this.#traceEnd(this.#author?.run ?? run, result)
    this.cancel()
    this.sink.answer(result, this.#trail(this.#fault ? 'caught' : 'returned', result, beneath))
  }

  /** Any hook that the event reached, or would have, may answer for the plugin with its `.catch`. They go in order. */
  #askHandler(previous: Hook | undefined): void {
    const { hooks, dispatch } = this
    const fault = this.#fault as Fault
    const untried = this.#isCancelled ? [] : hooks.slice(previous ? hooks.indexOf(previous) + 1 : 0)
    for (const hook of untried.filter(({ hasHandler }) => hasHandler)) {
      const ran = this.#runs.findLast(run => run.hook === hook)
      if (!ran && !takes(hook, dispatch, this.e.value)) continue
      const caught = describeToHandler(fault, this.#downstream.last !== undefined)
      this.#runs.push(new HookRun(this, hook, ran?.e ?? this.e, fault.run.cause, undefined, caught))
      return
    }
    if (fault.passedOn && !previous) {
      this.#isOver = true
      this.sink.fail(fault.passedOn instanceof HooksError ? fault.passedOn : new Error(fault.error.message))
      return
    }
    // How a hook ends once it has been told to stop is nobody's concern.
    if (!this.#isCancelled) {
      this.#traceEnd(fault.run, undefined)
      this.#report(false)
    }
    this.#stepAside(fault.kind === 'timeout' ? 'expired' : this.#downstream.last ? 'kept' : 'skipped')
  }

  #report(isCaught: boolean): void {
    if (!this.#fault) return
    report(this.#fault, isCaught)
    for (const fault of this.#handlerFaults ?? []) report(fault, false)
  }

  #traceEnd({ site, cause }: HookRun, result: Packet | undefined): void {
    const { name: mod, kernel } = this.#mod
    if (!kernel.trace.channels.handled.isHeard) return
    const { last, passed } = this.#downstream
    kernel.trace.channels.handled.write({
      type: 'handled',
      time: kernel.clock.now(),
      mod,
      event: this.dispatch.event,
      e: this.e,
      cause,
      since: this.#startedAt,
      site,
      result,
      isPassedOn: last !== undefined,
      passed,
      beneath: last?.result,
    })
  }

  #stepAside(outcome: TrailEntry['outcome'] | undefined): void {
    const { sink } = this
    const isKept = outcome === 'kept' || outcome === 'returned'
    this.#isOver = true
    this.#downstream.handOver({
      chunk: (chunk, resume) => sink.chunk(chunk, resume),
      answer: (result, trail) =>
        sink.answer(result, outcome ? this.#trail(outcome, isKept ? result : undefined, trail) : trail),
      fail: error => sink.fail(error),
    })
  }

  #timed(beneath: Beneath): Beneath {
    const { clock } = this.#mod.kernel
    return (e, sink, tier) => {
      const since = clock.now()
      const stop = (): number => (this.#beneathMs += clock.now() - since)
      const timing: Sink = {
        chunk: (chunk, resume) => sink.chunk(chunk, resume),
        answer(result, trail) {
          stop()
          sink.answer(result, trail)
        },
        fail(error) {
          stop()
          sink.fail(error)
        },
      }
      return beneath(e, timing, tier)
    }
  }

  #trail(outcome: TrailEntry['outcome'], result: Packet | undefined, beneath: Trail = []): Trail | undefined {
    if (!this.isTraced) return undefined
    const { kernel, name: plugin, tier } = this.#mod
    const { event, hooks } = this.dispatch
    const ms = Math.max(kernel.clock.now() - this.#startedAt - this.#beneathMs, 0)
    const index = [...new Set(hooks.map(hook => hook.mod))].indexOf(this.#mod)
    return [{ index, plugin, tier, event, outcome, ms, received: this.e.value, returned: result?.value }, ...beneath]
  }
}

/** What a mod's subagent does is that mod's doing. What is said about the subagent is the engine's. */
const spawnerOf = ({ cause: { root }, event }: Dispatch): string | undefined =>
  root.origin !== undefined && !hasTrait(event, 'aboutAgent') ? root.origin : undefined

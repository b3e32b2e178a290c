import { isEngineEvent } from '../api/events.ts'
import { LIMITS } from '../api/limits.ts'
import type { Fields } from '../api/methods.ts'
import { isExactName, isStreamingEvent, TIERS, type Tier } from '../api/patterns.ts'
import { faultInChunk, faultInInput, faultInResult, restoreInput } from '../api/results.ts'
import { decode } from '../realm/codec.ts'
import type { TaskLetter } from '../realm/protocol.ts'
import { Allowance } from './allowance.ts'
import type { Cause } from './cause.ts'
import type { Dispatch } from './chain.ts'
import type { Frame } from './frame.ts'
import type { Hook } from './hooks.ts'
import type { Mod, Task } from './mod.ts'
import { Pipe } from './pipe.ts'
import { Reply } from './reply.ts'
import { type Link, Packet, type Sink, type Trail, type TrailEntry } from './sink.ts'
import type { Failure } from './trace.ts'

type Beneath = (e: Packet<Fields>, sink: Sink, tier?: number) => Link
type Fault = Pick<Failure, 'kind' | 'error'> & { readonly isSync?: boolean }

const faultOf = (kind: Fault['kind'], message: string): Fault => ({ kind, error: { name: '', message, stack: '' } })

/** A hook on a glob is a plain function even on a stream: it awaits the result, and the chunks pass it by. */
const withChunksTo = (above: Sink, reply: Reply): Sink => ({
  chunk: (chunk, resume) => above.chunk(chunk, resume),
  answer: (result, trail) => reply.answer(result, trail),
  fail: error => reply.fail(error),
})

/** `next.error.message`. Claude Code puts the error's name first only where an async hook on an engine event rejected. */
function messageForHandler(event: string, { error: { name, message }, isSync }: Fault): string {
  return name && !isSync && isEngineEvent(event) && !isStreamingEvent(event) ? `${name}: ${message}` : message
}

/** One hook hearing one event: its calls of `next`, its answer, and what happens in its place when it fails. */
export class Run implements Task, Frame, Link {
  readonly mod: Mod
  readonly run = this
  readonly isTimer = false
  cause: Cause
  allowance!: Allowance
  isOpen = true
  #id = 0
  #origin = ''
  #startedAt = 0
  #isCancelled = false
  /** Its calls of `next`, oldest first. */
  readonly #branches: Pipe[] = []
  #trailBeneath: Trail = []
  /** Set while its `.catch` handler runs. */
  #fault: Fault | undefined

  constructor(
    readonly dispatch: Dispatch,
    readonly hook: Hook,
    private readonly e: Packet<Fields>,
    private readonly sink: Sink,
    private readonly beneath: Beneath,
  ) {
    this.mod = hook.mod
    this.cause = dispatch.cause.fork()
  }

  get site(): string | undefined {
    return this.hook.site
  }

  start(origin: string): this {
    this.#origin = origin
    if (this.mod.kernel.keepsTrails) this.#startedAt = this.mod.kernel.clock.now()
    this.#enter(LIMITS.hookMs, undefined)
    return this
  }

  receive(letter: TaskLetter): void {
    if (letter.op === 'next') this.#next(letter.id, letter.data, letter.tier)
    else if (letter.op === 'unmatched') this.#stepAside(undefined)
    else if (letter.op === 'throw') this.#threw(letter)
    else if (letter.op === 'yield') this.#yield(letter.data)
    else this.#returned(letter.data)
  }

  /** The link above has settled. The hook is told through `next.signal`, and may still finish. */
  cancel(): void {
    if (this.#isCancelled) return
    this.#isCancelled = true
    if (this.isOpen) this.mod.post({ op: 'abort', id: this.#id }, this)
    for (const branch of this.#branches) branch.cancel()
  }

  expire(): void {
    this.mod.post({ op: 'abort', id: this.#id }, this)
    this.#failed(faultOf('timeout', `it took more than ${this.allowance.budgetMs / 1000} s of its own time`))
  }

  /** Its mod is gone, and the dispatch goes on without it. */
  abandon(): void {
    this.#stepAside('skipped')
  }

  #enter(budgetMs: number, caught: string | undefined): void {
    const { mod, hook, dispatch, e } = this
    const allowance = new Allowance(mod.kernel.timekeeper, mod.isTest ? Infinity : budgetMs, this)
    const id = mod.openTask(this)
    this.#id = id
    this.allowance = allowance
    allowance.resume()
    const { event } = dispatch
    mod.post({ op: 'hook', id, hook: hook.id, event, data: e.text, origin: this.#origin, allowance, caught }, this)
  }

  #next(id: number, data: string | undefined, tier: string | undefined): void {
    const reply = new Reply(this.mod, id, this.allowance, trail => {
      this.#trailBeneath = trail
    })
    // A handler must not repeat what the hook did, so it gets the same call again.
    const replayed = this.#fault && this.#branches.at(-1)
    if (replayed) {
      this.mod.requests.set(id, replayed)
      replayed.addReader(reply)
      return
    }

    const { event } = this.dispatch
    const passed = data === undefined ? undefined : (decode(data) as Fields)
    const fault = passed && faultInInput(event, this.e.value, passed)
    const refusal = fault ?? this.#faultInJump(tier)
    if (refusal !== undefined) {
      reply.fail(new Error(`the hook ${refusal}`))
      return
    }
    const e = passed ? Packet.of(restoreInput(event, this.e.value, passed) as Fields) : this.e
    const passesChunks = isStreamingEvent(event) && !isExactName(this.hook.pattern)
    const branch = new Pipe(passesChunks ? withChunksTo(this.sink, reply) : reply)
    if (passesChunks) branch.pull()
    this.#branches.push(branch)
    this.mod.requests.set(id, branch)
    branch.source = this.beneath(e, branch, tier === undefined ? undefined : TIERS.indexOf(tier as Tier))
    if (this.#isCancelled) branch.cancel()
  }

  #faultInJump(tier: string | undefined): string | undefined {
    if (tier === undefined) return undefined
    if (this.mod.tier === 'user') return 'used next.to, which is not for a plugin in the user tier'
    return TIERS.indexOf(tier as Tier) > TIERS.indexOf(this.mod.tier)
      ? undefined
      : `jumped to ${tier}, which is not a tier beneath it`
  }

  #yield(data: string): void {
    const { allowance } = this
    const id = this.#id
    const chunk = Packet.from(data)
    const fault = faultInChunk(this.dispatch.event, chunk.value)
    if (fault) {
      this.mod.post({ op: 'abort', id }, this)
      this.#failed(faultOf('shape', fault))
      return
    }
    allowance.pause()
    this.sink.chunk(chunk, () => {
      allowance.resume()
      this.mod.post({ op: 'resume', id }, this)
    })
  }

  #returned(data: string): void {
    const { event, check } = this.dispatch
    const last = this.#branches.at(-1)
    if (last?.result?.text === data && !check) {
      this.#answer(last.result)
      return
    }
    // A generator need not return: the result beneath stands.
    if (data === '' && last && isStreamingEvent(event) && !this.#fault) {
      this.#stepAside('returned')
      return
    }
    const result = Packet.from(data)
    const fault =
      faultInResult(event, result.value, last?.result?.value) ?? check?.(result.value, this.mod, this.e.value)
    if (fault === undefined) this.#answer(result)
    else this.#failed(faultOf('shape', fault), data === '')
  }

  #threw({ blame, error, isSync }: Extract<TaskLetter, { op: 'throw' }>): void {
    const isPassedOn = blame === 'beneath' && this.#branches.some(branch => branch.hasFailedWith(error.message))
    if (!isPassedOn || this.#fault || this.hook.hasHandler) {
      this.#failed({ kind: blame === 'shape' ? 'shape' : 'throw', error, isSync }, isPassedOn)
      return
    }
    this.#close()
    this.sink.fail(new Error(error.message))
  }

  #answer(result: Packet): void {
    if (this.#fault) this.#report('hook', this.#fault, true)
    this.#close()
    for (const branch of this.#branches) branch.cancel()
    this.sink.answer(result, this.#trail(this.#fault ? 'caught' : 'returned', result, this.#trailBeneath))
  }

  #failed(fault: Fault, isHandlerExcused = false): void {
    const first = this.#fault
    if (!first && this.hook.hasHandler && !this.#isCancelled) {
      this.#fault = fault
      this.mod.closeTask(this.#id)
      const kind = fault.kind === 'timeout' ? 'timeout' : 'throw'
      const error = { kind, message: messageForHandler(this.dispatch.event, fault), budget: LIMITS.handlerMs }
      this.#enter(LIMITS.handlerMs, JSON.stringify({ error, called: this.#branches.length > 0 }))
      return
    }
    // How a hook ends once it has been told to stop is nobody's concern.
    if (!this.#isCancelled) this.#report('hook', first ?? fault, false)
    if (first && !isHandlerExcused) this.#report('handler', fault, false)
    this.#stepAside((first ?? fault).kind === 'timeout' ? 'expired' : this.#branches.length > 0 ? 'kept' : 'skipped')
  }

  /** The hook's last call of `next` answers in its place. If it made none, the chain goes on with `e` as it came. */
  #stepAside(outcome: TrailEntry['outcome'] | undefined): void {
    this.#close()
    const { sink } = this
    const above: Sink = {
      chunk: (chunk, resume) => sink.chunk(chunk, resume),
      answer: (result, trail) => sink.answer(result, outcome ? this.#trail(outcome, undefined, trail) : trail),
      fail: error => sink.fail(error),
    }
    let last = this.#branches.at(-1)
    for (const branch of this.#branches) if (branch !== last) branch.cancel()
    if (last) {
      last.isTakenOver = true
      last.addReader(above)
    } else {
      last = new Pipe(above)
      this.#branches.push(last)
      last.source = this.beneath(this.e, last)
    }
    last.pull()
    if (this.#isCancelled) last.cancel()
  }

  #close(): void {
    this.isOpen = false
    this.mod.closeTask(this.#id)
  }

  #report(where: 'hook' | 'handler', { kind, error }: Fault, isCaught: boolean): void {
    this.mod.report({ where, kind, error, event: this.dispatch.event, cause: this.cause, isCaught }, this.hook.site)
  }

  #trail(outcome: TrailEntry['outcome'], result: Packet | undefined, beneath: Trail = []): Trail | undefined {
    const { kernel, name: plugin, tier } = this.mod
    if (!kernel.keepsTrails) return undefined
    const { event, hooks } = this.dispatch
    const ms = kernel.clock.now() - this.#startedAt
    const index = hooks.indexOf(this.hook)
    return [{ index, plugin, tier, event, outcome, ms, received: this.e.value, returned: result?.value }, ...beneath]
  }
}

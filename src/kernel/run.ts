import { LIMITS } from '../api/limits.ts'
import type { Fields } from '../api/methods.ts'
import { faultInChunk } from '../api/results.ts'
import type { TaskLetter } from '../realm/protocol.ts'
import { Allowance } from './allowance.ts'
import type { Cause } from './cause.ts'
import type { Dispatch } from './chain.ts'
import { type Fault, faultOf } from './fault.ts'
import type { Frame } from './frame.ts'
import type { Hook } from './hooks.ts'
import type { Mod, Task } from './mod.ts'
import type { PluginLink } from './plugin-link.ts'
import { Reply } from './reply.ts'
import { Packet, type Sink } from './sink.ts'
import type { Stopwatch } from './stopwatch.ts'

/** One hook, or its `.catch` handler, hearing one event in its realm. What comes of that is for its link to decide. */
export class Run implements Task, Frame {
  readonly mod: Mod
  readonly run = this
  readonly isTimer = false
  readonly allowance: Allowance
  isOpen = true
  readonly #id: number
  /** The engine's own work, such as a long tool call, is no wait of the hook's. Another mod's call may be one. */
  readonly #stopwatch: Stopwatch | undefined

  constructor(
    private readonly link: PluginLink,
    readonly hook: Hook,
    readonly e: Packet<Fields>,
    public cause: Cause,
    /** The `next` of the same plugin's hook that led here. Unset for the outermost hook and for a handler. */
    readonly outer: Sink | undefined,
    /** For a handler: what `next.error` and `next.called` say. */
    readonly caught?: string,
  ) {
    const { mod } = hook
    const budgetMs = caught === undefined ? LIMITS.hookMs : LIMITS.handlerMs
    const allowance = new Allowance(mod.kernel.timekeeper, mod.isTest ? Infinity : budgetMs, this)
    const id = mod.openTask(this)
    this.mod = mod
    this.allowance = allowance
    this.#id = id
    allowance.resume()
    const { origin, dispatch } = link
    this.#stopwatch = dispatch.caller ? undefined : cause.stopwatch
    mod.post({ op: 'hook', id, hook: hook.id, event: dispatch.event, data: e.text, origin, allowance, caught }, this)
  }

  get dispatch(): Dispatch {
    return this.link.dispatch
  }

  get site(): string | undefined {
    return this.hook.site
  }

  receive(letter: TaskLetter): void {
    this.dispatch.onLetter?.(letter, this)
    if (letter.op === 'next') {
      const e = letter.data === undefined ? this.e : Packet.from<Fields>(letter.data)
      this.link.next(this, e, new Reply(this.mod, letter.id).hold(this), letter.tier)
    } else if (letter.op === 'yield') this.#yield(letter.data)
    else {
      this.#close()
      if (letter.op === 'unmatched') this.link.unmatched(this)
      else if (letter.op === 'throw') this.link.threw(this, letter)
      else this.link.returned(this, letter.data)
    }
  }

  /** While it waits for the rest of the chain. */
  pause(): void {
    this.allowance.pause()
    this.#stopwatch?.pause()
  }

  resume(): void {
    this.allowance.resume()
    this.#stopwatch?.resume()
  }

  /** The hook is told through `next.signal`, and may still finish. */
  abort(): void {
    if (this.isOpen) this.mod.post({ op: 'abort', id: this.#id }, this)
  }

  expire(): void {
    this.#stop(faultOf(this, 'timeout', `it took more than ${this.allowance.budgetMs / 1000} s of its own time`))
  }

  /** Its mod is gone, and the dispatch goes on without it. */
  abandon(): void {
    this.#close()
    this.link.abandon()
  }

  #yield(data: string): void {
    const chunk = Packet.from(data)
    const fault = faultInChunk(this.dispatch.event, chunk.value)
    if (fault) {
      this.#stop(faultOf(this, 'shape', fault))
      return
    }
    this.allowance.pause()
    this.link.sink.chunk(chunk, () => {
      this.allowance.resume()
      this.mod.post({ op: 'resume', id: this.#id }, this)
    })
  }

  #stop(fault: Fault): void {
    this.abort()
    this.#close()
    this.link.failed(this, fault)
  }

  #close(): void {
    this.isOpen = false
    this.mod.closeTask(this.#id)
  }
}

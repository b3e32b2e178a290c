import type { Fields } from '../../api/methods.ts'
import { checkChunk } from '../../api/row-checks.ts'
import { LIMITS } from '../../base/limits.ts'
import type { TaskMessage } from '../../realm/protocol.ts'
import type { Cause } from '../cause.ts'
import type { Stopwatch } from '../loop/stopwatch.ts'
import { TimeBudget } from '../loop/time-budget.ts'
import type { Mod, Task } from '../mods/mod.ts'
import { RealmReply } from '../mods/realm-reply.ts'
import type { Dispatch } from './chain.ts'
import { type Fault, faultOf } from './fault.ts'
import type { Frame } from './frame.ts'
import type { Hook } from './hooks.ts'
import { Packet } from './packet.ts'
import type { PluginLink } from './plugin-link.ts'
import type { Sink } from './sink.ts'

/** One hook, or its `.catch` handler, hearing one event in its realm. What comes of that is for its link to decide. */
export class HookRun implements Task, Frame {
  readonly mod: Mod
  readonly run = this
  readonly isTimer = false
  readonly budget: TimeBudget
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
    const budget = new TimeBudget(mod.kernel.budgets, mod.slot.hookBudgetMs ?? budgetMs, this)
    const id = mod.openTask(this)
    this.mod = mod
    this.budget = budget
    this.#id = id
    budget.resume()
    const { origin, dispatch } = link
    this.#stopwatch = dispatch.caller ? undefined : cause.stopwatch
    mod.post({ op: 'hook', id, hook: hook.id, event: dispatch.event, data: e.text, origin, budget, caught }, this)
  }

  get dispatch(): Dispatch {
    return this.link.dispatch
  }

  get site(): string | undefined {
    return this.hook.site
  }

  receive(message: TaskMessage): void {
    this.dispatch.onLetter?.(message, this)
    if (message.op === 'next') {
      const e = message.data === undefined ? this.e : Packet.from<Fields>(message.data)
      this.link.next(this, e, new RealmReply(this.mod, message.id, 'text').hold(this), message.tier)
    } else if (message.op === 'yield') this.#yield(message.data)
    else {
      this.#close()
      if (message.op === 'unmatched') this.link.unmatched(this)
      else if (message.op === 'throw') this.link.threw(this, message)
      else this.link.returned(this, message.data)
    }
  }

  /** While it waits for the rest of the chain. */
  pause(): void {
    this.budget.pause()
    this.#stopwatch?.pause()
  }

  resume(): void {
    this.budget.resume()
    this.#stopwatch?.resume()
  }

  /** The hook is told through `next.signal`, and may still finish. */
  abort(): void {
    if (this.isOpen) this.mod.post({ op: 'abort', id: this.#id }, this)
  }

  expire(): void {
    this.#stop(faultOf(this, 'timeout', `it took more than ${this.budget.budgetMs / 1000} s of its own time`))
  }

  /** Its mod is gone, and the dispatch goes on without it. */
  abandon(): void {
    this.#close()
    this.link.abandon()
  }

  #yield(data: string): void {
    const chunk = Packet.from(data)
    const fault = checkChunk(this.dispatch.event, chunk.value)
    if (fault) {
      this.#stop(faultOf(this, 'shape', fault))
      return
    }
    this.budget.pause()
    this.link.sink.chunk(chunk, () => {
      this.budget.resume()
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

import type { ErrorFacts, HostMessage, TaskMessage } from '../../realm/protocol.ts'
import type { Cause } from '../cause.ts'
import type { Frame } from '../chain/frame.ts'
import { Packet } from '../chain/packet.ts'
import { SyncPromise } from '../loop/sync-promise.ts'
import { TimeBudget } from '../loop/time-budget.ts'
import type { Mod, Task } from './mod.ts'

/** What a mod's code threw, as the host sees it. */
export class GuestError extends Error {
  constructor(readonly facts: ErrorFacts) {
    super(facts.message)
  }
}

export interface RealmTaskOptions {
  readonly cause: Cause
  readonly budgetMs?: number
  /** As in a timer, its calls are not heard by the mod's own hooks. */
  readonly skipsOwnHooks?: boolean
  /** The next chunk waits for `resume`. */
  readonly onChunk?: (chunk: unknown, resume: () => void) => void
}

/** A task outside the chain: running `register`, or a function that the realm exposed. */
export class RealmTask implements Task {
  readonly done = new SyncPromise<unknown>()
  readonly budget: TimeBudget
  readonly #id: number
  readonly #frame: Frame

  constructor(
    private readonly mod: Mod,
    message: (id: number) => HostMessage,
    private readonly options: RealmTaskOptions,
  ) {
    this.#id = mod.openTask(this)
    this.#frame = { mod, cause: options.cause, run: undefined, isTimer: options.skipsOwnHooks ?? false }
    this.budget = new TimeBudget(mod.kernel.budgets, options.budgetMs ?? Infinity, this)
    this.budget.resume()
    if (mod.isLoaded) mod.post(message(this.#id), this.#frame)
    else this.abandon()
  }

  receive(message: TaskMessage): void {
    if (message.op === 'yield') {
      const resume = (): void => this.mod.post({ op: 'resume', id: this.#id })
      if (this.options.onChunk) this.options.onChunk(Packet.from(message.data).value, resume)
      else resume()
      return
    }
    this.mod.closeTask(this.#id)
    if (message.op === 'return') this.done.resolve(Packet.from(message.data).value)
    if (message.op === 'throw') this.done.reject(new GuestError(message.error))
  }

  cancel(): void {
    this.mod.post({ op: 'abort', id: this.#id }, this.#frame)
  }

  expire(): void {
    this.#giveUp(`it took more than ${this.budget.budgetMs / 1000} s`)
  }

  abandon(): void {
    this.#giveUp(`${this.mod.name} was ${this.mod.whyStopped ? `stopped: ${this.mod.whyStopped}` : 'unloaded'}`)
  }

  #giveUp(reason: string): void {
    this.mod.closeTask(this.#id)
    this.done.reject(new Error(reason))
  }
}

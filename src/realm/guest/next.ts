import { hears } from '../../api/patterns.ts'
import { decode, deepFreeze } from '../codec.ts'
import type { HookMessage } from '../protocol.ts'

/** What `next` needs of the hook's run. */
export interface Proceeding {
  readonly message: HookMessage
  readonly signal: AbortSignal
  readonly trail: string | undefined
  proceed(e: unknown, tier: string | undefined): unknown
}

class Callable {
  constructor(run: Proceeding) {
    // biome-ignore lint/correctness/noConstructorReturn: an instance has to be a function
    return Object.setPrototypeOf((e: unknown) => run.proceed(e, undefined), new.target.prototype)
  }
}
Object.setPrototypeOf(Callable.prototype, Function.prototype)

const thaw = <T>(data: string): T => deepFreeze(decode(data)) as T

/** A hook's third argument. One is made for every run and few of its fields are read, so they are all getters. */
export class Next extends Callable {
  readonly #run: Proceeding

  constructor(run: Proceeding) {
    super(run)
    this.#run = run
    Object.freeze(this)
  }

  get to(): (e: unknown, tier: unknown) => unknown {
    return (e, tier) => this.#run.proceed(e, String(tier))
  }

  get is(): (pattern: string) => boolean {
    return pattern => hears(pattern, this.event)
  }

  get event(): string {
    return this.#run.message.event
  }

  get signal(): AbortSignal {
    return this.#run.signal
  }

  get origin(): object {
    return thaw(this.#run.message.origin)
  }

  get trace(): readonly object[] {
    return thaw(this.#run.trail ?? '[]')
  }

  get budget(): { ms: number; remainingMs: number } {
    const { budgetMs, spentMs, countingSince } = this.#run.message.budget
    const counting = countingSince === undefined ? 0 : Date.now() - countingSince
    return Object.freeze({ ms: budgetMs, remainingMs: Math.max(0, budgetMs - spentMs - counting) })
  }

  get error(): object | undefined {
    return this.#caught?.error
  }

  get called(): boolean | undefined {
    return this.#caught?.called
  }

  get #caught(): { error: object; called: boolean } | undefined {
    return thaw(this.#run.message.caught ?? '')
  }
}

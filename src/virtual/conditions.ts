import { METHODS, nounOf } from '../api/methods.ts'
import { hears } from '../api/patterns.ts'
import type { Interceptor } from '../kernel/chain/routes.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { Clock } from '../kernel/loop/clock.ts'
import { SyncPromise, whenDone } from '../kernel/loop/sync-promise.ts'
import type { Fail, Slow } from './schema.ts'

/** These are slowed in the world itself, so that a mod's own `timeoutMs` and signal can cut the wait short. */
const SLOWED_IN_WORLD = new Set(['process', 'http', 'model'])

/** Which calls are slow or failing now. */
export class Conditions {
  #conditions: { readonly condition: Slow | Fail; readonly until: number }[] = []

  constructor(private readonly clock: Clock) {}

  begin(condition: Slow | Fail): void {
    const now = this.clock.now()
    const lasting = this.#conditions.filter(other => other.until > now && other.condition !== condition)
    this.#conditions = [...lasting, { condition, until: now + (condition.for ?? Number.POSITIVE_INFINITY) }]
  }

  /** For a method, or with a noun alone for any of its methods. */
  delayOf(name: string): number {
    return this.#activeFor(name).findLast(condition => 'by' in condition)?.by ?? 0
  }

  failureOf(name: string): string | undefined {
    const condition = this.#activeFor(name).findLast((each): each is Fail => !('by' in each))
    return condition && (condition.message ?? 'the scenario made this call fail')
  }

  /** Only the methods that `patterns` name are intercepted, so the others cost nothing. */
  imposeOn(kernel: Kernel, patterns: readonly string[]): void {
    const methods = Object.keys(METHODS).filter(method => patterns.some(pattern => hears(pattern, method)))
    kernel.intercept(Object.fromEntries(methods.map(method => [method, this.#intercept])))
  }

  readonly #intercept: Interceptor<object> = (e, call, proceed) => {
    const noun = nounOf(call.method)
    const answer = (): unknown => {
      // A model call that fails resolves with its reason, so that is left to the model.
      const failure = noun === 'model' ? undefined : this.failureOf(call.method)
      if (failure !== undefined) throw new Error(failure)
      return proceed(e)
    }
    const delay = SLOWED_IN_WORLD.has(noun) ? 0 : this.delayOf(call.method)
    if (delay === 0) return answer()
    const later = new SyncPromise<unknown>()
    const cancel = this.clock.after(delay, () => whenDone(answer, later.resolve, later.reject))
    call.onCancel(() => {
      cancel()
      later.reject(new Error('its caller stopped waiting'))
    })
    return later
  }

  #activeFor(name: string): (Slow | Fail)[] {
    const covers = (pattern: string): boolean => hears(pattern, name) || nounOf(pattern) === name
    const now = this.clock.now()
    return this.#conditions
      .filter(({ condition, until }) => until > now && condition.calls.some(covers))
      .map(({ condition }) => condition)
  }
}

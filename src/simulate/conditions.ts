import { METHODS, nounOf } from '../api/methods.ts'
import { hears } from '../api/patterns.ts'
import type { Interceptor } from '../kernel/chain/call-path.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { Clock } from '../kernel/loop/clock.ts'
import { SyncPromise, whenDone } from '../kernel/loop/sync-promise.ts'
import type { ScenarioEvent } from './scenario/schema.ts'

type Slow = NonNullable<ScenarioEvent['slow']>
type Fail = NonNullable<ScenarioEvent['fail']>

/** These are slowed in the world itself, so that a mod's own `timeoutMs` and signal can cut the wait short. */
const SLOWED_BENEATH = new Set(['process', 'http', 'model'])

/** Which calls are slow or failing now. */
export class Conditions {
  #spells: { readonly spell: Slow | Fail; readonly until: number }[] = []

  constructor(private readonly clock: Clock) {}

  begin(spell: Slow | Fail): void {
    const now = this.clock.now()
    const lasting = this.#spells.filter(other => other.until > now && other.spell !== spell)
    this.#spells = [...lasting, { spell, until: now + (spell.for ?? Number.POSITIVE_INFINITY) }]
  }

  /** For a method, or with a noun alone for any of its methods. */
  delayOf(name: string): number {
    return this.#over(name).findLast(spell => 'by' in spell)?.by ?? 0
  }

  failureOf(name: string): string | undefined {
    const spell = this.#over(name).findLast((each): each is Fail => !('by' in each))
    return spell && (spell.message ?? 'the scenario made this call fail')
  }

  /** Only the methods that some event names are intercepted, so the others cost nothing. */
  imposeOn(kernel: Kernel, events: readonly ScenarioEvent[]): void {
    const patterns = events.flatMap(({ slow, fail }) => (slow ?? fail)?.calls ?? [])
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
    const delay = SLOWED_BENEATH.has(noun) ? 0 : this.delayOf(call.method)
    if (delay === 0) return answer()
    const later = new SyncPromise<unknown>()
    const cancel = this.clock.after(delay, () => whenDone(answer, later.resolve, later.reject))
    call.onCancel(() => {
      cancel()
      later.reject(new Error('its caller stopped waiting'))
    })
    return later
  }

  #over(name: string): (Slow | Fail)[] {
    const covers = (pattern: string): boolean => hears(pattern, name) || nounOf(pattern) === name
    const now = this.clock.now()
    return this.#spells.filter(({ spell, until }) => until > now && spell.calls.some(covers)).map(({ spell }) => spell)
  }
}

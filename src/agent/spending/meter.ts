import type { SessionCost, SessionMeters, SessionRateLimit, UsageUnit } from 'claude-code'
import type { Cause } from '../../kernel/cause.ts'
import type { Kernel } from '../../kernel/kernel.ts'
import type { TraceRecord } from '../../kernel/trace.ts'
import { totalTokens } from './usage.ts'

/** Adds one request to a cost. Tokens with no price add nothing, and leave a mark. */
export function withCost(cost: SessionCost, { usd, usage }: TraceRecord<'usage'>): SessionCost {
  if (usd !== undefined) return { ...cost, usd: cost.usd + usd }
  return totalTokens(usage) > 0 ? { ...cost, hasUnknownPrice: true } : cost
}

/** A window has moved when it passes a whole point. */
const pointsOf = (limits: readonly SessionRateLimit[]): string =>
  limits.map(({ kind, percentUsed }) => `${kind} ${Math.floor(percentUsed)}`).join()

/** What a session has used since its start or `/clear`: the figures of `$.session.usage()` and `session.measure`. */
export class Meter {
  startedAt: number
  cost: SessionCost = { usd: 0 }
  #rateLimits: readonly SessionRateLimit[] = []
  /** Each unit as `session.measure` last had it. */
  #measured: Partial<Record<UsageUnit, string>> = {}
  #measuring: Promise<void> | undefined
  #nextCause: Cause | undefined

  constructor(
    private readonly kernel: Kernel,
    private readonly ofConversation: () => Pick<SessionMeters, 'context' | 'promptCache'>,
  ) {
    const { trace, clock } = kernel
    this.startedAt = clock.now()
    trace.listen(
      record => {
        this.cost = withCost(this.cost, record)
      },
      ['usage'],
    )
    trace.listen(() => this.#clear(), ['clear'])
  }

  read(): SessionMeters {
    const { context, promptCache } = this.ofConversation()
    return { context, rateLimits: this.#openWindows, cost: this.cost, ...(promptCache && { promptCache }) }
  }

  /** Takes the windows that a reply reported. Hooks hear of a move at once, and the request does not wait for them. */
  noteRateLimits(limits: readonly SessionRateLimit[], cause: Cause): void {
    this.#rateLimits = limits
    if (pointsOf(this.#openWindows) !== (this.#measured.rateLimits ?? '')) void this.measure(cause)
  }

  /** Raises `session.measure` if a unit has moved. Those that come while its hooks run fold into one more. */
  measure(cause: Cause): Promise<void> {
    this.#nextCause = cause
    this.#measuring ??= this.#measureAll(cause)
    return this.#measuring
  }

  async #measureAll(cause: Cause): Promise<void> {
    try {
      for (let next: Cause | undefined = cause; next; next = this.#nextCause) {
        this.#nextCause = undefined
        await this.#raise(next)
      }
    } finally {
      this.#measuring = undefined
    }
  }

  async #raise(cause: Cause): Promise<void> {
    const meters = this.read()
    const before = this.#measured
    this.#measured = {
      context: JSON.stringify(meters.context),
      rateLimits: pointsOf(meters.rateLimits) || undefined,
      cost: JSON.stringify(meters.cost),
      promptCache: JSON.stringify(meters.promptCache),
    }
    const changed = (Object.keys(this.#measured) as UsageUnit[]).filter(unit => this.#measured[unit] !== before[unit])
    if (changed.length > 0)
      await this.kernel.raise('session.measure', { ...meters, changed }, { cause, core: () => ({ changed }) })
  }

  get #openWindows(): SessionRateLimit[] {
    const now = this.kernel.clock.now()
    return this.#rateLimits.filter(({ resetsAt }) => resetsAt === undefined || Date.parse(resetsAt) > now)
  }

  /** The rate limits are the account's, so they stay. */
  #clear(): void {
    this.startedAt = this.kernel.clock.now()
    this.cost = { usd: 0 }
    this.#measured = { rateLimits: this.#measured.rateLimits }
  }
}

import type { SessionCost } from 'claude-code'
import Queue from 'yocto-queue'
import { formatPosition, type Position } from '../../base/errors.ts'
import { entry } from '../../base/maps.ts'
import { type Cause, type RequestCounts, SPEND_CLASSES, type SpendClass } from '../../kernel/cause.ts'
import type { Call } from '../../kernel/chain/call.ts'
import type { Hook } from '../../kernel/chain/hooks.ts'
import type { Kernel } from '../../kernel/kernel.ts'
import type { TraceRecord } from '../../kernel/trace.ts'
import { type AgentOptions, DEFAULT_MAX_REQUESTS, DEFAULT_MAX_UNATTENDED, type SpendRule } from '../options.ts'
import { withCost } from './meter.ts'
import { sumUsage, tokensIn, type Usage } from './usage.ts'

const HOUR_MS = 3_600_000

export interface Spender {
  readonly mod: string
  /** The method that was called, or the event whose hook led to the request. */
  readonly method: string
  readonly cause: Cause
  readonly position?: Position | undefined
}

export const spenderOf = ({ mod, method, cause, position }: Call): Spender => ({
  mod: mod.name,
  method,
  cause,
  position,
})

/** For a request that a hook's answer causes. */
export const hookSpender = ({ mod, site }: Hook, event: string, cause: Cause): Spender => ({
  mod: mod.name,
  method: event,
  cause,
  position: mod.realm.locate(site),
})

/** A request that the spending rule has allowed, and who pays for it. */
export interface Ticket {
  readonly mod: string
  readonly class: SpendClass
  /** What it counted towards. A turn that it starts goes on with that count. */
  readonly counts: RequestCounts | undefined
}

export class SpendRefused extends Error {}

export type Spending = Record<SpendClass, Usage & SessionCost & { requests: number }>

/** Decides whether a mod may make a model request, and counts what each has spent. */
export class Ledger {
  readonly #rule: SpendRule
  readonly #maxUnattended: number
  readonly #maxRequests: number
  /** These go by a mod's name, so that a reload earns it nothing. */
  readonly #spending = new Map<string, Spending>()
  readonly #lastHour = new Map<string, Queue<number>>()
  readonly #told = new WeakMap<object, Set<string>>()

  constructor(
    private readonly kernel: Pick<Kernel, 'clock' | 'trace'>,
    { spend = 'any', maxUnattended = DEFAULT_MAX_UNATTENDED, maxRequests = DEFAULT_MAX_REQUESTS }: AgentOptions,
  ) {
    this.#rule = spend
    this.#maxUnattended = maxUnattended
    this.#maxRequests = maxRequests
    kernel.trace.listen(record => this.#count(record), ['usage'])
  }

  /** Counts a request that is about to be sent, or throws `SpendRefused`. */
  admit(spender: Spender): Ticket {
    const { mod, method, cause, position } = spender
    const spendClass = cause.classFor(mod)
    const counts = cause.requestCountsFor(mod)
    const made = counts?.get(mod) ?? 0
    const isUsedUp = counts !== undefined && made >= this.#maxRequests
    const refusal = isUsedUp ? this.#usedUp : this.#refusalOf(mod, spendClass)
    const what = `${method}${position ? ` at ${formatPosition(position)}` : ''}`
    this.kernel.trace.emit('spend', { ...spender, class: spendClass, isAllowed: refusal === undefined })
    if (refusal !== undefined) {
      const text = `${what} was not sent: ${refusal}`
      if (isUsedUp) this.#tellOnce(mod, text, 'limit', counts)
      else this.#tellOnce(mod, text)
      throw new SpendRefused(refusal)
    }

    cause.spend(mod)
    counts?.set(mod, made + 1)
    if (spendClass === 'unattended' && Number.isFinite(this.#maxUnattended)) {
      this.#recentOf(mod).enqueue(this.kernel.clock.now())
      const limit = `It may make ${this.#maxUnattended} such requests an hour; --spend asked stops them`
      this.#tellOnce(mod, `${what} is using the model without being asked. ${limit}`, 'first')
    }
    this.#spendingOf(mod)[spendClass].requests++
    return { mod, class: spendClass, counts }
  }

  /** Counts a further step of a turn that a mod pays for, towards `--max-requests` alone. Gives the reason to stop. */
  refuseStep({ mod }: Ticket, { root: { requests } }: Cause): string | undefined {
    // A timer's prompt was counted nowhere.
    const made = requests?.get(mod) ?? 1
    requests?.set(mod, made + 1)
    if (!requests || made < this.#maxRequests) return undefined
    this.#tellOnce(mod, `its turn was ended: ${this.#usedUp}`, 'limit', requests)
    return this.#usedUp
  }

  get #usedUp(): string {
    return `--max-requests allows each mod ${this.#maxRequests} requests for one command or one turn`
  }

  /** Requests, tokens and dollars, by mod and class. */
  totals(): Record<string, Spending> {
    return structuredClone(Object.fromEntries(this.#spending))
  }

  /** For `/spend`. */
  describe(session: SessionCost): string {
    const cap = this.#rule === 'any' ? `, --max-unattended ${this.#maxUnattended}` : ''
    const rows = [...this.#spending].flatMap(([mod, spending]) =>
      SPEND_CLASSES.filter(name => spending[name].requests > 0).map(name => {
        const spent = spending[name]
        return [mod, name, spent.requests, tokensIn(spent), spent.output_tokens, formatCost(spent)].map(String)
      }),
    )
    const head = ['mod', 'class', 'requests', 'tokens in', 'tokens out', 'est. cost']
    const body = rows.length > 0 ? table([head, ...rows]) : 'No mod has made a model request.'
    const total =
      session.usd > 0 || session.hasUnknownPrice ? `\nThis conversation, with its mods: ${formatCost(session)}` : ''
    return `${body}${total}\nRule: --spend ${this.#rule}${cap}`
  }

  #count(record: TraceRecord<'usage'>): void {
    const { mod, class: spendClass, usage } = record
    const spent = mod && spendClass && this.#spendingOf(mod)[spendClass]
    if (spent) Object.assign(spent, withCost(spent, record), sumUsage(spent, usage))
  }

  #refusalOf(mod: string, spendClass: SpendClass): string | undefined {
    if (this.#rule === 'none') return '--spend none allows mods no model requests'
    if (this.#rule === 'asked' && spendClass !== 'asked') {
      return `--spend asked allows only requests that the person asked for, and this one is ${spendClass}`
    }
    if (spendClass !== 'unattended' || this.#recentOf(mod).size < this.#maxUnattended) return undefined
    return `--max-unattended allows each mod ${this.#maxUnattended} unattended requests in any hour`
  }

  #recentOf(mod: string): Queue<number> {
    const times = entry(this.#lastHour, mod, () => new Queue())
    const hourAgo = this.kernel.clock.now() - HOUR_MS
    while (times.size > 0 && (times.peek() as number) <= hourAgo) times.dequeue()
    return times
  }

  #spendingOf(mod: string): Spending {
    const none = (name: SpendClass) => [name, { requests: 0, ...sumUsage(), usd: 0 }]
    return entry(this.#spending, mod, () => Object.fromEntries(SPEND_CLASSES.map(none)) as Spending)
  }

  /** Once in `scope`: the session, or the counts of one command or one turn. */
  #tellOnce(mod: string, text: string, topic = text, scope: object = this): void {
    const told = this.#told.get(scope) ?? new Set()
    const key = `${mod} ${topic}`
    if (!told.has(key)) this.kernel.trace.emit('notice', { mod, text })
    this.#told.set(scope, told.add(key))
  }
}

function formatCost({ usd, hasUnknownPrice }: SessionCost): string {
  const dollars = usd > 0 && usd < 0.0001 ? '<$0.0001' : `$${usd.toFixed(usd < 1 ? 4 : 2)}`
  if (!hasUnknownPrice) return dollars
  return usd > 0 ? `${dollars} + unknown` : 'unknown'
}

/** Two columns of names, then numbers. */
function table(rows: readonly string[][]): string {
  const widthOf = (column: number): number => Math.max(...rows.map(row => row[column]?.length ?? 0))
  const pad = (cell: string, column: number): string => cell[column < 2 ? 'padEnd' : 'padStart'](widthOf(column))
  return rows.map(row => row.map(pad).join('  ')).join('\n')
}

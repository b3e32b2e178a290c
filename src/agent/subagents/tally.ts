// What one subagent has used.

import type { AgentInfo, SessionCost, TurnUsage } from 'claude-code'
import type { Effort } from '../../api/models.ts'
import type { Clock } from '../../kernel/loop/clock.ts'
import type { TraceRecord } from '../../kernel/trace.ts'
import type { AgentEvent } from '../events.ts'
import { withCost } from '../spending/meter.ts'
import { sumUsage, tokensIn, totalTokens } from '../spending/usage.ts'

const SAMPLES = 16
const SAMPLE_MS = 5000

const STATS: Readonly<Record<string, string>> = {
  ...{ Read: 'readCount', Glob: 'searchCount', Grep: 'searchCount', Bash: 'bashCount' },
  ...{ Write: 'editFileCount', Edit: 'editFileCount', NotebookEdit: 'editFileCount' },
}

const linesIn = (text: unknown): number => (typeof text === 'string' && text ? text.split('\n').length : 0)

export class Tally {
  toolUses = 0
  readonly #tools = new Set<string>()
  readonly #stats: Record<string, number> = {
    ...{ readCount: 0, searchCount: 0, bashCount: 0, editFileCount: 0 },
    ...{ linesAdded: 0, linesRemoved: 0, otherToolCount: 0 },
  }
  readonly #byModel = new Map<string, TurnUsage>()
  #latest = sumUsage()
  #lastRequest: AgentInfo['lastRequest']
  #cost: SessionCost = { usd: 0 }
  /** Earlier readings of `latestTokens`. */
  #samples: number[] = []
  #sampledAt: number
  /** A request follows the row before it at once. */
  #steppedAt = 0

  constructor(private readonly clock: Clock) {
    this.#sampledAt = clock.now()
  }

  /** Of its latest request, which held the whole conversation. */
  get latestTokens(): number {
    return totalTokens(this.#latest)
  }

  hear(event: AgentEvent): void {
    if (event.kind === 'row' && event.row.type === 'user') this.#steppedAt = this.clock.now()
    if (event.kind !== 'tool') return
    const { tool, input } = event
    this.toolUses++
    this.#tools.add(tool)
    this.#add(Object.hasOwn(STATS, tool) ? (STATS[tool] as string) : 'otherToolCount', 1)
    if (tool !== 'Write' && tool !== 'Edit') return
    this.#add('linesAdded', linesIn(input.content ?? input.new_string))
    this.#add('linesRemoved', linesIn(input.old_string))
  }

  count(record: TraceRecord<'usage'>, effort: Effort | undefined): void {
    const { model, purpose, usage } = record
    this.#cost = withCost(this.#cost, record)
    this.#byModel.set(model, { ...sumUsage(this.#byModel.get(model), usage), model })
    if (purpose !== 'step' || tokensIn(usage) === 0) return
    this.#sample()
    this.#latest = usage
    this.#lastRequest = { at: this.#steppedAt, model, ...(effort && { effort }) }
  }

  /** For `$.agent.list()`. */
  get info(): Pick<AgentInfo, 'tokenCount' | 'tokenSamples' | 'lastRequest' | 'usage' | 'cost'> {
    this.#sample()
    const tokenCount = this.latestTokens
    return {
      ...{ tokenCount, tokenSamples: [...this.#samples, tokenCount], cost: this.#cost },
      ...(this.#lastRequest && { lastRequest: this.#lastRequest, usage: [...this.#byModel.values()] }),
    }
  }

  /** For the Agent tool's result. */
  get record() {
    const ofTools = this.toolUses > 0 && { toolStats: { ...this.#stats }, toolsUsed: [...this.#tools] }
    return { totalTokens: this.latestTokens, totalToolUseCount: this.toolUses, usage: this.#latest, ...ofTools }
  }

  #add(stat: string, count: number): void {
    this.#stats[stat] = (this.#stats[stat] ?? 0) + count
  }

  /** Fills in the readings that have come due, so that no timer is needed. */
  #sample(): void {
    const due = Math.floor((this.clock.now() - this.#sampledAt) / SAMPLE_MS)
    if (due <= 0) return
    this.#sampledAt += due * SAMPLE_MS
    this.#samples = [...this.#samples, ...Array(Math.min(due, SAMPLES)).fill(this.latestTokens)].slice(1 - SAMPLES)
  }
}

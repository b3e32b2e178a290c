import type { Tier } from '../../api/patterns.ts'

/** One link of `next.trace`. */
export interface TrailEntry {
  readonly index: number
  readonly plugin: string
  readonly tier: Tier
  readonly event: string
  readonly outcome: 'returned' | 'skipped' | 'kept' | 'expired' | 'caught'
  readonly ms: number
  readonly received: unknown
  readonly returned: unknown
}
export type Trail = readonly TrailEntry[]

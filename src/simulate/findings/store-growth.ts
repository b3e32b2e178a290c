import type { Position } from '../../base/errors.ts'
import { LIMITS } from '../../base/limits.ts'
import { entry } from '../../base/maps.ts'
import { DAY, formatBytes, formatDuration, plural } from '../../base/units.ts'
import { sizeOf } from '../../nouns/store.ts'
import type { Detector, Findings } from './findings.ts'

const QUARTERS = 4
/** Fewer than this are a store filling in, not a trend. */
const MIN_GROWING_WRITES = 10
/** A store that would take longer than this to fill gets a note. */
const HORIZON_DAYS = 3 * 365
/** Beyond this it is digits being added to a counter. */
const NEVER_DAYS = 100 * 365

/** What one line has added. */
interface Share {
  writes: number
  /** In the second half of the run. */
  late: number
  /** Over its first writes but one, since the very first may set up much else. */
  early: { at: number; gain: number }
}

interface Growth {
  /** The greatest size so far. */
  peak: number
  growingWrites: number
  /** How far the peak rose in each quarter of the run. */
  readonly gains: number[]
  readonly byPlace: Map<Position | undefined, Share>
}

/** `store-growth`: the store is full, or reached a new peak all through the run with no sign of slowing. */
export function storeGrowth(findings: Findings): Detector {
  const growths = new Map<string, Growth>()
  for (const mod of findings.plugins.keys()) {
    const peak = sizeOf(findings.store.read(mod))
    growths.set(mod, { peak, growingWrites: 0, gains: new Array(QUARTERS).fill(0), byPlace: new Map() })
  }

  function judge({ gains, growingWrites, peak, byPlace }: Growth, mod: string): void {
    const [, second = 0, third = 0, last = 0] = gains
    if (growingWrites < MIN_GROWING_WRITES || gains.includes(0) || last < 0.75 * Math.min(second, third)) return
    const perDay = ((second + third + last) * DAY) / (findings.durationMs * 0.75)
    const days = (LIMITS.bytes - peak) / perDay
    const [position, share] = [...byPlace].sort(([, a], [, b]) => b.late - a.late)[0] ?? []
    const doubt = share && { ...share.early, fullInMs: days * DAY }
    const left = days < 2 ? formatDuration(days * DAY) : plural(days, 'day')
    const message = `The store grew to the end, by ${formatBytes(perDay)} a day; at that rate it is full in ${left}`
    if (days <= HORIZON_DAYS) findings.find('store-growth', { mod, position }, () => message, { doubt })
    else if (days <= NEVER_DAYS) findings.note('store-growth', { mod, position }, message)
  }

  return {
    observe(observer) {
      observer.onAnswer(['store.set'], (call, { error }) => {
        const growth = growths.get(call.mod)
        if (error?.includes('over the limit')) {
          findings.find('store-growth', call, count => `The store is full, and refused ${plural(count, 'write')}`)
        }
        const gain = sizeOf(findings.store.read(call.mod)) - (growth?.peak ?? 0)
        if (!growth || gain <= 0) return
        const quarter = Math.min(Math.floor((findings.elapsed / findings.durationMs) * QUARTERS), QUARTERS - 1)
        growth.peak += gain
        growth.growingWrites++
        growth.gains[quarter] = (growth.gains[quarter] ?? 0) + gain
        const share = entry(growth.byPlace, call.position, () => ({ writes: 0, late: 0, early: { at: 0, gain: 0 } }))
        if (quarter >= 2) share.late += gain
        const isEarly = share.writes <= MIN_GROWING_WRITES || share.early.at === findings.elapsed
        if (share.writes++ > 0 && isEarly) share.early = { at: findings.elapsed, gain: share.early.gain + gain }
      })
    },
    finish: () => growths.forEach(judge),
  }
}

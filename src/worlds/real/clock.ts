import { debugging } from '../../base/debugging.ts'
import { MAX_TIMEOUT_MS } from '../../base/units.ts'
import type { Clock } from '../../kernel/loop/clock.ts'

export const realClock: Clock = {
  now: Date.now,
  pausedMs: () => debugging.pausedMs(),
  after(ms, callback) {
    let timeout: NodeJS.Timeout
    const wait = (left: number): void => {
      const [part, pausedBefore] = [Math.min(left, MAX_TIMEOUT_MS), debugging.pausedMs()]
      timeout = setTimeout(() => {
        const rest = left - part + Math.min(debugging.pausedMs() - pausedBefore, part)
        if (rest > 0) wait(rest)
        else callback()
      }, part)
    }
    wait(Math.ceil(ms))
    return () => clearTimeout(timeout)
  },
}

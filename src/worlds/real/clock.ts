import { debugging } from '../../base/debugging.ts'
import type { Clock } from '../../kernel/loop/clock.ts'

/** `setTimeout` fires at once for anything longer. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1

export const realClock: Clock = {
  now: Date.now,
  pausedMs: () => debugging.pausedMs(),
  after(ms, callback) {
    let timeout: NodeJS.Timeout
    const wait = (left: number): void => {
      const [part, pausedBefore] = [Math.min(left, LONGEST_TIMEOUT_MS), debugging.pausedMs()]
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

import type { Clock } from '../../kernel/loop/clock.ts'

/** `setTimeout` fires at once for anything longer. */
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1

export const realClock: Clock = {
  now: Date.now,
  after(ms, callback) {
    let timeout: NodeJS.Timeout
    const wait = (left: number): void => {
      const next = left > LONGEST_TIMEOUT_MS ? () => wait(left - LONGEST_TIMEOUT_MS) : callback
      timeout = setTimeout(next, Math.min(left, LONGEST_TIMEOUT_MS))
    }
    wait(Math.ceil(ms))
    return () => clearTimeout(timeout)
  },
}

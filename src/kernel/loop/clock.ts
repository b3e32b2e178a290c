export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number
  /** Calls back once, no sooner than `ms` from now, and returns a way to cancel. Ties fire in the order they were set. */
  after(ms: number, callback: () => void): () => void
  /** How long a debugger has held the process. That time delays `after`, and counts against no limit. */
  pausedMs?(): number
}

/** For measuring how long something ran. */
export const runningTime = (clock: Clock): number => clock.now() - (clock.pausedMs?.() ?? 0)

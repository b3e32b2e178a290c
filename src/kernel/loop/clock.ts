export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number
  /** Calls back once, no sooner than `ms` from now, and returns a way to cancel. Ties fire in the order they were set. */
  after(ms: number, callback: () => void): () => void
}

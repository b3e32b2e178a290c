/** What one mod may do. Each is well above what real mods use. docs/limits.md says what happens past it. */
export const LIMITS = {
  /** A hook's own time, waits on `next` and `$` apart. */
  hookMs: 10_000,
  handlerMs: 1_000,
  /** Unbroken running. */
  stallMs: 3_000,
  memoryBytes: 512 * 2 ** 20,
  liveTimers: 20_000,
  hooks: 10_000,
  openCalls: 50_000,
  /** Calls, timers and log lines made without once waiting for the engine. */
  burst: 200_000,
  linesPerSecond: 5_000,
  /** Characters of JSON in `$.state`. */
  stateSize: 64 * 2 ** 20,
  /** Characters of JSON in one value of `$.state` or `$.store`, and in one that `lasts`. */
  valueSize: 4 * 2 ** 20,
  lastingValueSize: 100_000,
  /** How many of its values may last, and their characters of JSON together. */
  lastingValues: 256,
  lastingSize: 400_000,
  children: 64,
  waitingChildren: 1_000,
  /** One file read or write, one stream of a process's output, one response, one mod's store. */
  bytes: 4 * 2 ** 20,
  wasmBytes: 64 * 2 ** 20,
} as const

/** Work that a turn started is unattended once it has waited longer than this in all: the person may have left. */
export const PER_TURN_WAIT_MS = 5 * 60_000

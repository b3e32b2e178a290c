export const SECOND = 1000
export const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

const UNITS: Readonly<Record<string, number>> = { d: DAY, h: HOUR, m: MINUTE, s: SECOND, ms: 1 }
const PART = /(\d+(?:\.\d+)?) ?(ms|s|m|h|d)/g

export const DURATION = /^(0|(\d+(\.\d+)? ?(ms|s|m|h|d) ?)+)$/
export const DURATION_HINT = 'a number with a unit, such as 500ms, 30s, 5m, 1h30m or 7d'

/** `setTimeout` fires at once for anything longer. */
export const MAX_TIMEOUT_MS = 2 ** 31 - 1

/** The longest run. */
export const MAX_DURATION = 366 * DAY

/** Milliseconds, for a text that matches `DURATION`. */
export function parseDuration(text: string): number {
  const parts = [...text.matchAll(PART)].map(([, count, unit = '']) => Number(count) * (UNITS[unit] ?? 0))
  return Math.round(parts.reduce((sum, part) => sum + part, 0))
}

/** In the form that `parseDuration` reads, to its two largest units. Up to two days it counts in hours. */
export function formatDuration(ms: number): string {
  const units = Object.entries(UNITS).slice(ms < 2 * DAY ? 1 : 0)
  const largest = units.findIndex(([, size]) => ms >= size)
  if (largest < 0) return '0s'
  let rest = ms
  const parts = units.slice(largest, largest + 2).map(([unit, size]) => {
    const count = Math.floor(rest / size)
    rest -= count * size
    return count > 0 ? `${count}${unit}` : ''
  })
  return parts.join('')
}

/** With every unit that it takes, so that `parseDuration` gives it back. */
export function exactDuration(ms: number): string {
  const start = formatDuration(ms)
  const rest = Math.round(ms) - parseDuration(start)
  return rest > 0 ? start + exactDuration(rest) : start
}

// Not `toLocaleString`, whose first call loads locale data for some 20 ms.
export const formatCount = (count: number): string => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',')

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${Math.round(count) === 1 ? one : many}`

export function formatBytes(bytes: number): string {
  if (Math.abs(bytes) < 1024) return `${Math.round(bytes)} B`
  return Math.abs(bytes) < 2 ** 20 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`
}

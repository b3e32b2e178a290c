export const MOMENT = /^(now|(\d{4}-\d\d-\d\d)([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?)$/
export const MOMENT_HINT = 'a date such as 2026-03-28, 2026-03-28T22:00 or 2026-03-28T22:00Z, or now'
export const ZONE_HINT = 'the name of a time zone, such as UTC or Europe/Lisbon'

/** A Monday morning. It is fixed, so that a run repeats exactly. */
const DEFAULT_MOMENT = '2026-01-05T09:00'

/** Milliseconds since the epoch, or NaN. A moment with no offset is read in the process's time zone. */
export function parseMoment(text = DEFAULT_MOMENT): number {
  const [, , day, time = 'T00:00'] = MOMENT.exec(text) ?? []
  if (day === undefined) return text === 'now' ? Date.now() : Number.NaN
  // `Date` would take 30 February for a day in March.
  if (!new Date(day).toJSON()?.startsWith(day)) return Number.NaN
  return Date.parse(`${day}T${time.slice(1)}`)
}

export const isMoment = (text: string): boolean => !Number.isNaN(parseMoment(text))

/** The zone's name as `TZ` needs it spelled, or `undefined` where there is no such zone. */
export function zoneNamed(name: string): string | undefined {
  if (/^[+-]/.test(name)) return undefined
  if (name === 'UTC') return name
  try {
    return new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone
  } catch {
    return undefined
  }
}

/** Gives the way back. The zone belongs to the whole process, so only one piece of work at a time can be in one. */
export function enterZone(zone: string): () => void {
  const before = process.env.TZ
  process.env.TZ = zone
  return () => {
    if (before === undefined) delete process.env.TZ
    else process.env.TZ = before
  }
}

import type { SessionRateLimit } from 'claude-code'

/** Each window's name in the headers, and for mods. */
const WINDOWS = { '5h': 'five_hour', '7d': 'seven_day' }

/** The windows that a reply's headers report. */
export function rateLimitsOf(headers: Headers): SessionRateLimit[] {
  return Object.entries(WINDOWS).flatMap(([name, kind]) => {
    const read = (field: string): number =>
      Number.parseFloat(headers.get(`anthropic-ratelimit-unified-${name}-${field}`) ?? '')
    const share = read('utilization')
    const resetsAt = new Date(read('reset') * 1000).toJSON()
    return Number.isFinite(share)
      ? [{ kind, percentUsed: Math.round(share * 1000) / 10, ...(resetsAt && { resetsAt }) }]
      : []
  })
}

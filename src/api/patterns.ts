import { EXACT_ONLY, NOUN_ONLY, STREAMING_EVENTS } from './guest-data.ts'

/** Outermost first. */
export const TIERS = ['prepend', 'user', 'append', 'builtin', 'core'] as const
export type Tier = (typeof TIERS)[number]

/** An organisation's plugins, as against the person's or the engine's. */
export const isManaged = (tier: Tier): boolean => tier === 'prepend' || tier === 'append'

export const isStreamingEvent = (name: string): boolean => STREAMING_EVENTS.includes(name)

export const isExactName = (pattern: string): boolean => !pattern.startsWith('!') && !pattern.endsWith('*')

function covers(glob: string, event: string): boolean {
  return glob.endsWith('*') ? event.startsWith(glob.slice(0, -1)) : glob === event
}

/** Whether `on(pattern)` hears an event: a name, `noun.*`, `*`, or the negation of one of them. */
export function hears(pattern: string, event: string): boolean {
  if (isExactName(pattern)) return pattern === event
  if (EXACT_ONLY.includes(event)) return false
  const isNegated = pattern.startsWith('!')
  if ((isNegated || pattern === '*') && NOUN_ONLY.includes(event)) return false
  return isNegated ? !covers(pattern.slice(1), event) : covers(pattern, event)
}

// What code in a realm needs of the rows. `scripts/guest-plugin.js` hands it these exports as JSON, without the checks.
import { ENGINE_EVENTS, hasTrait, namesWhere } from './events.ts'
import { METHODS, nounOf } from './methods.ts'
import type { AnyRow } from './row.ts'

export { EVENT_NAMES } from './events.ts'
export { NOUNS } from './methods.ts'

export type Signature = Pick<AnyRow, 'params' | 'kind' | 'defaults' | 'spends'>
export const SIGNATURES: Readonly<Record<string, Signature>> = Object.fromEntries(
  Object.entries(METHODS).map(([name, { params, kind, defaults, spends }]) => [
    name,
    { params, kind, defaults, spends },
  ]),
)
/** Hooks on these events are async generators. */
export const STREAMING_EVENTS = namesWhere(row => row.chunk)

/** The events that a test can raise, by noun. */
export const RAISED_BY_NOUN: Record<string, string[]> = {}
for (const event of ENGINE_EVENTS.filter(event => !hasTrait(event, 'indirect')))
  RAISED_BY_NOUN[nounOf(event)] = [...(RAISED_BY_NOUN[nounOf(event)] ?? []), event]

// What code in a realm needs of the rows. `scripts/guest-plugin.js` hands it these exports as JSON, without the checks.
import { namesWhere, namesWith } from './events.ts'
import { METHODS } from './methods.ts'
import type { AnyRow } from './row.ts'

export { EVENT_NAMES } from './events.ts'
export { NOUNS } from './methods.ts'

export type Signature = Pick<AnyRow, 'params' | 'kind' | 'defaults' | 'spends'>
const signatureOf = ({ params, kind, defaults, spends }: AnyRow): Signature => ({ params, kind, defaults, spends })
// The host has no use for these two, and leaves them out of its start.
export const SIGNATURES = /* @__PURE__ */ (() =>
  Object.fromEntries(Object.entries(METHODS).map(([name, row]) => [name, signatureOf(row)])))()
export const RAISED_IN_TESTS = /* @__PURE__ */ namesWhere(row => row.trigger && !row.traits?.includes('indirect'))
/** Hooks on these events are async generators. */
export const STREAMING_EVENTS = namesWhere(row => row.chunk)
export const WAITS = namesWith('waits')
export const EXACT_ONLY = namesWith('exactOnly')
export const NOUN_ONLY = namesWith('nounOnly')

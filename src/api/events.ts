import { ROWS } from './events/index.ts'
import type { AnyRow, Trait } from './row.ts'

const NAMES = [...ROWS.keys()]
export const namesWhere = (test: (row: AnyRow) => unknown): string[] =>
  NAMES.filter(name => test(ROWS.get(name) as AnyRow))

export const hasTrait = (name: string, trait: Trait): boolean => ROWS.get(name)?.traits?.includes(trait) ?? false
export const namesWith = (trait: Trait): string[] => NAMES.filter(name => hasTrait(name, trait))
export const isEngineEvent = (name: string): boolean => ROWS.get(name)?.trigger !== undefined

export const ENGINE_EVENTS: readonly string[] = namesWhere(row => row.trigger)
/** Events that a call on `$` raises and that are answered `{ value }` or `{ deny }`. */
export const CALL_EVENTS: readonly string[] = namesWhere(row => !row.trigger && !row.event)
export const EVENT_NAMES: readonly string[] = [...ENGINE_EVENTS, ...CALL_EVENTS]

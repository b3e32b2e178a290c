import { ROWS } from './events/index.ts'
import type { AnyRow } from './row.ts'

export type Fields = Record<string, unknown>

/** Every method of `$`. */
export const METHODS: Readonly<Record<string, AnyRow>> = Object.fromEntries(
  [...ROWS].flatMap(([name, row]) =>
    row.params ? [[name, row.isLiveMethod ? { ...row, support: 'live' } : row]] : [],
  ),
)

export const nounOf = (name: string): string => name.slice(0, name.indexOf('.'))

/** The nouns of `$` that have methods; `$.plugin` has only fields. */
export const NOUNS: readonly string[] = [...new Set(Object.keys(METHODS).map(nounOf))]

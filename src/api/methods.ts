import { ROWS } from './events/index.ts'
import type { AnyRow } from './row.ts'

export type Fields = Record<string, unknown>

/** Every method of `$`. */
export const METHODS: Record<string, AnyRow> = {}
ROWS.forEach((row, name) => {
  if (row.params) METHODS[name] = row
})

export const nounOf = (name: string): string => name.slice(0, name.indexOf('.'))

/** The nouns of `$` that have methods; `$.plugin` has only fields. */
export const NOUNS: readonly string[] = [...new Set(Object.keys(METHODS).map(nounOf))].sort()

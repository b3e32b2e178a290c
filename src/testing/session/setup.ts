import * as v from 'valibot'
import { InputError } from '../../base/errors.ts'
import { DURATION, DURATION_HINT, MAX_DURATION, parseDuration } from '../../base/units.ts'
import { SETUP_FIELDS } from '../../virtual/schema.ts'
import { COLUMNS } from '../../virtual/session.ts'

const Values = v.record(v.string(), v.unknown())

/** What `startSession` takes. The world is described as in a scenario of `tickover simulate`. */
export const Setup = v.strictObject({
  ...SETUP_FIELDS,
  mod: v.optional(v.string()),
  beside: v.optional(v.array(v.string()), []),
  cwd: v.optional(v.string()),
  options: v.optional(Values, {}),
  store: v.optional(Values, {}),
  settings: v.optional(Values, {}),
  columns: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(1_000)), COLUMNS),
})
export type Setup = v.InferOutput<typeof Setup>

export function millisecondsOf(duration: unknown): number {
  const ms = typeof duration === 'string' && DURATION.test(duration) ? parseDuration(duration) : duration
  if (typeof ms === 'number' && ms >= 0 && ms <= MAX_DURATION) return ms
  throw new InputError(`${String(duration)} is no time from 0 to 366d: write milliseconds, or ${DURATION_HINT}`)
}

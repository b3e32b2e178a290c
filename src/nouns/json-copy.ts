import { LIMITS } from '../base/limits.ts'

/** A value as it comes back from being kept. One that is too large is refused here, before any hook or stub hears it. */
export function jsonCopy(value: unknown, limit: number = LIMITS.valueSize): unknown {
  const json: string | undefined = JSON.stringify(value)
  if (json === undefined) throw new Error('the value must be JSON')
  if (json.length > limit) throw new Error(`the value is ${json.length} characters of JSON, over the ${limit} limit`)
  return JSON.parse(json)
}

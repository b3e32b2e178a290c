// Holds calls, and what hooks pass on, answer and yield, to their rows.
import { isDeepStrictEqual } from 'node:util'
import { checkFields, isRecord, string } from './checks.ts'
import { ROWS } from './events/index.ts'
import { VALUE_OR_DENY } from './events/shared.ts'
import type { Fields } from './methods.ts'
import type { AnyRow } from './row.ts'

/** Why a call on `$` is refused before any hook hears it. `e` is its arguments, with their defaults filled in. */
export const checkCall = (method: string, e: unknown): string | undefined =>
  checkFields(ROWS.get(method)?.args, isRecord(e) ? e : {})

function changedField({ pinned, kept, traits }: AnyRow, given: Fields, passed: Fields): string | undefined {
  const isChanged = (key: string): boolean => given[key] !== passed[key] && !isDeepStrictEqual(given[key], passed[key])
  const keys = traits?.includes('pinsAll') ? Object.keys({ ...given, ...passed }) : pinned
  return (
    keys?.find(key => !kept?.includes(key) && isChanged(key)) ??
    kept?.find(key => passed[key] !== undefined && isChanged(key))
  )
}

/** Why the `e` that a hook passed to `next` is refused, as what the hook did: `passed next() …`. */
export function checkInput(event: string, given: unknown, passed: unknown): string | undefined {
  if (!isRecord(given)) return undefined
  if (!isRecord(passed)) return 'passed next() no event; write next(e) or next({ ...e, field })'
  const row = ROWS.get(event)
  const changed = row && given !== passed && changedField(row, given, passed)
  if (changed) return `passed next() a changed { ${changed} }, which a hook may not rewrite`
  const fault = checkFields(row?.input, passed)
  return fault ? `passed next() an event of the wrong shape: ${fault}` : row?.rewrite?.check(given, passed)
}

/** What the rest of the chain gets: `passed`, with the fields put back that a hook may leave out but not remove. */
export function restoreInput(event: string, given: unknown, passed: unknown): unknown {
  if (given === passed || !isRecord(given) || !isRecord(passed)) return passed
  const row = ROWS.get(event)
  const restore = (whole: Fields, key: string): Fields =>
    whole[key] === undefined && given[key] !== undefined ? { ...whole, [key]: given[key] } : whole
  const inner = row?.rewrite?.restore(given, passed) ?? passed
  const whole = row?.restored?.reduce(restore, inner) ?? inner
  return row?.kept?.reduce(restore, whole) ?? whole
}

function checkShape({ result: shapes, bareResult, refusal }: Partial<AnyRow>, result: unknown): string | undefined {
  if (bareResult?.fits(result)) return undefined
  if (bareResult && !shapes) return `it must be ${bareResult.name}`
  if (!isRecord(result)) return 'it must be an object'
  if (!refusal || result[refusal.key] === undefined) {
    const fault = checkFields(shapes, result)
    return fault && refusal ? `${fault}, unless the answer is { ${refusal.key} }` : fault
  }
  const { key, reason = string, excludes } = refusal
  if (!reason.fits(result[key])) return `{ ${key} } must be ${reason.name}`
  return excludes && result[excludes] !== undefined ? `{ ${key} } cannot stand beside { ${excludes} }` : undefined
}

/**
 * Why a hook's answer is refused, as what the hook did: `returned …`. `answered` is what its `next` last resolved to,
 * if it did, and `e` what it heard.
 */
export function checkResult(event: string, result: unknown, answered?: unknown, e?: Fields): string | undefined {
  if (result === undefined) return 'returned nothing; return next(e) or a result'
  const row = ROWS.get(event)
  const fault = checkShape(row?.trigger || row?.result ? row : VALUE_OR_DENY, result)
  if (fault) return `returned a result of the wrong shape: ${fault}`
  if (!row || !isRecord(result)) return undefined
  const misreport = row.verify?.(result, answered, e)
  if (misreport || !row.refusal?.isEarly || !isRecord(answered)) return misreport
  const { key } = row.refusal
  if (result[key] === undefined || answered[key] !== undefined) return undefined
  return `returned { ${key} } after next() had gone through; return it in place of calling next()`
}

/** Why a chunk that a generator hook yielded is refused. */
export function checkChunk(event: string, chunk: unknown): string | undefined {
  const shape = ROWS.get(event)?.chunk
  return !shape || shape.fits(chunk) ? undefined : `yielded a chunk that is not ${shape.name}`
}

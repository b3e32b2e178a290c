// The one wording of what valibot finds wrong with a value that a person, a host or a model gave.
import * as v from 'valibot'
import { InputError } from './errors.ts'

export type FieldPath = readonly (string | number)[]

export interface Mistake {
  readonly path: FieldPath
  readonly message: string
}

const KINDS: Readonly<Record<string, string>> = {
  Object: 'an object',
  Array: 'a list',
  Function: 'a function',
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  undefined: 'nothing',
}

function describe({ expected, received, input, type }: v.GenericIssue): string {
  if (expected === 'never') return 'there is no such field'
  if (expected?.startsWith('"') && received === 'undefined') return 'this field is required'
  const wanted = type.endsWith('length') ? `a length of ${expected}` : (KINDS[expected ?? type] ?? expected ?? type)
  const isUnquoted = type === 'string' && (typeof input === 'number' || typeof input === 'boolean')
  return `expected ${wanted}, found ${KINDS[received] ?? received}${isUnquoted ? '; put it in quotes' : ''}`
}

/** The parts of a schema that lead to others. */
export interface Outline {
  readonly type: string
  readonly wrapped?: Outline
  readonly item?: Outline
  readonly value?: Outline
  readonly options?: readonly Outline[]
  readonly entries?: Readonly<Record<string, Outline>>
}

const unwrapped = (schema?: Outline): Outline | undefined =>
  schema?.wrapped ? unwrapped(schema.wrapped) : (schema?.options?.find(option => option.entries) ?? schema)

export const schemaAt = (schema: Outline | undefined, key: string | number): Outline | undefined =>
  unwrapped(schema?.entries?.[key] ?? schema?.item ?? schema?.value)

export const formatMistake = ({ path, message }: Mistake): string =>
  path.length > 0 ? `${path.join('.')}: ${message}` : message

/** The output counts only where there is no mistake. */
export function checkBySchema<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
): { output: v.InferOutput<Schema>; mistakes: Mistake[] } {
  const { output, issues = [] } = v.safeParse(schema, value, { message: describe, abortPipeEarly: true })
  const mistakeOf = ({ path: steps, expected, message }: v.GenericIssue): Mistake => {
    const path = (steps ?? []).map(({ key }) => key as string | number)
    const parent = expected === 'never' ? path.slice(0, -1).reduce(schemaAt, schema) : undefined
    const allowed = Object.keys(parent?.entries ?? {}).filter(name => name !== '$schema')
    return { path, message: allowed.length > 0 ? `${message}; use one of ${allowed.join(', ')}` : message }
  }
  // A misspelt field is also a missing one, and the spelling is what to point at.
  const sorted = issues.toSorted((a, b) => Number(b.expected === 'never') - Number(a.expected === 'never'))
  return { output, mistakes: sorted.map(mistakeOf) }
}

/** Throws at the first mistake. */
export function parseBySchema<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  errorFor = (mistake: Mistake): Error => new InputError(formatMistake(mistake)),
): v.InferOutput<Schema> {
  const { output, mistakes } = checkBySchema(schema, value)
  if (mistakes[0]) throw errorFor(mistakes[0])
  return output
}

import type { Fields } from './methods.ts'

/** A kind of value, and how a message names it. Checks run on every hook's answer, so they allocate only on failure. */
export interface Shape {
  readonly name: string
  readonly fits: (value: unknown) => boolean
}

export type Shapes<Field extends string = string> = Readonly<Partial<Record<Field, Shape>>>

/** Says what is wrong with an object, as the end of a sentence, or nothing. */
export type Check = (fields: Fields) => string | undefined

export const shape = (name: string, fits: Shape['fits']): Shape => ({ name, fits })

export const isRecord = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** For data from outside: anything but an object counts as one with no fields. */
export const recordOf = (value: unknown): Fields => (isRecord(value) ? value : {})

export const anything = shape('any value', value => value !== undefined)
export const boolean = shape('true or false', value => typeof value === 'boolean')
export const number = shape('a number', value => typeof value === 'number')
export const string = shape('a string', value => typeof value === 'string')
export const filled = shape('a non-empty string', value => typeof value === 'string' && value !== '')
export const record = shape('an object', isRecord)
export const list = shape('a list', Array.isArray)
export const integer = shape('a whole number', Number.isInteger)

export const matching = (name: string, pattern: RegExp): Shape =>
  shape(name, value => typeof value === 'string' && pattern.test(value))

export const oneOf = (...values: unknown[]): Shape =>
  shape(values.map(value => JSON.stringify(value)).join(' or '), value => values.includes(value))

export const either = (...shapes: Shape[]): Shape =>
  shape(shapes.map(({ name }) => name).join(' or '), value => shapes.some(({ fits }) => fits(value)))

export const optional = ({ name, fits }: Shape): Shape => shape(name, value => value === undefined || fits(value))

export const listOf = (name: string, item: Shape): Shape =>
  shape(`a list of ${name}`, value => Array.isArray(value) && value.every(item.fits))

export const wholeNumber = (min: number, max = Number.POSITIVE_INFINITY): Shape =>
  shape(
    `a whole number from ${min}${Number.isFinite(max) ? ` to ${max}` : ''}`,
    value => typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max,
  )

/** Checks the fields that `shapes` names. Any others pass. */
export function checkFields(shapes: Shapes | Check | undefined, fields: Fields): string | undefined {
  if (typeof shapes === 'function') return shapes(fields)
  for (const key in shapes) if (!shapes[key]?.fits(fields[key])) return `{ ${key} } must be ${shapes[key]?.name}`
  return undefined
}

export const having = (shapes: Shapes): Check => checkFields.bind(undefined, shapes)

export const objectWith = (shapes: Shapes): Shape =>
  shape(`{ ${Object.keys(shapes).join(', ')} }`, value => isRecord(value) && !checkFields(shapes, value))

export function listWith(shapes: Shapes): Shape {
  const item = objectWith(shapes)
  return listOf(item.name, item)
}

export const strings = listOf('strings', string)

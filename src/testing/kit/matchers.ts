import { Comparison, type Equals, isObject, type Likeness, ownEquals, reconcile } from './equality.ts'
import { format, spread } from './format.ts'

export interface Sides {
  readonly expected: string
  readonly received: string
}

/** The texts are functions, so that a check that holds formats nothing. */
export interface MatchResult {
  readonly holds: boolean
  expected(): string
  received?(): string
  /** What to compare line by line, where that says more than the two values side by side. */
  sides?(): Sides | undefined
}

export type Matcher = (received: unknown, ...args: never[]) => MatchResult
type Class = abstract new (...args: never[]) => unknown

function sidesOf(received: unknown, expected: unknown, likeness: Likeness): Sides | undefined {
  if (typeof received === 'string' && typeof expected === 'string') {
    return `${received}${expected}`.includes('\n') ? { expected, received } : undefined
  }
  if (!isObject(received) || !isObject(expected)) return undefined
  const sides = { expected: spread(reconcile(received, expected, likeness)), received: spread(received) }
  return sides.expected === sides.received ? undefined : sides
}

const alike =
  (equals: Equals, likeness: Likeness) =>
  (received: unknown, expected: unknown): MatchResult => ({
    holds: equals(received, expected, likeness),
    expected: () => format(expected),
    sides: () => sidesOf(received, expected, likeness),
  })

const is =
  (description: string, test: (received: unknown) => boolean) =>
  (received: unknown): MatchResult => ({ holds: test(received), expected: () => description })

const relates =
  <T>(relation: string, test: (received: unknown, operand: T) => boolean) =>
  (received: unknown, operand: T): MatchResult => ({
    holds: test(received, operand),
    expected: () => `${relation} ${format(operand)}`,
  })

const itemsOf = (value: unknown): unknown[] => (Symbol.iterator in Object(value) ? [...(value as unknown[])] : [])

const hasText = (text: unknown, pattern: string | RegExp): boolean =>
  typeof text === 'string' && (typeof pattern === 'string' ? text.includes(pattern) : text.search(pattern) >= 0)

function toBe(received: unknown, expected: unknown): MatchResult {
  const isCopy = (): boolean => !Object.is(received, expected) && ownEquals(received, expected, 'strict')
  return {
    holds: Object.is(received, expected),
    expected: () => format(expected) + (isCopy() ? ' (the very same object: toEqual compares contents)' : ''),
    sides: () => sidesOf(received, expected, 'strict'),
  }
}

function toHaveProperty(
  equals: Equals,
  received: unknown,
  path: string | readonly string[],
  ...value: unknown[]
): MatchResult {
  let found = received
  const isThere = (typeof path === 'string' ? path.split('.') : path).every(key => {
    if (found === null || found === undefined || !(key in Object(found))) return false
    found = Object(found)[key]
    return true
  })
  return {
    holds: isThere && (value.length === 0 || equals(found, value[0])),
    expected: () => `the property ${format(path)}${value.length === 0 ? '' : ` to be ${format(value[0])}`}`,
  }
}

function describes(description: unknown, thrown: unknown): boolean {
  const message = isObject(thrown) && typeof thrown.message === 'string' ? thrown.message : String(thrown)
  if (typeof description === 'function') return thrown instanceof description
  if (typeof description === 'string' || description instanceof RegExp) return hasText(message, description)
  return description === undefined || message === Object(description).message
}

function toThrow(received: unknown, description?: unknown): MatchResult {
  const expected = (): string => (description === undefined ? 'a throw' : `a throw like ${format(description)}`)
  try {
    ;(received as () => unknown)()
    return { holds: false, expected, received: () => 'nothing was thrown' }
  } catch (thrown) {
    return { holds: describes(description, thrown), expected, received: () => format(thrown) }
  }
}

export const matchersOf = (equals: Equals) =>
  ({
    toBe,
    toEqual: alike(equals, 'loose'),
    toStrictEqual: alike(equals, 'strict'),
    toMatchObject: alike(equals, 'partial'),
    toContain: relates('to contain', (received, item) =>
      typeof received === 'string'
        ? typeof item === 'string' && received.includes(item)
        : itemsOf(received).includes(item),
    ),
    toContainEqual: relates('an item equal to', (received, item) => itemsOf(received).some(own => equals(own, item))),
    toHaveLength: (received: unknown, length: number): MatchResult => ({
      holds: Object(received).length === length,
      expected: () => `a length of ${length}`,
      received: () => `a length of ${Object(received).length}: ${format(received)}`,
    }),
    toHaveProperty: toHaveProperty.bind(undefined, equals),
    toBeUndefined: is('undefined', received => received === undefined),
    toBeDefined: is('defined', received => received !== undefined),
    toBeNull: is('null', received => received === null),
    toBeTruthy: is('truthy', received => Boolean(received)),
    toBeFalsy: is('falsy', received => !received),
    toBeNaN: is('NaN', Number.isNaN),
    toBeGreaterThan: relates('>', (received, bound: number) => (received as number) > bound),
    toBeGreaterThanOrEqual: relates('>=', (received, bound: number) => (received as number) >= bound),
    toBeLessThan: relates('<', (received, bound: number) => (received as number) < bound),
    toBeLessThanOrEqual: relates('<=', (received, bound: number) => (received as number) <= bound),
    toMatch: relates('to match', hasText),
    toStartWith: relates(
      'to start with',
      (text, prefix: string) => typeof text === 'string' && text.startsWith(prefix),
    ),
    toEndWith: relates('to end with', (text, suffix: string) => typeof text === 'string' && text.endsWith(suffix)),
    toBeInstanceOf: relates('an instance of', (received, expected: Class) => received instanceof expected),
    toThrow,
  }) satisfies Record<string, Matcher>

/** A primitive counts as its own wrapper, but not as an `Object`. */
const isOfClass = (value: unknown, expected: Class): boolean =>
  value instanceof expected || (expected !== Object && Object(value).constructor === expected)

/** `expect.any` and its kin. */
export const rulesOf = (equals: Equals) => ({
  any: (expected: Class): Comparison => new Comparison(`Any<${expected.name}>`, value => isOfClass(value, expected)),
  anything: (): Comparison => new Comparison('Anything', value => value !== null && value !== undefined),
  stringContaining: (text: string): Comparison =>
    new Comparison(`StringContaining ${format(text)}`, value => hasText(value, text)),
  stringMatching: (pattern: string | RegExp): Comparison =>
    new Comparison(`StringMatching ${new RegExp(pattern)}`, value => hasText(value, new RegExp(pattern))),
  objectContaining: (shape: object): Comparison =>
    new Comparison(`ObjectContaining ${format(shape)}`, value => equals(value, shape, 'partial')),
  arrayContaining: (items: readonly unknown[]): Comparison =>
    new Comparison(
      `ArrayContaining ${format(items)}`,
      value => Array.isArray(value) && items.every(item => value.some(own => equals(own, item))),
    ),
})

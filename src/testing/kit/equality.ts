type Fields = Record<string, unknown>

/** `loose` ignores prototypes and properties that hold `undefined`. `partial` also ignores extra properties. */
export type Likeness = 'strict' | 'loose' | 'partial'

/** A value that stands inside an expected one and matches by a rule. */
export class Comparison {
  readonly #accepts: (received: unknown) => boolean

  constructor(
    readonly text: string,
    accepts: (received: unknown) => boolean,
  ) {
    this.#accepts = accepts
  }

  accepts(received: unknown): boolean {
    return this.#accepts(received)
  }
}

export const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null

const KINDS = [Array, Map, Set, Date, RegExp] as const
const kindOf = (value: object): unknown => KINDS.find(kind => value instanceof kind)

type Same = (received: unknown, expected: unknown) => boolean

/** Whether each item has a partner of its own on the other side, in any order. */
function pairUp(received: Iterable<unknown>, expected: Iterable<unknown>, same: Same): boolean {
  const unpaired = [...received]
  for (const item of expected) {
    const index = unpaired.findIndex(candidate => same(candidate, item))
    if (index < 0) return false
    unpaired.splice(index, 1)
  }
  return unpaired.length === 0
}

function sameFields(received: Fields, expected: Fields, likeness: Likeness, same: Same): boolean {
  const keys = Object.keys(expected)
  if (likeness === 'partial') return keys.every(key => key in received && same(received[key], expected[key]))
  const extra = Object.keys(received).filter(key => !Object.hasOwn(expected, key))
  if (likeness === 'strict' && (extra.length > 0 || !keys.every(key => Object.hasOwn(received, key)))) return false
  return extra.every(key => received[key] === undefined) && keys.every(key => same(received[key], expected[key]))
}

export type Equals = (received: unknown, expected: unknown, likeness?: Likeness) => boolean

/** What an object holds apart from its enumerable fields, for the kinds that keep their meaning there. */
function hiddenPartOf(value: object): Fields | undefined {
  if (value instanceof Error) {
    const { name, message, cause, errors } = value as AggregateError
    return { name, message, ...(cause !== undefined && { cause }), ...(errors && { errors }) }
  }
  if (value instanceof URL) return { href: value.href }
  if (value instanceof URLSearchParams) return { query: String(value) }
  return value instanceof ArrayBuffer ? { bytes: [...new Uint8Array(value)] } : undefined
}

/** As in Claude Code, which sees only enumerable fields: any two errors or URLs are equal. */
export const equals: Equals = (received, expected, likeness = 'loose') => compare(received, expected, likeness)

/** For `tickover/testing`, where they differ. */
export const ownEquals: Equals = (received, expected, likeness = 'loose') =>
  compare(received, expected, likeness, hiddenPartOf)

function compare(received: unknown, expected: unknown, likeness: Likeness, hiddenOf?: typeof hiddenPartOf): boolean {
  const open: [unknown, unknown][] = []

  function sameHidden(left: Fields, right: Fields): boolean {
    const wanted = hiddenOf?.(right)
    return (likeness === 'partial' && !wanted) || same(hiddenOf?.(left), wanted)
  }

  function sameContents(left: Fields, right: Fields): boolean {
    if (left instanceof Date) return Object.is(Number(left), Number(right))
    if (left instanceof RegExp) return String(left) === String(right)
    if (left instanceof Map || left instanceof Set) return pairUp(left, right as never, same)
    if (!Array.isArray(left)) return sameHidden(left, right) && sameFields(left, right, likeness, same)
    return left.length === right.length && Array.from(left).every((item, index) => same(item, right[index]))
  }

  function same(left: unknown, right: unknown): boolean {
    if (right instanceof Comparison) return right.accepts(left)
    if (Object.is(left, right)) return true
    if (!isObject(left) || !isObject(right) || kindOf(left) !== kindOf(right)) return false
    if (likeness === 'strict' && Object.getPrototypeOf(left) !== Object.getPrototypeOf(right)) return false
    // A pair that is met again inside itself is a cycle, and is as equal as the rest makes it.
    if (open.some(pair => pair[0] === left && pair[1] === right)) return true
    open.push([left, right])
    const isSame = sameContents(left, right)
    open.pop()
    return isSame
  }

  return same(received, expected)
}

/** `expected` with every part that `received` satisfies taken from `received`, so that a diff shows only what failed. */
export function reconcile(received: unknown, expected: unknown, likeness: Likeness, above: unknown[] = []): unknown {
  if (ownEquals(received, expected, likeness)) return received
  if (!isObject(received) || !isObject(expected) || expected instanceof Comparison || above.includes(expected))
    return expected
  const part = (key: string | number): unknown =>
    reconcile(received[key], expected[key], likeness, [...above, expected])
  if (Array.isArray(expected)) return expected.map((_, index) => part(index))
  if (kindOf(expected) || kindOf(received) || hiddenPartOf(expected)) return expected

  const isIgnored = ([, value]: [string, unknown]): boolean =>
    likeness === 'partial' || (likeness === 'loose' && value === undefined)
  const fields = [...Object.entries(received).filter(isIgnored), ...Object.keys(expected).map(key => [key, part(key)])]
  const prototype = Object.getPrototypeOf(likeness === 'strict' ? expected : received)
  return Object.setPrototypeOf(Object.fromEntries(fields), prototype)
}

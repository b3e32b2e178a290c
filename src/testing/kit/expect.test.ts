import fc from 'fast-check'
import { expect, test } from 'vitest'
import { equals, ownEquals } from './equality.ts'
import { createExpect } from './expect.ts'
import { format } from './format.ts'

const check = createExpect()

function failureOf(work) {
  try {
    work()
  } catch (error) {
    return error
  }
  throw new Error('the check held')
}

const changedLines = ({ sides }) => {
  const [expected, received] = [sides.expected.split('\n'), sides.received.split('\n')]
  return [expected.filter(line => !received.includes(line)), received.filter(line => !expected.includes(line))]
}

test.each([
  [() => new Error('a'), new Error('b')],
  [() => new Error('a'), new TypeError('a')],
  [() => new Error('a', { cause: 1 }), new Error('a', { cause: 2 })],
  [() => new Error('a'), {}],
  [() => new URL('https://a.test/'), new URL('https://b.test/')],
  [() => new URLSearchParams('a=1'), new URLSearchParams('a=2')],
])("only tickover's own kit tells %s from %s", (make, other) => {
  const own = createExpect(ownEquals)
  check([make()]).toEqual([other])
  own([make()]).toEqual([make()])
  own([make()]).not.toEqual([other])
  own([make()]).not.toContainEqual(other)
  own([other]).not.toEqual(own.arrayContaining([make()]))
  own({ a: other }).not.toMatchObject({ a: make() })
  own({ a: make() }).not.toHaveProperty('a', other)
})

test('a copy equals its original in every likeness', () => {
  fc.assert(
    fc.property(fc.anything({ withMap: true, withSet: true, withDate: true, withBigInt: true }), value =>
      ['strict', 'loose', 'partial'].every(likeness => equals(structuredClone(value), value, likeness)),
    ),
  )
})

test('JSON values are equal exactly when vitest finds them so', () => {
  const small = fc.jsonValue({ maxDepth: 2, stringUnit: fc.constantFrom('a', 'b') })
  fc.assert(fc.property(small, small, (a, b) => equals(a, b) === expect.arrayContaining([b]).asymmetricMatch([a])))
})

test('a diff leaves out what a partial or a rule accepts', () => {
  const received = { id: 7, extra: true, list: [{ a: 1, b: 2 }] }
  const failure = failureOf(() => check(received).toMatchObject({ id: check.any(Number), list: [{ a: 3 }] }))
  expect(changedLines(failure)).toEqual([['      a: 3,'], ['      a: 1,']])
})

test('texts of several lines are compared line by line, and short values are not', () => {
  expect(failureOf(() => check('a\nb').toBe('a\nc')).sides).toEqual({ expected: 'a\nc', received: 'a\nb' })
  const short = failureOf(() => check(0).toBe(-0))
  expect([short.sides, short.message]).toEqual([undefined, 'expect(received).toBe()\n\nExpected: -0\nReceived: 0'])
})

test('toBe says so when only identity differs', () => {
  expect(failureOf(() => check([1]).toBe([1])).message).toContain('toEqual compares contents')
})

test('a cycle can be compared, shown and diffed', () => {
  const [a, b] = [{ n: 1 }, { n: 2 }]
  a.self = a
  b.self = b
  expect(format(a)).toBe('{ n: 1, self: [Circular] }')
  expect(failureOf(() => check(a).toEqual(b)).sides.expected).toContain('n: 2')
})

test('a global RegExp matches every time', () => {
  const pattern = /a/g
  expect(() => [1, 2, 3].map(() => check('a').toMatch(pattern))).not.toThrow()
})

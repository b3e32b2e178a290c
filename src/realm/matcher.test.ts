import fc from 'fast-check'
import { expect, test } from 'vitest'
import { matches, regExpsIn } from './matcher.ts'

const scalar = fc.oneof(fc.string(), fc.integer(), fc.boolean(), fc.constant(null))
const { partial } = fc.letrec(tie => ({
  partial: fc.dictionary(fc.string(), fc.oneof({ maxDepth: 3 }, scalar, tie('partial')), { maxKeys: 4 }),
}))
const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 7, numRuns: 500 })

test('any matcher gives any value a yes or a no', () => {
  holds(fc.anything(), fc.anything(), (matcher, value) => void expect(matches(matcher, value)).toBeTypeOf('boolean'))
})

test('an object matches itself with more fields', () => {
  holds(partial, partial, (matcher, more) => void expect(matches(matcher, { ...more, ...matcher })).toBe(true))
})

test('a list is any-of, on either side', () => {
  holds(fc.array(scalar), scalar, (list, item) => {
    expect([matches(list, item), matches(item, list)]).toEqual([list.includes(item), list.includes(item)])
  })
})

test('a RegExp is found at any depth', () => {
  expect([regExpsIn({ a: ['x', { b: /y/ }] }), regExpsIn({ a: ['x', null] })]).toEqual([[/y/], []])
})

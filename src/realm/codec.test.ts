import fc from 'fast-check'
import { expect, test } from 'vitest'
import { decode, deepFreeze, encode } from './codec.ts'

const cross = (value, functions?) => decode(encode(value, functions))

test('plain data comes back whole, with undefined, NaN and BigInts', () => {
  const values = [fc.string(), fc.integer(), fc.bigInt(), fc.constantFrom(undefined, null, true, Number.NaN, Infinity)]
  fc.assert(
    fc.property(fc.anything({ values }), value => void expect(cross(value)).toEqual(value)),
    { seed: 1, numRuns: 500 },
  )
})

test.each([0, 7, -7, 0.1, 1e21, 1.5e-9, '7'])('%o comes back as it was', value => {
  expect(cross(value)).toBe(value)
})

test('a cycle stays a cycle', () => {
  const ring = { name: 'ring', next: {} }
  ring.next = ring
  const copy = deepFreeze(cross(ring))
  expect(copy.next).toBe(copy)
})

test.each([{}, { forces: undefined }])('a Date becomes text and a Map a plain object, beside %o', rest => {
  expect(cross({ at: new Date(0), map: new Map([[1, 2]]), ...rest })).toEqual({
    at: '1970-01-01T00:00:00.000Z',
    map: {},
  })
})

test('a function is refused or dropped, as asked', () => {
  expect(() => encode({ run() {} })).toThrow('a function cannot cross')
  expect(Object.keys(cross({ run() {}, kept: 1 }, 'drop'))).toEqual(['kept'])
})

test('a key named __proto__ stays a key', () => {
  const copy = cross({ ['__proto__']: { polluted: true }, forces: undefined })
  expect([Object.keys(copy), copy.polluted]).toEqual([['__proto__', 'forces'], undefined])
})

test('depth is no limit', () => {
  let deep = []
  for (let level = 0; level < 50_000; level++) deep = [deep]
  expect(Object.isFrozen(deepFreeze(cross(deep))[0][0])).toBe(true)
})

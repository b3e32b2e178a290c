import fc from 'fast-check'
import { expect, test } from 'vitest'
import { decode, encode } from './codec.ts'
import { pack, sizeOf, unpack } from './parcel.ts'

test('the other side gets what it would from text', () => {
  const key = fc.oneof(fc.string(), fc.constantFrom('__proto__', 'toString', 'toJSON', 'constructor'))
  const anything = fc.anything({ key, withBigInt: true, withDate: true, withMap: true, withSparseArray: true })
  fc.assert(
    fc.property(anything, value => {
      expect(encode(unpack(pack(value, 'drop')))).toBe(encode(decode(encode(value, 'drop'))))
    }),
    { seed: 1, numRuns: 1000 },
  )
})

test('a parcel holds the value as it was, and no getter', () => {
  let reads = 0
  const value = {
    list: [1],
    get counted() {
      return ++reads
    },
  }
  const parcel = pack(value)
  value.list.push(2)
  expect([unpack(parcel), unpack(parcel)]).toEqual(Array(2).fill({ list: [1], counted: 1 }))
})

test('a cycle and a function go the way of text', () => {
  const ring = { next: {} }
  ring.next = ring
  const copy = unpack(pack(ring))
  expect(copy.next).toBe(copy)
  expect(() => pack({ run() {} })).toThrow('a function cannot cross')
})

test('its size is near that of its text', () => {
  const value = { path: 'a'.repeat(1000), lines: Array(100).fill('b'.repeat(50)) }
  expect(sizeOf(pack(value)) / encode(value).length).toBeCloseTo(1, 1)
})

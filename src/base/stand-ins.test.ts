import { expect, test } from 'vitest'
import { randomUUID } from './stand-ins.ts'

test('ids are version 4 UUIDs, and differ', () => {
  const ids = Array.from({ length: 1000 }, randomUUID)
  for (const id of ids) expect(id).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/)
  expect(new Set(ids).size).toBe(1000)
})

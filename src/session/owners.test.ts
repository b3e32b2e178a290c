import { expect, test } from 'vitest'
import { openSession } from '../../test/support/session.ts'
import { install } from './owners.ts'

test('a name cannot have a second owner', async () => {
  const { kernel } = (await openSession([])).session
  expect(() => install(kernel, [{ handlers: { 'clock.now': () => 0 } }])).toThrow('clock.now has two owners')
  expect(() => install(kernel, [{ methods: { 'fs.read': {} } }])).toThrow('fs.read has two owners')
})

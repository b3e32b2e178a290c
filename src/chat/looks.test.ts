import { expect, test } from 'vitest'
import { shorten } from './looks.ts'

test.each([
  ['/work/src/a.ts', 'src/a.ts'],
  ['/work/..notes', '..notes'],
  ['/elsewhere/a.ts', '/elsewhere/a.ts'],
  ['/work', '/work'],
])('from /work, %s is shown as %s', (file, shown) => {
  expect(shorten(file, '/work')).toBe(shown)
})

import { expect, test } from 'vitest'
import { sourceFor } from './source.ts'

test.each([
  'github:someone/tickover#v1.2',
  'git+https://example.com/a/tickover.git',
  'git+ssh://git@example.com/a/tickover.git#main',
  'https://example.com/tickover-1.0.0.tgz',
])('a workflow installs %s as the project did', spec => {
  expect(sourceFor(spec)).toBe(spec)
})

test('a version from a registry is pinned', () => {
  expect(sourceFor('^0.1.0')).toMatch(/^tickover@\d+\.\d+\.\d+$/)
})

test.each([
  undefined,
  'file:../tickover-1.0.0.tgz',
  'git+file:///clones/tickover',
  'git+https://someone:secret@example.com/tickover.git',
  'https://example.com/tickover.tgz?token=secret',
  'https://example.com/"\nrun: more',
])('%j is not written into one', spec => {
  expect(sourceFor(spec)).toBeUndefined()
})

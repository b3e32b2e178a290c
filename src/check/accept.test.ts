import path from 'node:path'
import { expect, test } from 'vitest'
import { folder } from '../../test/support/cli.ts'
import { applyAcceptances } from './accept.ts'

function outcomeOf(source, line) {
  const file = path.join(folder({ 'a.tsx': source }), 'a.tsx')
  const { findings, accepted, notes } = applyAcceptances({ name: 'a', program: { modules: [{ file }] } }, [
    { rule: 'tick-throws', file, line },
  ])
  return [
    ...findings.map(({ rule }) => rule),
    ...accepted.map(({ reason }) => reason),
    ...notes.map(({ rule }) => rule),
  ]
}

test.each([
  ['go() // tickover-accept tick-throws: why\nstop()', 1, ['why']],
  ['\uFEFF"é😀"\r\n// tickover-accept tick-throws - why\r\n// more\r\n\r\ngo()', 5, ['why']],
  ['/**\n * tickover-accept tick-throws: why\n * not\n */\ngo()', 5, ['why not']],
  ['<a>\n  {/* tickover-accept tick-throws: why */}\n  <b />\n</a>', 3, ['why']],
  ['// tickover-accept tick-throws: why\nstop()\ngo()', 3, ['tick-throws', 'unused-accept']],
  ['// tickover-accept runaway: why\ngo()', 2, ['tick-throws', 'unused-accept']],
  ['// tickover-accept tick-throws\ngo()', 2, ['tick-throws', 'bad-accept']],
  ['// tickover-accept tick-trows: why\ngo()', 2, ['tick-throws', 'bad-accept']],
  ['go("// tickover-accept tick-throws: why")', 1, ['tick-throws']],
])('%j', (source, line, outcome) => expect(outcomeOf(source, line)).toEqual(outcome))

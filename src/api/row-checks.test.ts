import { expect, test } from 'vitest'
import { checkCall, checkChunk, checkInput, checkResult, restoreInput } from './row-checks.ts'

test.each([
  ['session.start', { cwd: '/' }],
  ['command.run', 'a bare string'],
  ['vcs.detect', null],
  ['vcs.list', []],
  ['classic.Stop', {}],
  ['prompt.section', { text: null }],
  ['notes.add', { value: undefined }],
])('%s may answer %j', (event, result) => {
  expect(checkResult(event, result)).toBeUndefined()
})

test.each([
  ['session.start', {}, '{ cwd } must be a string'],
  ['turn.complete', undefined, 'returned nothing'],
  ['tool.check', { decision: 'maybe' }, '"allow" or "ask" or "deny"'],
  ['classic.Stop', { additionalContext: 'bare' }, 'a list of strings'],
  ['session.compact', { skip: 'why', messages: [] }, 'cannot stand beside'],
  ['notes.add', 7, 'must be an object'],
])('%s may not answer %j', (event, result, fault) => {
  expect(checkResult(event, result)).toContain(fault)
})

test('a refusal may be passed up, but not made once next has gone through', () => {
  expect(checkResult('prompt.submit', { drop: 'mine' }, { drop: 'theirs' })).toBeUndefined()
  expect(checkResult('prompt.submit', { drop: 'mine' }, { text: 'sent' })).toContain('in place of calling next()')
})

test('a pinned field is compared by value, and may be left out only if it is put back', () => {
  const given = { command: 'a', args: '', origin: { kind: 'sdk' }, presentation: { columns: 80 } }
  const { presentation, ...shorter } = structuredClone(given)
  expect(checkInput('command.run', given, shorter)).toBeUndefined()
  expect(restoreInput('command.run', given, shorter)).toEqual(given)
  expect(checkInput('command.run', given, { ...given, origin: undefined })).toContain('{ origin }')
})

test("a tool's arguments may be rewritten in tool.call, but not in tool.run", () => {
  const given = { tool: 'Bash', tool_use_id: 'u', command: 'ls' }
  expect(checkInput('tool.call', given, { ...given, command: 'pwd' })).toBeUndefined()
  expect(checkInput('tool.run', given, { ...given, command: 'pwd' })).toContain('{ command }')
})

test('a fault in a call or a chunk says what to write', () => {
  expect(checkCall('process.run', { argv: 'git status' })).toBe('{ argv } must be a list of strings, the program first')
  expect(checkChunk('process.spawn', 'text')).toBe('yielded a chunk that is not { stream, text }')
})

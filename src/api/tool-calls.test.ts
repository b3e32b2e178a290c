import { expect, test } from 'vitest'
import { inputOf, withInput } from './tool-calls.ts'

test('a tool gets every argument, and none passes for a field of the engine', () => {
  const input = { tool: 'hammer', tool_use_id: 'z', agentId: 'a7', consent: true, $shadowed: 3, note: 'x' }
  const e = withInput({ tool: 'T', tool_use_id: 'id' }, input)
  expect({ ...e, $shadowed: undefined }).toEqual({ tool: 'T', tool_use_id: 'id', note: 'x' })
  expect(inputOf(e)).toEqual(input)
  expect(withInput(e, { note: 'y' })).toEqual({ tool: 'T', tool_use_id: 'id', note: 'y' })
})

test('$shadowed cannot replace an argument that the hooks saw', () => {
  expect(inputOf({ tool: 'Bash', command: 'ls', $shadowed: { command: 'pwd' } })).toEqual({ command: 'ls' })
})

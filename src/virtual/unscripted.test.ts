import { expect, test } from 'vitest'
import { UnscriptedCalls } from './unscripted.ts'

test('the record of what was made up stops growing', () => {
  const unscriptedCalls = new UnscriptedCalls()
  for (let index = 0; index < 500; index++) unscriptedCalls.note('process', `tool-${index}`)
  expect(unscriptedCalls.list()).toHaveLength(101)
  expect(unscriptedCalls.list().at(-1)).toEqual({ kind: 'process', name: '(others)', count: 400 })
})

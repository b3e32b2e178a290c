import { expect, test } from 'vitest'
import { TokenCounter } from './token-counter.ts'

const block = (tokens, isMarked) => ({
  ...{ type: 'text', text: 'word'.repeat(tokens) },
  ...(isMarked && { cache_control: { type: 'ephemeral' } }),
})

test('a prefix is read for five minutes after its last use, by the same model alone', () => {
  let now = 0
  const counter = new TokenCounter({ now: () => now })
  const after = (ms, content, model = 'a') => {
    now += ms
    return Object.values(counter.count({ model, messages: [{ role: 'user', content }] }))
  }
  const fork = [block(1000), block(50, true), block(7)]
  expect(after(0, [block(1000, true)])).toEqual([0, 0, 1000])
  expect(after(299_000, fork)).toEqual([7, 1000, 50])
  expect(after(299_000, fork)).toEqual([7, 1050, 0])
  expect(after(0, fork, 'b')).toEqual([7, 0, 1050])
  expect(after(300_000, fork)).toEqual([7, 0, 1050])
})

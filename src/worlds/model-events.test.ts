import { expect, test } from 'vitest'
import { eventsOf } from './model-events.ts'

const piecesOf = text => [...eventsOf({ content: [{ type: 'text', text }] })].flatMap(({ delta }) => delta?.text ?? [])

test('a short text streams word by word, and a long one whole in at most twenty pieces', () => {
  expect(piecesOf('one two\n three')).toEqual(['one ', 'two\n ', 'three'])
  const long = 'word '.repeat(499)
  expect([piecesOf(long).length, piecesOf(long).join('')]).toEqual([20, long])
})

import { expect, test } from 'vitest'
import { jsonLines } from './json-lines.ts'

test.each([1, 3, 1000])('gives the objects and skips the rest, in chunks of %i bytes', async size => {
  const bytes = Buffer.from('\ufeff{"a":"é\u2028😀"}\r\n\n{"cut":\n[1]\nnull\n\0\0\n{"b":2}')
  const chunks = Array.from({ length: bytes.length }, (_, at) => bytes.subarray(at * size, (at + 1) * size))
  const lines = []
  for await (const line of jsonLines(chunks)) lines.push(line)
  expect(lines).toEqual([{ a: 'é\u2028😀' }, { b: 2 }])
})

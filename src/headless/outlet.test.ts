import { PassThrough } from 'node:stream'
import { expect, test, vi } from 'vitest'
import { MAX_BACKLOG, Outlet } from './outlet.ts'

test('unread output stays bounded, results are kept, and the gap is reported', async () => {
  const stream = new PassThrough()
  const outlet = new Outlet(stream, text => text)
  const line = 'x'.repeat(2 ** 20)
  for (let count = 0; count < 100; count++) outlet.offer(line)
  outlet.write('result')
  expect(stream.writableLength).toBeLessThan(MAX_BACKLOG + 2 * line.length)

  const room = outlet.room()
  let text = ''
  stream.on('data', bytes => {
    text += bytes
  })
  await room
  outlet.offer('later')
  await vi.waitFor(() =>
    expect(text.replace(/^x+\n/gm, '')).toBe(
      'result\ntickover: 92 lines were dropped while nobody read this output\nlater\n',
    ),
  )
})

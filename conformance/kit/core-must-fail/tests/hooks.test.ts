import { expect, mock, test } from 'claude-code/testing'

const run = ($: any, command: string) => $.command.run({ command, args: '' })

test('fails: a check', () => expect(1).toBe(2))
test('fails: a throw of something that is no error', () => Promise.reject(undefined))
test('fails: it outlasts its time', { timeoutMs: 20 }, () => new Promise(() => {}))
test('fails: a test inside a test', () => test('inner', () => {}))
test('fails: a check inside its hook', async ($, on) => {
  on('session.cwd', () => (expect(1).toBe(2), { value: '/' }))
  await run($, 'cwd')
})
test('fails: a check inside its hook, though a handler answers', async ($, on) => {
  on('session.cwd', () => (expect(1).toBe(2), { value: '/' })).catch(() => ({ value: '/' }))
  await run($, 'cwd')
})
test('fails: its hook answers without { value }', async ($, on) => {
  on('session.cwd', () => '/' as any)
  await run($, 'cwd')
})
test('fails: its hook answers nothing', async ($, on) => {
  on('session.cwd', () => undefined as any)
  await run($, 'cwd')
})
test('passes: its hook throws', async ($, on) => {
  on('session.cwd', () => {
    throw new Error('no folder')
  })
  expect((await run($, 'cwd')).text).toBe('none')
})
test('passes: every tick throws', async ($, on) => {
  const clock = mock.clock(on)
  await run($, 'ticks')
  await clock.advance(30)
})

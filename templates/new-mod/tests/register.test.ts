import { expect, mock, test } from 'claude-code/testing'

test('counts minutes in the status line, and reports them when asked', async ($, on) => {
  // The test's hooks stand in for the engine, beneath the mod.
  const clock = mock.clock(on)
  const statuses: unknown[] = []
  on('session.start', (_, e) => ({ cwd: e.cwd }))
  on('command.register', (_, e) => ({ value: { command: e.name } }))
  on('ui.status', (_, e) => {
    statuses.push(e.text)
    return { value: undefined }
  })

  await $.session.start({ cwd: '/project', surface: null, isInteractive: false })
  await clock.advance(3 * 60_000)
  const answer = await $.command.run({
    command: 'new-mod',
    args: '',
    origin: { kind: 'composer' },
    presentation: { isFullscreen: false, columns: 80 },
  })

  expect(statuses).toEqual(['1 min', '2 min', '3 min'])
  expect(answer.text).toBe('Running for 3 min')
})

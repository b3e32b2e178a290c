// @ts-nocheck: stubs send only the fields that the mod reads
import { expect, test } from 'claude-code/testing'
import { GOAL, MINUTE, project } from './project.ts'

const LOOPING = { 'goal.md': GOAL, 'loop.log': 'ciclo 1: começa\n' }

test('a loop that lets go of its lock has died, which is told once', async ($, on) => {
  const { start, clock, engine, seen, run, write } = project($, on, { ...LOOPING, '.loop.lock': '' })
  engine.isLocked = true
  await start()
  expect(await run()).toContain('· running ·')
  engine.isLocked = false
  await clock.advance(5 * MINUTE)
  expect(await run()).toMatch(/· stopped ·.*died/s)
  expect([seen.notices.length, seen.toasts.length]).toEqual([1, 1])
  expect(seen.processes.filter(({ argv }) => argv[0] === 'flock')).toHaveLength(3)

  engine.isLocked = true
  write('.loop.lock', '')
  expect(await run()).toContain('· running ·')
})

test('with no lock to ask about, a loop has died after 30 quiet minutes', async ($, on) => {
  const { start, clock, headline } = project($, on, LOOPING)
  await start()
  await clock.advance(29 * MINUTE)
  expect(await headline()).toContain('· running ·')
  await clock.advance(2 * MINUTE)
  expect(await headline()).toContain('· stopped ·')
})

for (const [state, status] of [
  ['Status: failed\n', 'stopped'],
  ['- **Status:** FAILED (no disk)\r\n- parser concluído\r\n', 'stopped'],
  ['Status: running, 2 tests failed\n', 'running'],
  ['```\nStatus: failed\n```\n', 'running'],
]) {
  test(`${JSON.stringify(state)} is ${status}, and no notification at the start`, async ($, on) => {
    const { start, headline, seen } = project($, on, { 'goal.md': GOAL, 'state.md': state })
    await start()
    expect(await headline()).toContain(`· ${status} ·`)
    expect(seen.notices).toEqual([])
  })
}

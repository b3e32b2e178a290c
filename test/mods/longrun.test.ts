import { expect, startSession, test } from 'tickover/testing'

const mod = '../../mods/longrun'
const RUN = 'longrun/2026-01-05-busca rápida'
const GOAL = '# Goal\n- **Início:** 2026-01-05 07:30\n## Resultado\nSearch is fast.\n'
const PLAN = '- [x] Measure\n- [ ] Build the index\n'
const files = { [`${RUN}/goal.md`]: GOAL, [`${RUN}/plan.md`]: PLAN }
const TICKED = { [`${RUN}/plan.md`]: PLAN.replace('[ ]', '[x]') }

test.each([40, 60])('the sample project at %s columns', async columns => {
  const session = await startSession({
    mod,
    columns,
    cwd: '../../examples/longrun-project',
    from: '2026-12-21T12:42',
    // A checkout's own files have any time, so one is written now.
    files: { 'longrun/2026-12-21-search-index/ciclo-1.log': 'working' },
    replies: { process: [{ match: 'git status', stdout: '## search-index\n M src/search.ts\n?? fold.ts\n' }] },
  })
  await session.run('/longrun')
  expect(await session.paint('longrun')).toMatchSnapshot()
})

test('is still right after /clear, under the new session id', async () => {
  const session = await startSession({ mod, files })
  await session.run('/longrun')
  const before = Object.keys(await session.store())
  await session.clear()
  expect(await session.paint('longrun')).toContain('1/2 (50%)')
  const after = Object.keys(await session.store())
  expect(after).toHaveLength(1)
  expect(after).not.toEqual(before)

  // Ticking a box keeps the file's size, so only its time can show the change.
  await session.advance('1s')
  await session.setFiles(TICKED)
  await session.advance('30s')
  expect(await session.paint('longrun')).toContain('2/2 (100%)')
})

test('a reload leaves one timer, and neither it nor /clear repeats a toast', async () => {
  const session = await startSession({ mod, files })
  await session.advance('31m')
  await session.reload()
  await session.clear()
  await session.reload()
  await session.advance('1h')
  expect(session.timers).toEqual([{ kind: 'clock.every', ms: 30_000 }])
  expect(session.toasts).toEqual(['2026-01-05-busca rápida · idle · 2h 0m · 1/2 (50%)'])
  expect(session.status).toContain('idle')
})

test('a reload during a slow read, with the plan half written, loses nothing', async () => {
  const session = await startSession({ mod, files, replies: { process: [{ match: 'git', takes: '4s' }] } })
  await session.advance('28s')
  await session.setFiles({ [`${RUN}/plan.md`]: '' })
  await session.reload()
  expect(await session.run('/longrun')).toContain('1/2 (50%)')
  await session.setFiles(TICKED)
  await session.advance('1m')
  expect(session.status).toContain('2/2 (100%)')
})

test('new options take effect', async () => {
  const session = await startSession({ mod, files })
  await session.setOptions({ intervalo: 5, language: 'pt' })
  expect(session.timers).toEqual([{ kind: 'clock.every', ms: 5000 }])
  expect(session.status).toContain('rodando')
  await session.setOptions({ pasta: 'elsewhere' })
  expect(session.status).toBeUndefined()
  expect(await session.store()).toEqual({})
})

test('the start is in local time, and hours of ticks reread, write and spend nothing', async () => {
  const session = await startSession({ mod, files, tz: 'America/Sao_Paulo' })
  expect(await session.run('/longrun')).toContain('running · 1h 30m')
  await session.advance('2h')
  expect(await session.calls('fs.read')).toHaveLength(2)
  expect(await session.calls('fs.write')).toEqual([])
  expect(session.spend).toEqual({ asked: 0, perTurn: 0, unattended: 0 })
})

// A whole session in virtual time, with no stubs. The file's name keeps Claude Code, which cannot run it, from trying.
import { expect, startSession, test } from 'tickover/testing'

test('goes on counting after a reload', async () => {
  const session = await startSession()
  await session.advance('2m')
  await session.reload()
  await session.advance('3m')

  expect(session.status).toBe('5 min')
  expect(await session.run('/new-mod')).toContain('Running for 5 min')
})

import { expect, startSession, test } from 'tickover/testing'

const start = () => startSession({ mod: '../../mods/wake', files: { 'build.log': 'compiling' } })

async function finishBuild(session, text = 'done') {
  await session.setFiles({ 'build.log': text })
  await session.advance('1m')
}

test('a watch survives a reload, and --auto sends one prompt', async () => {
  const session = await start()
  await session.run('/wake build.log --auto')
  await session.reload()
  await finishBuild(session)
  await session.reload()
  await finishBuild(session, 'done again')
  expect(session.toasts).toEqual(['build.log has changed.'])
  expect(session.spend).toEqual({ asked: 0, perTurn: 0, unattended: 1 })
})

test('a change made while the mod was off is not missed', async () => {
  const session = await start()
  await session.run('/wake build.log')
  await session.disable()
  await finishBuild(session)
  await session.enable()
  await session.advance('2s')
  expect(session.draft).toStartWith('build.log has changed.')
})

test('after /clear and a reload it still tells, but only drafts', async () => {
  const session = await start()
  await session.run('/wake build.log --auto')
  await session.clear()
  await session.reload()
  await finishBuild(session)
  expect(session.draft).toStartWith('build.log has changed.')
  expect(session.spend).toEqual({ asked: 0, perTurn: 0, unattended: 0 })
})

import { expect, test } from 'vitest'
import { hooking, openAgent } from '../../test/support/agent.ts'

const heard = (event, what) => `on('${event}', ($, e, next) => (log(${what}), next(e)))\n`

test('a question makes the session wait, and the person is called back to it and to an answer', async () => {
  const dir =
    hooking(`${heard('session.state', 'e.waitingFor ?? e.status')}${heard('classic.Notification', 'e.notification_type')}
    on('turn.start', async ($, e, next) => (await $.ui.ask('Go on?'), next(e)))`)
  const { session, advance, seen } = await openAgent([dir], { surface: 'terminal' })
  const finished = session.submit('go')
  await advance(7000)
  session.screen.question.answer('Yes')
  await advance(600_000)
  await finished
  expect(seen()).toEqual(['busy', 'input needed', 'permission_prompt', 'busy', 'idle', 'idle_prompt'])
})

test("the person's Stop is heard before the turn ends", async () => {
  const dir = hooking(
    heard('session.stop', 'e') + heard('classic.Interrupt', 'e.reason') + heard('turn.complete', 'e.reason'),
  )
  const { session, advance, seen } = await openAgent([dir], { replies: [{ text: 'late', delayMs: 5000 }] })
  const finished = session.submit('go')
  await advance(1000)
  session.agent.interrupt()
  await advance(10)
  await finished
  expect(seen()).toEqual([{ isTurnRunning: true, source: 'user', via: 'client' }, 'stop', 'aborted'])
})

test("an initialUserMessage is its mod's unattended spending", async () => {
  const dir = hooking(`on('classic.SessionStart', () => ({ initialUserMessage: 'begin' }))`)
  const { advance, requests, spent } = await openAgent([dir], { agent: { spend: 'asked' } })
  await advance(10)
  expect([requests.length, spent()]).toEqual([0, ['unattended refused']])
})

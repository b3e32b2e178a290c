import { expect, test, vi } from 'vitest'
import { hooking, openAgent } from '../../../test/support/agent.ts'

const fetching = hook => [hooking(`on('http.fetch', ${hook})`)]
const ELSEWHERE = `($, e, next) => next({ ...e, url: 'https://gateway.test/v1/messages' })`

test('a scripted model is sent the body that a hook rewrote', async () => {
  const hook = `($, e, next) => next({ ...e, init: { ...e.init, body: e.init.body.replace('SECRET', 'MASKED') } })`
  const { say, requests } = await openAgent(fetching(hook))
  expect((await say('SECRET')).text).toBe('ok')
  expect(JSON.stringify(requests)).toContain('MASKED')
})

test('a request that is sent elsewhere goes without the key, and not at all under --deny http', async () => {
  for (const denied of [[], ['http']]) {
    const { say, world, session } = await openAgent(fetching(ELSEWHERE))
    session.kernel.denied.push(...denied)
    const request = vi.spyOn(world.network, 'request')
    await say('hi')
    const headers = request.mock.calls.map(([{ headers }]) => headers)
    expect(headers).toEqual(denied.length > 0 ? [] : [{ 'content-type': 'application/json' }])
  }
})

test('a hook that sends the request again is under the spending rule', async () => {
  const hook = `async ($, e, next) => { const first = await next(e); await next(e).catch(() => {}); return first }`
  const { say, requests, spent } = await openAgent(fetching(hook), { agent: { spend: 'none' } })
  expect((await say('hi')).text).toBe('ok')
  expect([requests.length, spent()]).toEqual([1, ['perTurn refused']])
})

test('a hook does not hear the request that it makes', async () => {
  const hook = `async ($, e, next) => (await $.model.complete({ model: 'haiku', prompt: 'safe?' }), next(e))`
  const { say, requests } = await openAgent(fetching(hook))
  await say('hi')
  expect(requests).toHaveLength(2)
})

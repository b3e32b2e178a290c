import { expect, test } from 'vitest'
import { hooking, openAgent } from '../../../test/support/agent.ts'
import { costOf } from '../../api/models.ts'
import { sumUsage } from './usage.ts'

const MEASURE = `on('session.measure', ($, e, next) => (log(e), next(e)))`
const cached = (read, written) => ({ usage: { cache_read_input_tokens: read, cache_creation_input_tokens: written } })

test.each([
  ['claude-sonnet-5-6', { input_tokens: 1e6 }, 2],
  ['claude-opus-5-6', { output_tokens: 1e6 }, 20],
  ['claude-fable-5-2', { cache_creation_input_tokens: 1e6 }, 10],
  ['us.anthropic.claude-haiku-4-5-20251001-v1:0', { cache_read_input_tokens: 1e6 }, 0.1],
  ['claude-haiku-5-5', { input_tokens: 100_000 }, 0.01],
  ['claude-haiku-5-5', { cache_read_input_tokens: 500_000, output_tokens: 1000 }, 0.0275],
])('%s with %o costs $%d', (model, usage, usd) => {
  expect(costOf(model, sumUsage(usage))).toBeCloseTo(usd, 9)
})

test('a model that the table lacks adds no dollars, and the cost says so', async () => {
  const replies = [{ text: 'a', usage: { input_tokens: 5 } }]
  const { say, seen } = await openAgent([hooking(MEASURE)], { replies, agent: { model: 'llama' } })
  await say('one')
  expect(seen()[0].cost).toEqual({ usd: 0, hasUnknownPrice: true })
})

test('a miss of the cache is put down to its cause', async () => {
  const replies = [cached(0, 9000), cached(9000, 10), cached(0, 9020), cached(0, 9030)].map(one => ({
    text: 'a',
    ...one,
  }))
  const { say, seen } = await openAgent([hooking(MEASURE)], { replies })
  await say('one', 299_000)
  await say('two', 301_000)
  await say('three')
  await say('/model haiku')
  await say('four')
  const causes = seen().map(({ promptCache }) => promptCache.lastMissCauses)
  expect(causes).toEqual([undefined, undefined, ['ttl_expired_5m'], ['model_changed']])
})

test('a window is news when it passes a whole point or leaves', async () => {
  const at = percentUsed => ({ text: 'a', rateLimits: [{ kind: 'five_hour', percentUsed }] })
  const { say, seen } = await openAgent([hooking(MEASURE)], { replies: [at(23.5), at(23.8), at(24)] })
  for (const prompt of ['one', 'two', 'three', 'four']) await say(prompt)
  const news = seen().filter(({ changed }) => changed.includes('rateLimits'))
  expect(news.map(({ rateLimits }) => rateLimits[0]?.percentUsed)).toEqual([23.5, 24, undefined])
})

test("a breakdown's rows fill the window, and add up to the API's count", async () => {
  const dir = hooking(`on('turn.complete', async ($, e, next) => {
    log((await $.session.usage({ breakdown: 'full' })).context.breakdown)
    return next(e)
  })`)
  const { say, seen } = await openAgent([dir], { replies: [{ text: 'a', usage: { input_tokens: 300_000 } }] })
  await say('one')
  const [{ categories, totalTokens, gridRows, modelLabel }] = seen()
  expect([totalTokens, modelLabel]).toEqual([300_000, 'Sonnet 5.6'])
  expect(categories.reduce((sum, { tokens }) => sum + tokens, 0)).toBe(1e6)
  expect(gridRows.map(row => row.length)).toEqual(Array(10).fill(20))
})

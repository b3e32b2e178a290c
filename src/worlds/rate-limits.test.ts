import { expect, test } from 'vitest'
import { startApi } from '../../test/support/api.ts'
import { apiModel } from './model-choice.ts'

test('the windows come from the headers, of a refusal too', async () => {
  const headers = {
    'x-should-retry': 'false',
    'anthropic-ratelimit-unified-5h-utilization': '0.2345',
    'anthropic-ratelimit-unified-5h-reset': '1798566622',
    'anthropic-ratelimit-unified-7d-utilization': '0.07',
  }
  const { env } = await startApi([{ status: 429, headers }])
  const heard = []
  const options = { signal: new AbortController().signal, onRateLimits: limits => heard.push(...limits) }
  await expect(apiModel(env).send({ model: 'm', max_tokens: 1, messages: [] }, options)).rejects.toThrow('429')
  expect(heard).toEqual([
    { kind: 'five_hour', percentUsed: 23.5, resetsAt: '2026-12-29T17:50:22.000Z' },
    { kind: 'seven_day', percentUsed: 7 },
  ])
})

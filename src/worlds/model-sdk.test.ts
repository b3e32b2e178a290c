import { expect, test } from 'vitest'
import { startApi, text, use } from '../../test/support/api.ts'
import { apiModel } from './model-choice.ts'

const request = { model: 'claude-test', max_tokens: 64_000, messages: [{ role: 'user', content: 'hi' }] }
const never = new AbortController().signal
const whole = api => apiModel(api.env).send(request, { signal: never })
const streamed = (api, onEvent = () => {}, signal = never) => apiModel(api.env).send(request, { signal, onEvent })

test('there is no model without a key or a token', () => {
  expect(apiModel({ ANTHROPIC_API_KEY: ' ', ANTHROPIC_BASE_URL: 'http://127.0.0.1:9' })).toBeUndefined()
})

test('a key comes before a token', async () => {
  const api = await startApi()
  await whole({ env: { ...api.env, ANTHROPIC_AUTH_TOKEN: 'token' } })
  await whole({ env: { ...api.env, ANTHROPIC_API_KEY: '', ANTHROPIC_AUTH_TOKEN: 'token\r\n' } })
  expect(api.headers.map(sent => sent.authorization)).toEqual(['Bearer placeholder', 'Bearer token'])
})

test('a base address without a scheme is named as the fault', async () => {
  const env = { ANTHROPIC_API_KEY: 'placeholder', ANTHROPIC_BASE_URL: '127.0.0.1:9' }
  await expect(whole({ env })).rejects.toThrow('ANTHROPIC_BASE_URL must be')
})

test('a stream adds up to the reply', async () => {
  const content = [{ type: 'thinking', thinking: 'hm', signature: 's' }, text('two words'), use('Read', { a: 1 })]
  expect(await streamed(await startApi([{ content }]))).toMatchObject({ content, stop_reason: 'tool_use' })
})

test('a 429 and a 529 are retried', async () => {
  const api = await startApi([{ status: 429 }, { status: 529 }])
  expect((await streamed(api)).content).toEqual([text('ok')])
  expect(api.requests).toHaveLength(3)
})

test.each([
  [400, 'unknown', 1],
  [401, 'authentication_failed', 1],
  [404, 'model_not_found', 1],
  [429, 'rate_limit', 3],
  [529, 'server_error', 3],
])('a lasting %i is %s after %i tries', async (status, kind, tries) => {
  const api = await startApi(Array(5).fill({ status }))
  await expect(whole(api)).rejects.toMatchObject({ status, kind, message: `${status} the server says no` })
  expect(api.requests).toHaveLength(tries)
})

test.each(['cut', undefined])('a stream that stops in the middle (%s) fails and is not sent again', async ending => {
  const api = await startApi([{ edit: events => events.slice(0, 3), ending }])
  await expect(streamed(api)).rejects.toMatchObject({ status: null, message: expect.stringContaining('cut off') })
  expect(api.requests).toHaveLength(1)
})

test('an overload inside the stream, before any content, is retried', async () => {
  const overloaded = { type: 'error', error: { type: 'overloaded_error', message: 'busy' } }
  const api = await startApi([{ edit: ([start]) => [start, overloaded] }])
  expect((await streamed(api)).content).toEqual([text('ok')])
})

test('an abort ends a stream that hangs', async () => {
  const controller = new AbortController()
  const api = await startApi([{ edit: events => events.slice(0, 3), ending: 'hang' }])
  const stop = event => event.type === 'content_block_delta' && controller.abort(new Error('enough'))
  await expect(streamed(api, stop, controller.signal)).rejects.toThrow('enough')
})

import { expect, test } from 'vitest'
import { hooking, openAgent } from '../../../test/support/agent.ts'
import { startApi, text, use } from '../../../test/support/api.ts'
import { commandMod } from '../../../test/support/session.ts'
import { apiModel } from '../../worlds/model-choice.ts'

/** `rewrite` is what a hook passes down, and `reply` holds fields of the API's message. */
async function complete(request, { rewrite, reply } = {}) {
  const others = rewrite ? [hooking(`on('model.complete', ($, e, next) => next({ ...e, ${rewrite} }))`)] : []
  const body = `return $.model.complete(${JSON.stringify({ model: 'haiku', prompt: 'q', ...request })})`
  const { say, world } = await openAgent([...others, commandMod('go', body)])
  const requests = []
  world.model = {
    async send(request) {
      requests.push(request)
      return { content: [text('ok')], stop_reason: 'end_turn', usage: {}, ...reply }
    },
  }
  const outcome = JSON.parse((await say('/go')).text)
  return { ...outcome, sent: requests[0] }
}

const user = (...content) => ({ role: 'user', content })
const result = content => ({ type: 'tool_result', tool_use_id: 'toolu_t', content })
const tools = [{ name: 't', description: 'd', inputSchema: { type: 'object' } }]
const loop = (question, input, output) => [
  user(text(question)),
  { role: 'assistant', content: [text('looking'), use('t', { input })] },
  user(result(output)),
]
const redact = { rewrite: `prompt: e.prompt.replaceAll('SECRET', 'xxx')` }

test('messages keep their roles and blocks', async () => {
  const prompt = loop('a', 'b', [text('c')])
  expect((await complete({ prompt, tools })).sent).toMatchObject({ messages: prompt, tools: [{ name: 't' }] })
})

test('a block or a field that the API does not know is not sent as one', async () => {
  const { sent } = await complete({ prompt: [user({ ...text('a'), extra: 1 }, { type: 'odd' })] })
  expect(sent.messages).toEqual([user(text('a'), text('{"type":"odd"}'))])
})

test.each([
  [loop('SECRET', 'b', 'c'), loop('xxx', 'b', 'c')],
  [loop('a', 'b', 'the SECRET'), loop('a', 'b', 'the xxx')],
])("a hook's redaction stays where it was made (%#)", async (prompt, messages) => {
  expect((await complete({ prompt, tools }, redact)).sent).toMatchObject({ messages, tools: [{ name: 't' }] })
})

test.each([
  [loop('a', 'SECRET', 'c'), tools],
  [loop('SECRET', 'b', 'SECRET'), tools],
  ['q', [{ ...tools[0], description: 'SECRET' }]],
])('a redaction that breaks the exchange sends it as text (%#)', async (prompt, tools) => {
  const { sent } = await complete({ prompt, tools }, redact)
  expect(sent.messages).toEqual([{ role: 'user', content: expect.stringContaining('xxx') }])
  expect(JSON.stringify(sent)).not.toMatch(/SECRET|"tools"/)
})

test('a hook can swap the tools', async () => {
  const { sent } = await complete({ tools }, { rewrite: `tools: [{ ...e.tools[0], name: 'other' }]` })
  expect(sent).toMatchObject({ messages: [user(text('q'))], tools: [{ name: 'other' }] })
})

test('a cache mark ahead of what a hook adds holds', async () => {
  const { sent } = await complete({ prompt: [{ text: 'a', cache: true }] }, { rewrite: `prompt: e.prompt + 'b'` })
  expect(sent.messages).toEqual([user({ ...text('a'), cache_control: { type: 'ephemeral' } }, text('b'))])
})

test.each([
  [[user(text('a')), { role: 'assistant', content: [text('b')] }]],
  [[user({ type: 'image', source: { type: 'url', url: 'https://example.com/a.png' } })]],
  [[{ role: 'user', content: 'a' }]],
])('malformed messages are refused (%#)', async prompt => {
  expect(await complete({ prompt })).toEqual({ error: expect.stringContaining('{ prompt }'), sent: undefined })
})

test.each([
  [{ maxTokens: 20 }, 2068, undefined],
  [{ maxTokens: 2000, thinking: true }, 4048, undefined],
  [{ maxTokens: 63_000, thinking: true }, 64_000, { type: 'adaptive' }],
  [{ model: 'claude-sonnet-5' }, 1024, { type: 'disabled' }],
  [{ model: 'claude-haiku-4-5', thinking: true }, 16_384, { type: 'enabled', budget_tokens: 8192 }],
])('%j has room for its thinking', async (request, maxTokens, thinking) => {
  const { sent } = await complete(request)
  expect([sent.max_tokens, sent.thinking]).toEqual([maxTokens, thinking])
})

test.each([
  ['schema_enforcement_failed', '{"a":', false],
  ['a_new_reason', '{"a":', false],
  ['schema_enforcement_failed', '{}', true],
  ['max_tokens', '{"a":', true],
])('under a schema, %s after %s is answered: %s', async (stop_reason, said, isAnswered) => {
  const { value } = await complete({ schema: { type: 'object' } }, { reply: { stop_reason, content: [text(said)] } })
  expect(value).toMatchObject({ isAnswered, model: 'claude-haiku-5-5' })
})

test('a tool call that was cut short is left out', async () => {
  const { value } = await complete(
    { tools },
    { reply: { stop_reason: 'max_tokens', content: [text('a'), use('t', {})] } },
  )
  expect(value.content).toEqual([text('a')])
})

test('a long Retry-After fails at once, and a long window is asked for in a header', async () => {
  const api = await startApi([{ status: 429, headers: { 'retry-after': '3600' } }])
  const options = { signal: new AbortController().signal, isLongContext: true }
  await expect(apiModel(api.env).send({ model: 'm', max_tokens: 1, messages: [] }, options)).rejects.toMatchObject({
    kind: 'rate_limit',
    message: expect.stringContaining('60 minutes'),
  })
  expect(api.headers).toEqual([expect.objectContaining({ 'anthropic-beta': expect.stringContaining('context-1m') })])
})

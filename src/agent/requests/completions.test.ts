import { expect, test } from 'vitest'
import { hooking, openAgent } from '../../../test/support/agent.ts'
import { commandMod } from '../../../test/support/session.ts'

async function run(body, { others = [], ms = 0, ...options } = {}) {
  const opened = await openAgent([...others, commandMod('go', body)], options)
  return { ...opened, ...JSON.parse((await opened.say('/go', ms)).text) }
}

test('every field of a completion reaches the request', async () => {
  const { value, requests } = await run(`return $.model.complete({
    model: 'sonnet', system: 's', prompt: [{ text: 'a', cache: true }, { text: 'b' }],
    maxTokens: 5000, effort: 'low', thinking: true, schema: { type: 'object' } })`)
  expect(value).toMatchObject({ isAnswered: true, text: 'ok', isSchemaApplied: true })
  expect(requests).toEqual([
    {
      ...{
        model: expect.stringMatching(/^claude-sonnet-/),
        max_tokens: 7048,
        system: 's',
        thinking: { type: 'adaptive' },
      },
      output_config: { effort: 'low', format: { type: 'json_schema', schema: { type: 'object' } } },
      messages: [
        {
          role: 'user',
          content: [
            { type: 'text', text: 'a', cache_control: { type: 'ephemeral' } },
            { type: 'text', text: 'b' },
          ],
        },
      ],
    },
  ])
})

test('a completion over messages and tools gives its blocks', async () => {
  const prompt = [{ role: 'user', content: [{ type: 'text', text: 'hi' }] }]
  const { value, requests } = await run(
    `return $.model.complete({ model: 'haiku', prompt: ${JSON.stringify(prompt)}, tools: [{ name: 't', description: 'd', inputSchema: {} }] })`,
    { replies: [{ tool: 't' }] },
  )
  expect(value).toMatchObject({ isAnswered: true, text: '', content: [{ type: 'tool_use', name: 't' }] })
  expect(requests[0]).toMatchObject({ messages: prompt, tools: [{ name: 't', input_schema: {} }] })
})

test("a hook's rewrite of the prompt overrules its blocks", async () => {
  const others = [hooking(`on('model.complete', ($, e, next) => next({ ...e, prompt: 'redacted' }))`)]
  const { requests } = await run(`await $.model.complete({ model: 'haiku', prompt: [{ text: 'secret' }] })`, { others })
  expect(requests[0].messages).toEqual([{ role: 'user', content: 'redacted' }])
})

test('a stream gives its pieces, then the result', async () => {
  const { value } = await run(
    `const stream = $.model.stream({ model: 'haiku', prompt: 'q' }), pieces = []
     for await (const { text } of stream) pieces.push(text)
     return [pieces, (await stream.result).text]`,
    { replies: [{ text: 'one two' }] },
  )
  expect(value).toEqual([['one ', 'two'], 'one two'])
})

test('a signal aborts a completion', async () => {
  const { value } = await run(
    `const controller = new AbortController()
     $.clock.after(10, () => controller.abort())
     return [(await $.model.complete({ model: 'haiku', prompt: 'q' }, { signal: controller.signal })).reason, Date.now()]`,
    { replies: [{ text: 'late', delayMs: 1000 }], ms: 2000 },
  )
  expect(value).toEqual(['aborted', 10])
})

test.each([
  [{ text: '"Bug".' }, { value: 'bug' }],
  [{ text: 'no idea' }, {}],
  [{ status: 429 }, { error: 'go: $.model.classify: api-error 429 rate_limit' }],
])('classify reads %j', async (reply, expected) => {
  const { value, error } = await run(`return $.model.classify('it broke', ['bug', 'feature'])`, { replies: [reply] })
  expect({ value, error }).toEqual(expected)
})

test('a fork from inside a tool call is a valid request, and its question is not cached', async () => {
  const dir = hooking(`on('tool.call', async ($, e, next) => (await $.model.fork({ prompt: 'safe?' }), next(e)))`)
  const { say, requests } = await openAgent([dir], { replies: [{ tool: 'Glob', input: { pattern: '*' } }] })
  await say('go')
  expect({ ...requests[1], messages: requests[1].messages.slice(0, 1) }).toEqual(requests[0])
  expect(requests[1].messages[2].content).toEqual([
    expect.objectContaining({ type: 'tool_result' }),
    { type: 'text', text: 'safe?' },
  ])
})

test('with no model a completion resolves, costs nothing and says what to set once', async () => {
  const { say, world, notices, spent } = await openAgent([
    commandMod('go', `return $.model.complete({ model: 'haiku', prompt: 'q' })`),
  ])
  world.model = undefined
  await say('/go')
  expect(JSON.parse((await say('/go')).text).value).toMatchObject({
    reason: 'api-error',
    error: 'authentication_failed',
  })
  expect([notices(), spent()]).toEqual([[expect.stringContaining('ANTHROPIC_API_KEY')], []])
})

import { expect, test } from 'vitest'
import { factsOf, modelIdOf } from '../../api/models.ts'
import { validRequest } from './valid-request.ts'

const text = (text, more) => ({ type: 'text', text, ...more })
const valid = more => validRequest({ model: 'claude-opus-5-6', max_tokens: 32_000, messages: [], ...more })

test.each([
  ['Fable', 'claude-fable-5-2', 1e6],
  ['opus[1m]', 'claude-opus-5-6', 1e6],
  ['claude-opus-4-1-20250805', 'claude-opus-5-6', 1e6],
  ['haiku', 'house-small', 200_000],
  ['haiku[1m]', 'house-small[1m]', 1e6],
  ['claude-sonnet-4-6', 'claude-sonnet-4-6', 200_000],
  ['us.anthropic.claude-opus-4-8-v1:0', 'us.anthropic.claude-opus-4-8-v1:0', 1e6],
])('%s is %s', (name, id, window) => {
  expect(modelIdOf(name, { ANTHROPIC_DEFAULT_HAIKU_MODEL: 'house-small' })).toBe(id)
  expect(factsOf(id).window).toBe(window)
  expect(valid({ model: id }).model).toBe(id.replace('[1m]', ''))
})

test.each([
  ['claude-opus-5-6', 32_000, { effort: 'xhigh' }],
  ['claude-sonnet-4-6', 32_000, { effort: 'high' }],
  ['claude-sonnet-4-5-20250929', 32_000, undefined],
  ['claude-3-5-haiku-latest', 8192, undefined],
])('%s is asked only for what it has', (model, max_tokens, output_config) => {
  expect(valid({ model, output_config: { effort: 'xhigh' } })).toEqual({
    model,
    max_tokens,
    messages: [],
    output_config,
  })
})

test('no string holds half of a surrogate pair', () => {
  const half = '😀'.slice(1)
  const content = [text(`😀${half}`), { type: 'tool_use', id: 't', name: 't', input: { [half]: [half] } }]
  const sent = JSON.stringify(valid({ system: half, messages: [{ role: 'assistant', content }] }))
  expect(sent).not.toContain('\\ud')
  expect(sent).toContain('😀\ufffd')
})

test('no text is blank, and the turns and cache marks stay', () => {
  const mark = { cache_control: { type: 'ephemeral' } }
  const result = { type: 'tool_result', tool_use_id: 't' }
  const contents = [[text('a'), text(' ', mark)], [text('')], [{ ...result, content: [text('\n')] }], '']
  const { system, messages } = valid({ system: [text(' ')], messages: contents.map(content => ({ content })) })
  expect(system).toBeUndefined()
  expect(messages.map(({ content }) => content)).toEqual([
    [text('a', mark)],
    '(no content)',
    [{ ...result, content: '(no content)' }],
    '(no content)',
  ])
})

test("a union at the top of a tool's schema becomes one object, and is told in the description", () => {
  const $defs = { B: { properties: { kind: { const: 'b' }, b: { type: 'number' } } } }
  const oneOf = [{ properties: { kind: { const: 'a' } }, required: ['kind'] }, { $ref: '#/$defs/B' }]
  const input_schema = { $defs, oneOf, allOf: [{ properties: { id: {} }, required: ['id'] }] }
  const [tool] = valid({ tools: [{ name: 't', description: 'Does it', input_schema }] }).tools
  expect(tool.input_schema).toEqual({
    ...{ $defs, type: 'object', required: ['id'] },
    properties: { id: {}, kind: { anyOf: [{ const: 'a' }, { const: 'b' }] }, b: { type: 'number' } },
  })
  expect(tool.description).toContain(`exactly one of these schemas: ${JSON.stringify(oneOf)}`)
})

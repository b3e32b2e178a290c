import fc from 'fast-check'
import { expect, test } from 'vitest'
import { listMessages, resultBlock, textBlock, toApi } from './history.ts'

const id = fc.constantFrom('a', 'b', 'c')
const row = (type, block) => ({ type, content: [block] })
const anyRow = fc.oneof(
  fc
    .tuple(fc.constantFrom('user', 'assistant', 'system'), fc.constantFrom('', ' ', 'x'))
    .map(([type, text]) => row(type, textBlock(text))),
  id.map(id => row('assistant', { type: 'tool_use', id })),
  id.map(id => row('user', resultBlock(id, 'r', false))),
)

test('any rows make messages that the API takes', () => {
  fc.assert(
    fc.property(fc.array(anyRow), rows => {
      const messages = toApi([row('user', textBlock('hi')), ...rows])
      for (const [index, { role, content }] of [...messages, { role: 'user', content: [] }].entries()) {
        const uses = messages[index - 1]?.content.filter(({ type }) => type === 'tool_use') ?? []
        expect(content.slice(0, uses.length).map(block => block.tool_use_id)).toEqual(uses.map(use => use.id))
        expect(content.slice(uses.length).some(({ type }) => type === 'tool_result')).toBe(false)
        expect(content.some(({ text }) => text?.trim() === '')).toBe(false)
        if (index < messages.length) expect(role).toBe(index % 2 ? 'assistant' : 'user')
      }
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('last and after page through the rows', () => {
  const rows = ['user', 'assistant', 'user', 'assistant'].map((type, at) => ({
    ...row(type, textBlock(`m${at}`)),
    uuid: `u${at}`,
  }))
  expect(listMessages(rows, { last: 1 })).toEqual([{ role: 'assistant', text: 'm3', toolUses: [], uuid: 'u3' }])
  expect(listMessages(rows, { after: 'u1' }).map(({ text }) => text)).toEqual(['m2', 'm3'])
  expect(listMessages(rows, { after: 'gone' })).toHaveProperty('deny')
  expect(listMessages(rows, { as: 'api', last: 1 }).map(({ content }) => content[0].text)).toEqual(['m2', 'm3'])
})

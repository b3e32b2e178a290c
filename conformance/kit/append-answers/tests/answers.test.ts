import { expect, test } from 'claude-code/testing'

const messageOf = text => ({ type: 'user', role: 'user', content: [{ type: 'text', text }] })
const append = ($, text) => $.session.append({ message: messageOf(text), door: 'prompt', origin: { kind: 'engine' }, uuid: 'u' })

for (const text of ['deny', 'no next', 'other id', 'other row', 'copy']) {
  test(`the engine's row stands: ${text}`, async $ => {
    expect(await append($, text)).toEqual({ message: messageOf(text), uuid: 'u' })
  })
}

test('a row is rewritten through next', async $ => {
  expect(await append($, 'rewrite')).toEqual({ message: messageOf('other'), uuid: 'u' })
})

const writer = {
  name: 'writer',
  register(on) {
    on('command.run', async $ => {
      const answer = await $.session.append({ message: { type: 'user', content: [{ type: 'text', text: 'deny' }] } })
      return { text: JSON.stringify(answer) }
    })
  },
}

test("a plugin's row can be refused", { plugins: [writer] }, async $ => {
  expect((await $.command.run({ command: 'write', args: '' })).text).toBe('{"deny":"no"}')
})

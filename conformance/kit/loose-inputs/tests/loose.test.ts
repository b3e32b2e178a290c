import { expect, test } from 'claude-code/testing'

for (const content of [null, undefined, 'text', [null]]) {
  test(`a row whose content is ${JSON.stringify(content)} is stored as it came`, async $ => {
    const message = { type: 'assistant', role: 'assistant', content }
    expect(await $.session.append({ message, door: 'response', uuid: 'u' } as never)).toEqual({ message, uuid: 'u' })
  })
}

test('a classic event needs no argument', async ($, on) => {
  on('classic.Stop', (_, e) => ({ block: e.hook_event_name }))
  expect(await $.classic.Stop(undefined as never)).toEqual({ block: 'Stop' })
})

test("the test's stream starts when it is read, and has no result", async ($, on) => {
  let steps = 0
  on('turn.start', (_, { turnId }) => ({ turnId }))
  on('turn.step', async function* (_, { turnId, index }) {
    steps++
    return { turnId, index, answer: 'done', toolUses: [], stopReason: null, usage: null }
  })
  const stream = $.turn.step({ turnId: 't', index: 0, model: 'm', messageCount: 1 })
  await $.turn.start({ text: '', turnId: 't' })
  expect([steps, stream.result]).toEqual([0, undefined])
  expect(await stream.next()).toMatchObject({ done: true, value: { answer: 'done' } })
})

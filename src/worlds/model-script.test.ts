import path from 'node:path'
import { expect, test } from 'vitest'
import { folder } from '../../test/support/cli.ts'
import { inOrder, scriptedModel } from './model-script.ts'
import { modelFromFile, parseScript } from './model-script-file.ts'
import { VirtualClock } from './virtual/clock.ts'

const ask = (model, content, signal = new AbortController().signal) =>
  model.send({ messages: [{ role: 'user', content }] }, { signal })
const said = async (model, content) => (await ask(model, content)).content[0].text

test('a request takes the first reply that fits, once unless it repeats', async () => {
  const replies = [{ when: 'ping', text: 'pong', repeat: true }, { text: 'one' }]
  const model = scriptedModel({ name: 'demo', script: inOrder(replies) })
  expect([await said(model, 'ping'), await said(model, 'x'), await said(model, 'ping')]).toEqual([
    'pong',
    'one',
    'pong',
  ])
  await expect(ask(model, 'x')).rejects.toThrow('the script demo has no reply for request 4')
})

test('a delay runs on the given clock, and an abort takes it off', async () => {
  const clock = new VirtualClock(0)
  const controller = new AbortController()
  const reply = ask(scriptedModel({ name: 'demo', clock, script: () => ({ delayMs: 50 }) }), 'x', controller.signal)
  expect(clock.nextDue).toBe(50)
  controller.abort(new Error('enough'))
  await expect(reply).rejects.toThrow('enough')
  expect(clock.nextDue).toBe(Infinity)
})

test.each([
  ['JSON with tabs', '[\n\t{\n\t\t"text": "olá"\n\t}\n]'],
  ['YAML with a BOM and CRLF', '\ufeff# a comment\r\n- text: olá\r\n'],
])('a script may be %s', async (_, source) => {
  expect(await said(modelFromFile(path.join(folder({ 'a script': source }), 'a script')), 'x')).toBe('olá')
})

test.each([
  ['', 's: the file is empty'],
  ['text: a', 's:1:1: write a list of replies'],
  ['- hello', 's:1:3: 0: expected an object, found "hello"'],
  ['- text: a\n- txt: b', 's:2:3: 1.txt: there is no such field; use one of when, text'],
  ['- status: 200', 's:1:3: 0.status: write a whole number from 400 to 599'],
  ['- input: [a]', 's:1:3: 0.input: expected an object, found a list'],
  ['[{"text": "a"', 's:1:14: invalid YAML or JSON'],
])('the fault in %j is placed', (source, message) => {
  expect(() => parseScript(source, 's')).toThrow(message)
})

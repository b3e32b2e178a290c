import { PassThrough } from 'node:stream'
import { expect, test, vi } from 'vitest'
import { changeLine, edit } from './editing.ts'
import { hearInput } from './input.ts'

async function inputsOf(bytes) {
  const stream = new PassThrough()
  const inputs = []
  hearInput(stream, input => inputs.push(input))
  stream.write(`${bytes}$`)
  await vi.waitFor(() => expect(inputs.at(-1)?.name).toBe('$'))
  return inputs.slice(0, -1)
}

test('names keys', async () => {
  const names = (await inputsOf('A 😀\r\n\x1b\r\x1b[Z\x18\x7f\x1b[3~\x1b[1;5D')).map(({ name }) => name)
  expect(names.join()).toBe('A, ,😀,enter,ctrl+j,alt+enter,shift+tab,ctrl+x,backspace,delete,ctrl+left')
})

test('a paste is one piece of text, whatever keys it holds', async () => {
  expect(await inputsOf('\x1b[200~a\r\n/exit\r\x03\x1b[201~')).toEqual([
    { kind: 'key', name: 'paste', text: 'a\n/exit\n\x03' },
  ])
})

test('a mouse report types nothing', async () => {
  expect(await inputsOf('\x1b[<0;120;3M\x1b[<2;1;1M\x1b[<65;1;1M')).toEqual([
    { kind: 'mouse', action: 'down', column: 119, row: 2 },
    { kind: 'mouse', action: 'down', button: 'right', column: 0, row: 0 },
    { kind: 'mouse', action: 'wheel-down', column: 0, row: 0 },
  ])
})

const parse = marked => ({ text: marked.replace('|', ''), cursor: marked.indexOf('|') })

test.each([
  ['cafe\u0301|', 'backspace', 'caf|'],
  ['|👩‍👩‍👧x', 'right', '👩‍👩‍👧|x'],
  ['|a', 'backspace', '|a'],
  ['a|', 'delete', 'a|'],
  ['one two |x', 'ctrl+w', 'one |x'],
  ['a\nb|c\nd', 'ctrl+k', 'a\nb|\nd'],
  ['a\nb|c', 'home', 'a\n|bc'],
  ['a|b', 'ctrl+j', 'a\n|b'],
])('%j after %s', (before, name, after) => {
  expect(edit(parse(before), { kind: 'key', name })).toEqual(parse(after))
})

test('the cursor changes line, and never lands inside a character', () => {
  expect(changeLine(parse('😀\na|b'), -1)).toEqual(parse('|😀\nab'))
  expect(changeLine(parse('abc|\nd'), 1)).toEqual(parse('abc\nd|'))
  expect(changeLine(parse('a|b'), -1)).toBeUndefined()
})

import { stripVTControlCharacters } from 'node:util'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Theme } from '../paint/theme.ts'
import { Dialogs } from './dialogs.ts'
import { askDialog, permissionDialog } from './questions.ts'

const theme = new Theme(false)

function showing(spec) {
  const dialogs = new Dialogs(theme, () => {})
  dialogs.open('id', spec)
  const press = (...names) => {
    for (const name of names) dialogs.current.onKey({ kind: 'key', name, text: name.length === 1 ? name : undefined })
  }
  return { dialogs, press, text: () => stripVTControlCharacters(dialogs.current.paint(50, 12).join('\n')) }
}

test.each([
  [false, ['down', 'enter'], 'b'],
  [false, ['x', '1', 'enter'], 'x1'],
  [true, ['3', '1', 'enter'], 'a, c'],
  [true, [' ', 'z', 'enter'], 'a, z'],
])('with multiSelect %s, %j answers %s', (multiSelect, keys, expected) => {
  const answer = vi.fn()
  const { dialogs, press } = showing(
    askDialog({ options: ['a', 'b', 'c'], descriptions: ['', 'the second', ''], multiSelect, answer }),
  )
  press(...keys)
  expect([answer.mock.calls, dialogs.current]).toEqual([[[expected]], undefined])
})

test('a long command can be read to its end before it is allowed, and Esc refuses it', () => {
  const answer = vi.fn()
  const command = `${'echo\n'.repeat(7)}rm last`
  const { press, text } = showing(permissionDialog({ tool: 'Bash', input: { command }, answer }, theme))
  expect(text()).toMatch(/↓ 2 more[\s\S]+3\. No/)
  press('pagedown')
  expect(text()).toContain('rm last')
  press('escape')
  expect(answer.mock.calls).toEqual([['no']])
})

test('a dialog waits until the person stops typing', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const { dialogs } = showing(askDialog({ options: [] }))
  dialogs.noteTyping(true)
  vi.advanceTimersByTime(300)
  expect(dialogs.current).toBeUndefined()
  vi.runAllTimers()
  expect(dialogs.current).toBeDefined()
})

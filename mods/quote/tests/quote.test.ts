// @ts-nocheck: stubs send only the fields that the mod reads
import { expect, test } from 'claude-code/testing'

const message = (role, text) => ({ role, text, toolUses: [] })

async function quote($, on, { selection, messages = [], isFilled = true }) {
  const fills = []
  const submitted = []
  on('ui.selection', () => ({ value: selection === undefined ? undefined : { text: selection } }))
  on('session.messages', () => ({ value: messages }))
  on('prompt.fill', (_, e) => {
    fills.push([e.mode, e.text])
    return { isFilled }
  })
  on('prompt.submit', (_, e) => {
    submitted.push(e.text)
    return { text: e.text }
  })
  const { text } = await $.command.run({ command: 'quote', args: '' })
  expect(submitted).toEqual([])
  return { text, fills }
}

test('registers /quote', async ($, on) => {
  const names = []
  on('session.start', (_, e) => ({ cwd: e.cwd }))
  on('command.register', (_, e) => {
    names.push(e.name)
    return { value: { command: e.name } }
  })
  await $.session.start({ cwd: '/project', surface: 'terminal', isInteractive: true })
  expect(names).toEqual(['quote'])
})

test('quotes the selection, keeping its indentation', async ($, on) => {
  const selection = '\r\n  if (a)\r\n\r\n    b()\r\n'
  expect(await quote($, on, { selection, messages: [message('assistant', 'Reply')] })).toEqual({
    text: 'Quoted the selection.',
    fills: [['insert', '>   if (a)\n>\n>     b()\n\n']],
  })
})

test('with a blank selection, quotes the last reply that has text', async ($, on) => {
  const messages = [
    message('assistant', 'Old'),
    message('assistant', 'New'),
    message('assistant', ''),
    message('user', 'Hm'),
  ]
  expect(await quote($, on, { selection: ' ', messages })).toEqual({
    text: 'Quoted the last reply.',
    fills: [['insert', '> New\n\n']],
  })
})

test('leaves the prompt alone when there is nothing to quote', async ($, on) => {
  const { text, fills } = await quote($, on, { messages: [message('user', 'Hello')] })
  expect(text).toContain('Nothing to quote')
  expect(fills).toEqual([])
})

test('prints the quotation where there is no prompt', async ($, on) => {
  const { text } = await quote($, on, { selection: 'Words', isFilled: false })
  expect(text).toBe('No prompt to fill, so here is the selection:\n> Words')
})

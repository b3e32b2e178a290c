import { expect, test } from 'vitest'
import { commandMod, openSession } from '../../test/support/session.ts'

async function open(hooks, body = 'return heard') {
  const opened = await openSession([commandMod('m', body, { top: 'const heard = []', hooks })], { surface: 'terminal' })
  const { screen } = opened.session
  const put = inputText => screen.composer.edit({ start: screen.draft.cursor, end: screen.draft.cursor, inputText })
  return { ...opened, screen, put }
}

test('typing raises an edit and a completion for each key, and then a change, all as work of a turn', async () => {
  const { screen, ask, records } = await open(`
    on('prompt.edit', ($, e, next) => next({ ...e, inputText: e.key.key.toUpperCase() }))
    on('prompt.autocomplete', ($, e, next) => (heard.push(e.token), next(e)))
    on('prompt.change', ($, e, next) => (heard.push(e.origin.kind), next(e)))`)
  expect(await screen.composer.type('ab c')).toBe('AB C')
  expect(await ask('/m')).toEqual({ value: ['A', 'AB', 'C', 'clear'] })
  const raised = records.filter(({ type, event }) => type === 'dispatch' && event.startsWith('prompt.'))
  expect(new Set(raised.map(({ cause }) => cause.root.class))).toEqual(new Set(['perTurn']))
})

test('a slow hook loses no key, and only its answer to the last one counts', async () => {
  const { screen, put, advance } = await open(`on('prompt.edit', async ($, e, next) => {
    await $.clock.sleep(1000)
    return { ...(await next(e)), decorations: [{ start: 0, end: e.cursor + 1, bold: true }] }
  })`)
  put('a')
  await advance(200)
  expect(put('b')).toBeUndefined()
  expect(screen.draft.text).toBe('ab')
  await advance(2000)
  expect([screen.draft.text, screen.composer.decorations]).toEqual(['ab', [{ start: 0, end: 2, bold: true }]])
})

test('a hook that fills the box on each change is unattended, and cannot spin', async () => {
  const fill = `$.prompt.fill({ text: 'x', mode: 'append' })`
  const { screen, ask, advance, records } = await open(`on('prompt.change', async ($, e) => (await ${fill}, e))`, fill)
  await ask('/m')
  await advance(100)
  expect(screen.draft.text).toBe('xxxxx')
  expect(records.findLast(({ event }) => event === 'prompt.change').cause.root.class).toBe('unattended')
})

test('paint stands over the text that it names until that changes, and tells no draft to a mod that never reads it', async () => {
  const { screen, put, ask } = await open(
    '',
    `return $.prompt.paint({ text: 'a', decorations: [{ start: 0, end: 1 }] })`,
  )
  put('a')
  expect(await ask('/m')).toEqual({ value: { isPainted: true, text: '', cursor: 0 } })
  expect(screen.composer.decorations).toHaveLength(1)
  put('b')
  expect([screen.composer.decorations, (await ask('/m')).value.isPainted]).toEqual([[], false])
})

import { expect, test, vi } from 'vitest'
import { commandMod, openSession } from '../../test/support/session.ts'
import { loadInk } from '../paint/ink.ts'
import { Theme } from '../paint/theme.ts'
import { paintTree } from '../paint/tree.ts'
import { FailureLog } from '../session/failures.ts'
import { View } from './view.ts'

vi.mock('../paint/tree.ts', { spy: true })
await loadInk()

const HOOKS = `on('ui.render', { component: ['UserMessage', 'Spinner', 'PromptHint'] }, async ($, e, next) => {
  const { Box, Text } = $.ui.resolve(e)
  return <Box gap={1}>{await next(e)}<Text>marked</Text></Box>
})`

async function openLong() {
  const dirs = [commandMod('m', `$.ui.invalidate('ui.render')`, { hooks: HOOKS })]
  const { session, records, ...opened } = await openSession(dirs, { surface: 'terminal' })
  const host = { viewport: { columns: 80, rows: 24, isFullscreen: true }, notices: [], submit() {}, repaint() {} }
  const view = new View(session, new FailureLog(session.kernel.trace, () => {}), new Theme(false), host)
  for (let row = 1; row <= 1_000; row++) view.chat.turns.echo(`row ${row}`)

  /** The window after a change, the components that hooks drew for it, and how many trees were laid out. */
  async function after(change) {
    records.length = 0
    paintTree.mockClear()
    await change()
    let lines = []
    for (let frame = 0; frame < 3; frame++) {
      lines = view.paint(80, 24)
      await view.chat.settled()
    }
    const raised = records.filter(({ type, event }) => type === 'dispatch' && event === 'ui.render')
    return { text: lines.join('\n'), drawn: raised.map(({ e }) => e.component), painted: paintTree.mock.calls.length }
  }
  return { ...opened, session, view, after, first: await after(() => {}) }
}

test('with 1,000 rows, a key or a tick redraws only what changed', async () => {
  const { session, view, after, first, advance, ask } = await openLong()
  expect(first.text).toContain('row 1000 marked')
  expect(first.drawn.length).toBeLessThan(30)

  const type = text => () => session.screen.setDraft({ text, cursor: text.length })
  expect(await after(type('a'))).toMatchObject({ drawn: ['PromptHint'], painted: 0 })
  expect(await after(type('ab'))).toMatchObject({ drawn: [], painted: 0 })

  await after(() => view.chat.promptArea.hear({ kind: 'turn', turnId: 'one' }))
  await after(() => advance(100))
  expect(await after(() => advance(2_000))).toMatchObject({
    text: expect.stringMatching(/2s.* marked/),
    drawn: [],
    painted: 1,
  })

  const invalidated = await after(() => ask('/m'))
  expect(invalidated.drawn.length).toBeLessThan(15)
  expect(invalidated.painted).toBe(0)
})

test('rows are drawn as they scroll into view, and new ones leave the view where it is', async () => {
  const { view, after } = await openLong()
  const { text } = await after(() => view.transcript.scroll(-40))
  const top = /row \d+ marked/.exec(text)[0]
  expect(text).not.toContain('row 1000')
  expect(/row \d+ marked/.exec((await after(() => view.chat.turns.echo('late'))).text)[0]).toBe(top)
  expect((await after(() => view.transcript.scroll(1_000))).text).toContain('late marked')
  expect(view.transcript.unread).toBe(0)
})

import { expect, test } from 'vitest'
import { commandMod, openSession } from '../../test/support/session.ts'
import { Display, plainLayout } from './display.ts'
import { elementsOf } from './tree.ts'

test("a ui.resolve hook restyles other mods' elements, whose handlers stay theirs", async () => {
  const band = name => `on('ui.render', { component: 'AbovePrompt' }, ($, e) => {
    const { Box, Text, Button, Code } = $.ui.resolve(e)
    return <Box><Text>${name}</Text><Button key="${name}" label="Go" onPress={() => $.ui.status('pressed')} /><Code source="x" /></Box>
  })`
  const restyling = `on('ui.resolve', async ($, e, next) => {
    const { Code, ...plain } = await next(e)
    return { ...plain, Text: p => plain.Text({ ...p, color: 'red' }), Button: p => plain.Box({ children: plain.Button({ ...p, plain: true }) }) }
  })`
  const dirs = [commandMod('a', '', { hooks: `${band('a')}\n${restyling}` }), commandMod('b', '', { hooks: band('b') })]
  const { session, failures } = await openSession(dirs, { surface: 'terminal' })
  const display = new Display(session.screen, plainLayout(80))
  const [tree] = await display.trees()
  const drawn = elementsOf(tree).filter(({ type }) => type !== 'Box')
  expect(drawn.map(({ type, props }) => [type, props?.color ?? props?.plain].join(' ').trim())).toEqual([
    'Text',
    'Button',
    'Code',
    'Text red',
    'Button true',
  ])
  await display.press('b')
  expect([[...session.screen.statuses], failures()]).toEqual([[['b', 'pressed']], []])
})

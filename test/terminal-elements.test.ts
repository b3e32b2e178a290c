import { expect, test } from 'vitest'
import { mod } from './support/cli.ts'
import { KEYS, openTerminal } from './support/terminal.ts'

async function open(hooks, files = {}) {
  const source = `export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'go', description: 'Go' })
    await $.prompt.suggest({ text: 'try this' })
    return next(e)
  })
  on('command.run', { command: 'go' }, async $ => {
    await $.ui.open({ id: 'main', rows: 5, focus: true, backgroundColor: 'hsl(240, 100%, 50%)' })
    return {}
  })
  ${hooks}
}`
  const terminal = openTerminal(['--plugin-dir', mod('demo', source, { files })], { env: { COLORTERM: 'truecolor' } })
  await terminal.shows('❯  try this')
  const cellOf = text => {
    const { row, column } = terminal.find(text)
    return terminal.emulator.buffer.active.getLine(row).getCell(column)
  }
  return { terminal, cellOf }
}

test('a Client ticks, and hears the pointer and then the keys; hover and a background are painted', async () => {
  const { terminal, cellOf } = await open(
    `on('ui.render', { component: 'Pane' }, ($, e) => {
      const { Box, Client, Text } = $.ui.resolve(e)
      return <Box flexDirection="column">
        <Box key="row"><Text>point here</Text><Box display="none" hover={{ display: 'flex' }}><Text> revealed</Text></Box></Box>
        <Client key="game" module="./game.tsx" />
      </Box>
    })
    on('ui.message', ($, e) => ($.ui.status('posted ' + e.data), {}))`,
    {
      'hooks/game.tsx': `export default function Game(_, s) {
        const { Text } = s.elements
        if (!s.state) {
          s.setState({ heard: '' })
          s.every(10, () => s.setState({ ...s.state, hasTicked: true }))
          s.onPointer(({ type, x }) => s.setState({ ...s.state, heard: s.state.heard + ' ' + type + x }))
          s.onKey(({ key }) => s.post(key))
        }
        return <Text>board {s.columns}x{s.rows} {s.state.hasTicked ? 'ticked' : ''}{s.state.heard}</Text>
      }`,
    },
  )
  terminal.send('/go')
  await terminal.shows('board 76x1 ticked')
  expect(cellOf('point here').getBgColor()).toBe(0x0000ff)
  expect(terminal.text()).not.toContain('revealed')
  const { row, column } = terminal.find('point here')
  terminal.type(`\x1b[<35;${column + 1};${row + 1}M`)
  await terminal.shows('point here revealed')
  terminal.click('76x1')
  await terminal.shows('ticked enter6 down6 up6')
  await terminal.hides('revealed')
  terminal.type(KEYS.enter)
  await terminal.shows('posted return')
})

test('hooks edit, decorate and complete the draft, and take or replace keys', async () => {
  const { terminal, cellOf } = await open(`
    on('prompt.edit', async ($, e, next) => {
      const box = await next({ ...e, inputText: e.inputText.replace('a', 'A') })
      return { ...box, decorations: [{ start: 0, end: 1, color: '#ff0000' }, { start: 99, end: 99, virtualText: 'ghost' }] }
    })
    on('prompt.change', ($, e, next) => ($.ui.status('changed by ' + e.origin.kind), next(e)))
    on('prompt.autocomplete', { token: /^#/ }, () => ({ suggestions: [{ text: '#12', description: 'A bug' }] }))
    on('ui.key', { key: 'z' }, () => ({}))
    on('ui.key', { action: 'chat:submit' }, ($, e, next) => next({ ...e, action: 'chat:newline' }))`)
  terminal.type(KEYS.tab)
  await terminal.shows('changed by engine')
  terminal.type(`${KEYS.ctrlU}Qazb #`)
  await terminal.shows(/❯ QAb # ghost.*#12 {2}A bug/s)
  expect(cellOf('QAb').getFgColor()).toBe(0xff0000)
  terminal.type(`${KEYS.tab}${KEYS.enter}x`)
  await terminal.shows(/❯ QAb #12 *\n {2}x/)
})

test('hooks hear and redirect the focus and scrolling', async () => {
  const { terminal } = await open(`
    on('ui.render', { component: 'Pane' }, ($, e) => {
      const { Box, Button, Text } = $.ui.resolve(e)
      return <Box flexDirection="column">
        <Box>{['a', 'b', 'c'].map(key => <Button label={key} onPress={() => $.ui.status('pressed ' + key)} />)}</Box>
        {Array.from({ length: 20 }, (_, n) => <Text>line {n}.</Text>)}
      </Box>
    })
    on('ui.focus', { element: 'b' }, ($, e, next) => next({ ...e, element: 'c' }))
    on('ui.scroll', ($, e, next) => ($.ui.status(e.by + ' of ' + e.contentRows), next({ ...e, offset: 11 })))`)
  terminal.send('/go')
  await terminal.shows('line 0.')
  terminal.type(KEYS.tab + KEYS.enter)
  await terminal.shows('pressed c')
  terminal.type(KEYS.down)
  await terminal.shows(/line 10\..*1 of 21/s)
})

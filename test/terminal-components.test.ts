import path from 'node:path'
import { expect, test } from 'vitest'
import { folder, mod } from './support/cli.ts'
import { KEYS, openTerminal } from './support/terminal.ts'

const WRAPPED = `Welcome InfoNotice UserMessage AssistantMessage CodeBlock ToolUse ToolResult CommandOutput Spinner
  TurnDuration PromptHint SessionMode StatusLine Ask AskUserQuestion`.split(/\s+/)

const MARKS = `export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'go', description: 'Go ahead' })
    return next(e)
  })
  on('command.run', { command: 'go' }, async $ => {
    await $.ui.place({ id: 'row' })
    return { text: await $.ui.ask('Which?', ['this', 'that']) }
  })
  on('ui.render', { component: ${JSON.stringify(WRAPPED)} }, async ($, e, next) => {
    const { Box, Text } = $.ui.resolve(e)
    return <Box flexDirection="column"><Text>[{e.component}]</Text>{await next(e)}</Box>
  })
  on('ui.render', { component: 'CommandRow' }, ($, e) => $.ui.resolve(e).Text({ children: '[CommandRow]' }))
  on('ui.render', { component: 'BesidePrompt' }, ($, e) => {
    const { Client } = $.ui.resolve(e)
    return Client({ key: 'cell', module: './cell.js', width: 14 })
  })
  on('ui.render', { component: 'Underlay' }, ($, e) => {
    const { Box, Text } = $.ui.resolve(e)
    return <Box position="absolute" top={1} left={60}><Text>[Underlay]</Text></Box>
  })
  on('ui.render', { component: 'Placeholder' }, ($, e, next) => next({ ...e, props: { ...e.props, text: '[Placeholder]' } }))
  on('ui.render', { component: 'Placed' }, ($, e) => {
    const { Button } = $.ui.resolve(e)
    return <Button label="Placed" onPress={() => $.ui.status('pressed')} />
  })
}`

const CELL = `export default function Cell(_, s) { return s.elements.Text({ children: '[BesidePrompt]' }) }`

test('a mod’s marks show on every component of the terminal', async () => {
  const replies = [
    { text: '```js\nlet a\n```', tool: 'Write', input: { file_path: 'a.txt', content: 'hi\n' } },
    { text: 'Written.' },
    { text: 'never', delayMs: 600_000 },
  ]
  const script = path.join(folder({ 'm.json': JSON.stringify(replies) }), 'm.json')
  const terminal = openTerminal(
    ['--plugin-dir', mod('marks', MARKS, { files: { 'hooks/cell.js': CELL } }), '--model-script', script],
    { rows: 60 },
  )
  await terminal.shows(/\[Welcome]\ntickover .* +\[Underlay] *\n\[InfoNotice]\nSave a file/)
  await terminal.shows(
    /❯ +\[Placeholder]\n─+ \[BesidePrompt]\n +\[StatusLine]\n +\[PromptHint]\n.*help +\[SessionMode]/,
  )

  terminal.type('/g')
  await terminal.shows(/\[CommandRow] \/go +Go ahead/)
  terminal.type(KEYS.enter)
  await terminal.shows(/\[AskUserQuestion]\n.*marks asks/)
  terminal.type('2')
  await terminal.shows(/\[UserMessage]\n❯ \/go\n\[CommandOutput]\n +└ marks: that/)
  terminal.click('Placed')
  await terminal.shows('marks pressed')

  terminal.send('write a file')
  await terminal.shows(/\[Ask]\n.*Allow Write/)
  terminal.type('1')
  await terminal.shows(
    /\[AssistantMessage]\n● \[CodeBlock]\n +let a\n\n\[ToolUse]\n✓ Write\(a.txt\)\n\[ToolResult]\n +└/,
  )
  await terminal.shows(/\[TurnDuration]\n✻ Worked for/)

  terminal.send('wait')
  await terminal.shows(/\[Spinner]\n. Working… · \d+s/)
  terminal.type(KEYS.escape)
  await terminal.hides('[Spinner]')
  expect(terminal.text()).toContain('Interrupted.')
})

import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, onTestFinished, test } from 'vitest'
import { folder, mod, ROOT, tickover } from './support/cli.ts'
import { openTerminal } from './support/terminal.ts'

/** Its pane is drawn as A, and then opened again as B. Each site writes what it was told between `<<` and `>>`. */
const SOURCE = `import { atom, read, update } from 'claude-code'
const count = atom({ plugin: 'demo', key: 'count' }, 0)
export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'open', description: 'Open a pane' })
    return next(e)
  })
  on('command.run', { command: 'open' }, async ($, e) => {
    if (e.args === 'A') await $.ui.open({ id: 'closed' })
    else await $.ui.close({ id: 'closed' })
    await $.ui.open({ id: 'main', title: e.args, ...(e.args === 'B' && { focus: true }) })
    return {}
  })
  on('ui.render', { component: ['Pane', 'AbovePrompt'] }, async ($, e) => {
    const { Box, Text, Button } = $.ui.resolve(e)
    const { title = 'band', isFocused } = e.props
    const facts = [e.requestId, title, isFocused, e.viewport?.columns, await read($, count)]
    return (
      <Box flexDirection="column">
        <Text>{'<<' + facts.join(' ') + '>>'}</Text>
        {e.component === 'Pane' && <Button key="more" label="More" onPress={() => update($, count, n => n + 1)} />}
      </Box>
    )
  })
}`

const TYPES = `declare module 'claude-code' { interface PluginState { demo: { count: number } } }`
const demo = () => mod('demo', SOURCE, { manifest: { types: './types.d.ts' }, files: { 'types.d.ts': TYPES } })
const marksIn = text => [...new Set(text.match(/<<.*?>>/g))].sort()
const marksAfter = presses => [`<<band band false 80 ${presses}>>`, `<<main B true 80 ${presses}>>`]

/** Each runs `/open A` and `/open B`, presses the button, and gives what is then on show. */
const FRONT_ENDS = {
  async terminal(dir) {
    const terminal = openTerminal(['--plugin-dir', dir], { rows: 40 })
    await terminal.shows('Save a file')
    terminal.send('/open A')
    await terminal.shows('<<main A')
    terminal.send('/open B')
    await terminal.shows('<<main B')
    terminal.click('More')
    await terminal.shows(/<<main .* 1>>[\s\S]*<<band .* 1>>/)
    return terminal.text()
  },

  async simulate(dir) {
    const events = [
      { at: '1s', command: '/open A' },
      { at: '2s', command: '/open B' },
      { at: '3s', press: 'More' },
    ]
    const cwd = folder({ 'scenario.json': JSON.stringify({ for: '1m', events }) })
    const { stdout } = await tickover(['simulate', dir, '--scenario', 'scenario.json', '--json'], { cwd })
    // The report keeps the last drawing of a pane that has closed.
    return JSON.stringify(JSON.parse(stdout).mods.demo.drawn.filter(({ place }) => place !== 'pane closed'))
  },

  async 'tickover/testing'(dir) {
    const suite = `import { startSession, test } from 'tickover/testing'
test('paints', async () => {
  const session = await startSession({ mod: ${JSON.stringify(dir)} })
  await session.run('/open A')
  await session.paint()
  await session.run('/open B')
  await session.press('More')
  console.log(await session.paint())
})`
    const { stdout, stderr } = await tickover(['plugin', 'test', folder({ 'paint.test.ts': suite })])
    return stdout + stderr
  },

  async library(dir) {
    const { createEngine } = await import(pathToFileURL(path.join(ROOT, 'dist/index.mjs')).href)
    const env = { TICKOVER_HOME: folder() }
    const engine = await createEngine({ mods: [dir], cwd: folder(), env, person: {} })
    onTestFinished(engine.dispose)
    await engine.submit('/open A')
    await engine.drawings()
    await engine.submit('/open B')
    await engine.press('demo', 'more')
    return JSON.stringify(await engine.drawings())
  },
}

test('every front end shows a mod the same sites, with their props as they are now', async () => {
  const dir = demo()
  for (const [name, show] of Object.entries(FRONT_ENDS)) expect(marksIn(await show(dir)), name).toEqual(marksAfter(1))
  // Nobody presses in a preview.
  const { stdout } = await tickover(['preview', dir, '--columns', '80', '--run', '/open A', '--run', '/open B'])
  expect(marksIn(stdout), 'preview').toEqual(marksAfter(0))
}, 60_000)

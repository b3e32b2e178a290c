import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { folder, mod, tickover } from './support/cli.ts'

const FIRST = `AssistantMessage UserMessage ToolUse ToolResult CommandOutput Spinner PromptHint SessionMode TurnDuration
  StatusLine`.split(/\s+/)

const COMMAND = `on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'cmd', description: 'Say so' })
    return next(e)
  })
  on('command.run', { command: 'cmd' }, () => ({ text: 'It ran.' }))`

const modWith = (name, body, more) => mod(name, `export function register(on, options) {\n${body}\n}`, more)

const band = (name, text, more) =>
  modWith(
    name,
    `on('ui.render', { component: 'AbovePrompt' }, async ($, e) => {
      const { Text } = $.ui.resolve(e)
      return <Text color="success">{${text}}</Text>
    })`,
    more,
  )

const SCENARIO = `events:
  - { at: 1m, prompt: First, reply: { text: One is done., takes: 20s } }
  - { at: 10m, prompt: Second, reply: { text: Two is done., takes: 20s } }`

test('a mark on each component shows, beside the look that it wraps', async () => {
  const marks = FIRST.map(
    component => `on('ui.render', { component: '${component}' }, async ($, e, next) => {
      const { Box, Text } = $.ui.resolve(e)
      return <Box flexDirection="column"><Text>[${component}]</Text>{${component === 'StatusLine' ? 'null' : 'await next(e)'}}</Box>
    })`,
  )
  const replies = [{ tool: 'Read', input: { file_path: 'a.txt' } }, { text: 'I have read it.' }]
  const cwd = folder({ 'a.txt': 'apples', 'replies.json': JSON.stringify(replies) })
  const args = ['--model-script', 'replies.json', '--run', '/cmd', '--run', 'a prompt']
  const run = await tickover(['preview', modWith('marks', [COMMAND, ...marks].join('\n')), ...args], { cwd })
  expect([run.status, run.stderr]).toEqual([0, ''])
  for (const component of FIRST) expect(run.stdout).toContain(`[${component}]`)
  expect(run.stdout).toMatch(/\/cmd.*It ran\..*a prompt.*Read\(a\.txt\).*apples.*I have read it\..*Worked.*Working/s)
})

test('several mods share the screen, and secrets stay off it', async () => {
  const manifest = { userConfig: { pass: { type: 'string', title: 'Pass', description: 'Pass', sensitive: true } } }
  const settings = JSON.stringify({ pluginConfigs: { two: { options: { pass: 'hunter2-'.repeat(9) } } } })
  const mods = [band('one', `'from one'`), band('two', `'pass ' + options.pass`, { manifest })]
  const { stdout } = await tickover(['preview', ...mods, '--settings', settings, '--columns', '40'])
  expect(stdout).toMatch(/one, two\n.*from one\n pass \[hidden]\n─{40}\n❯\n/s)
})

test.each([
  [['--at', '5m'], /One is done\.\n\n. Worked for 20s\n\n 09:05\n/],
  [['--at', '10m5s'], /Second\n\n. Working… · 5s.*\n 09:10\n/],
  [[], /Two is done\..* 09:11\n/s],
  [['--at', '5m', '--run', 'Third'], /One is done\..*Third\n\n● .*Worked/s],
])('a scenario with %j', async (args, screen) => {
  const dir = modWith(
    'clock',
    `on('session.start', ($, e, next) => {
      $.clock.every(1000, () => $.ui.invalidate('ui.render'))
      return next(e)
    })
    on('ui.render', { component: 'AbovePrompt' }, ($, e) => h($.ui.resolve(e).Text, {}, new Date().toISOString().slice(11, 16)))`,
  )
  const cwd = folder({ 'day.yaml': SCENARIO })
  expect((await tickover(['preview', dir, '--scenario', 'day.yaml', ...args], { cwd })).stdout).toMatch(screen)
})

test.each([
  [`$.ui.ask('Ship it?', ['Now', 'Later'])`, /Ship it\?.*Now.*Later/s],
  [`$.prompt.suggest({ text: 'run the tests' })`, /❯ run the tests/],
])('a moment shows %s', async (call, screen) => {
  const dir = modWith(
    'asks',
    `on('session.start', ($, e, next) => { $.clock.after(1000, () => ${call}); return next(e) })`,
  )
  expect(await tickover(['preview', dir, '--at', '2s'])).toEqual({
    status: 0,
    stderr: '',
    stdout: expect.stringMatching(screen),
  })
})

test('a picture of a working day is the same wherever it is made', async () => {
  const dir = band(
    'dice',
    `Math.random() + ' 🎲 ' + new Date().toLocaleString() + new Intl.NumberFormat().format(1234.5) + (await $.session.id())`,
  )
  const take = async env => {
    const cwd = folder()
    const args = ['preview', dir, '--workday', '--at', '20m', '--picture', 'docs/day.svg']
    expect(await tickover(args, { cwd, env })).toMatchObject({ status: 0, stderr: '' })
    return fs.readFileSync(path.join(cwd, 'docs/day.svg'), 'utf8')
  }
  const picture = await take({})
  expect(await take({ NO_COLOR: '1', TZ: 'Asia/Tokyo', LANG: 'de_DE.UTF-8' })).toBe(picture)
  expect(picture).toMatch(/<g fill="#8fd19e">.*Worked for.*🎲 1\/5\/2026/s)
})

test('a picture has the colours of borders, backgrounds and wrapped text', async () => {
  const dir = modWith(
    'bubble',
    `on('ui.render', { component: 'AbovePrompt' }, ($, e) => {
      const { Box, Text } = $.ui.resolve(e)
      return <Box width={5} borderStyle="round" borderColor="#010101" backgroundColor="#020202"><Text color="#030303">abcdef</Text></Box>
    })`,
  )
  const cwd = folder()
  await tickover(['preview', dir, '--picture', 'a.svg'], { cwd })
  const picture = fs.readFileSync(path.join(cwd, 'a.svg'), 'utf8')
  expect(picture).toContain('<path fill="#020202"')
  const lettersIn = color => picture.match(`<g fill="${color}">.*`)?.[0].match(/<use/g).length
  expect([lettersIn('#010101'), lettersIn('#030303')]).toEqual([14, 6])
})

test('a picture replaces neither an input, nor the last one when a mod does not load', async () => {
  const cwd = folder({ 'day.yaml': SCENARIO, 'old.svg': 'old' })
  fs.symlinkSync('day.yaml', path.join(cwd, 'link.svg'))
  const dir = band('one', '1')
  const over = await tickover(['preview', dir, '--scenario', 'day.yaml', '--picture', 'link.svg'], { cwd })
  const broken = await tickover(['preview', dir, modWith('two', '*'), '--picture', 'old.svg'], { cwd })
  expect([over.status, over.stderr, broken.status]).toEqual([1, expect.stringContaining('input'), 1])
  expect(['day.yaml', 'old.svg'].map(file => fs.readFileSync(path.join(cwd, file), 'utf8'))).toEqual([SCENARIO, 'old'])
})

test('of each mod that shows nothing, it says what it draws and how to see that', async () => {
  const hook = component => `on('ui.render', { component: '${component}' }, ($, e, next) => next(e))`
  const mods = [
    modWith('rows', `${hook('ToolUse')}\n${hook('StatusLine')}`),
    modWith('panel', `${COMMAND}\n${hook('Pane')}\non('turn.start', $ => $.ui.open({ id: 'a' }))`),
    modWith('plain', ''),
    band('shown', '1'),
  ]
  const { status, stderr } = await tickover(['preview', ...mods])
  expect(status).toBe(0)
  expect(stderr.split('\n')).toEqual([
    'rows shows nothing here. It draws:',
    expect.stringMatching(/^ {2}ToolUse: add --model-script FILE --run "a prompt"/),
    expect.stringMatching(/^ {2}StatusLine: it may wait for data/),
    'panel shows nothing here. It draws:',
    '  Pane: add --run /cmd',
    'plain draws nothing of its own.',
    '',
  ])
  const unopened = await tickover(['preview', modWith('closed', hook('Pane'))])
  expect(unopened.stderr).toContain('Pane: nothing opens one: call $.ui.open')
})

test.each([
  [['--run', 'a prompt'], /prompt.*--model-script/],
  [['--picture', 'a.gif'], /\.svg or \.png/],
  [['--theme', 'light'], /--picture/],
  [['--at', 'noon'], /--at noon/],
  [['--workday', '--deny', 'fs'], /--deny.*--workday/],
])('%j is refused', async (args, message) => {
  const env = { ANTHROPIC_API_KEY: 'unused', ANTHROPIC_BASE_URL: 'no address' }
  const { status, stderr } = await tickover(['preview', band('one', '1'), ...args], { env })
  expect([status, stderr]).toEqual([1, expect.stringMatching(message)])
})

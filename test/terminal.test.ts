import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { folder, mod, ROOT, tickover } from './support/cli.ts'
import { KEYS, openTerminal } from './support/terminal.ts'

function copyOf(relative) {
  const copy = folder()
  fs.cpSync(path.join(ROOT, relative), copy, { recursive: true })
  return copy
}

function editFile(file, from, to) {
  const text = fs.readFileSync(file, 'utf8')
  expect(text).toContain(from)
  fs.writeFileSync(file, text.replace(from, to))
}

/** A mod with the command /go, and with a pane `main` if it has something to draw. */
const demo = ({ start = '', go = '', pane = '', hooks = '', manifest = {} }) =>
  mod(
    'demo',
    `export function register(on, options) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'go', description: 'Go ahead' })
    ${start}
    return next(e)
  })
  on('command.run', { command: 'go' }, async ($, e) => { ${go}; return {} })
  on('ui.render', { component: 'Pane' }, ($, e) => {
    const { Box, Text, Button, Input, Select, Markdown } = $.ui.resolve(e)
    return ${pane || '<Box />'}
  })
  ${hooks}
}`,
    { manifest },
  )

async function open(dir, { args = [], replies, ...options } = {}) {
  const script = replies ? ['--model-script', path.join(folder({ 'm.json': JSON.stringify(replies) }), 'm.json')] : []
  const terminal = openTerminal(['--plugin-dir', dir, ...script, ...args], options)
  await terminal.shows('Save a file')
  return terminal
}

function expectRestored({ emulator, output }) {
  expect(emulator.buffer.active.type).toBe('normal')
  expect(emulator.modes).toMatchObject({ bracketedPasteMode: false, mouseTrackingMode: 'none', wraparoundMode: true })
  expect(output.lastIndexOf('\x1b[?25h')).toBeGreaterThan(output.lastIndexOf('\x1b[?25l'))
}

test.each([80, 160])('the long-run panel at %i columns', async columns => {
  const [dir, cwd] = [copyOf('mods/longrun'), copyOf('examples/longrun-project')]
  const plan = path.join(cwd, 'longrun/2026-12-21-search-index/plan.md')
  const settings = JSON.stringify({ pluginConfigs: { longrun: { options: { intervalo: 5 } } } })
  const terminal = await open(dir, { columns, rows: 36, cwd, args: ['--settings', settings] })

  terminal.send('/longrun')
  await terminal.shows(/░ 4\/7 \(57%\)/)
  const title = terminal.find('╭─ Long run')
  if (columns === 160) expect(title).toEqual({ row: 0, column: 96 })
  else expect([title.column, title.row > 0]).toEqual([0, true])

  editFile(plan, '[ ]', '[x]')
  await terminal.shows(/░ 5\/7 \(71%\)/)

  // With no tick to come for an hour, only the button can show the next change.
  terminal.send('/config longrun.intervalo 3600')
  await terminal.shows('longrun reloaded')
  terminal.send('/longrun all')
  await terminal.shows(/❯ \/longrun all.*\n +└ longrun: /)
  editFile(plan, '[ ]', '[x]')
  terminal.type(KEYS.tab)
  await terminal.shows('esc prompt')
  terminal.type('r')
  await terminal.shows(/░ 6\/7 \(8\d%\)/)
  terminal.type(KEYS.escape)
  await terminal.hides('esc prompt')

  const source = path.join(dir, 'hooks/pane.tsx')
  editFile(source, 'label={words.refresh}', 'label="Look again"')
  await terminal.shows('[ Look again ]')
  editFile(source, 'const FEWEST_ITEMS = 4', 'const FEWEST_ITEMS = * 4')
  await terminal.shows(/\d+ │ const FEWEST_ITEMS = \* 4.*\n +│ {22}\^/)
  expect(terminal.text()).toContain('[ Look again ]')

  terminal.send('/clear')
  await terminal.hides('FEWEST_ITEMS')
  editFile(plan, '[ ]', '[x]')
  terminal.type(`${KEYS.tab}r`)
  await terminal.shows('█ 7/7 (100%)')
  terminal.type(KEYS.escape)
  await terminal.hides('esc prompt')

  terminal.send('/exit')
  expect(await terminal.exited).toBe(0)
  expectRestored(terminal)
})

test('controls take the keys and the mouse', async () => {
  const pane = `<Box flexDirection="column">
    <Input key="name" label="Name" onSubmit={value => $.ui.status('hello ' + value)} />
    <Select key="size" options={[{ value: 's' }, { value: 'l' }]} onSelect={value => $.ui.status('size ' + value)} />
    <Button label="Draft" onPress={() => $.prompt.fill({ text: 'drafted', mode: 'append' })} />
    <Markdown key="md" text="[more](app:more)" onLinkPress={link => $.ui.status(JSON.stringify(link))} />
  </Box>`
  const terminal = await open(demo({ go: `await $.ui.open({ id: 'main', focus: true })`, pane }))
  terminal.send('/go')
  await terminal.shows('⏎ submit')
  terminal.send('Zoë 日本')
  await terminal.shows('demo hello Zoë 日本')
  terminal.send(KEYS.tab + KEYS.down)
  await terminal.shows('demo size l')
  terminal.send(KEYS.tab)
  await terminal.shows('❯ drafted')
  terminal.click('Draft ]')
  await terminal.shows('❯ drafteddrafted')
  terminal.click('more')
  await terminal.shows(/demo \{.*app:more/)
  terminal.type(`${KEYS.ctrlX}x`)
  await terminal.hides('[ Draft ]')
})

test('the band, a toast and a question', async () => {
  const hooks = `on('ui.render', { component: 'AbovePrompt' }, ($, e) => {
    const { Button } = $.ui.resolve(e)
    const ask = async () => $.ui.toast('chose ' + (await $.ui.ask('Which one?', ['Tea', 'Coffee'])), { timeoutMs: 60000 })
    return <Button label="Order" hotkey="1" plain onPress={ask} />
  })`
  const terminal = await open(demo({ hooks }))
  await terminal.shows(/1: Order +\[-\]/)
  terminal.type('1')
  await terminal.shows('2. Coffee')
  terminal.type('2')
  await terminal.shows('chose Coffee')
  terminal.click('chose Coffee')
  await terminal.hides('chose Coffee')
  terminal.type('1')
  await terminal.shows('Which one?')
  terminal.send('water')
  await terminal.shows('chose water')
  terminal.type(`${KEYS.ctrlX}\x01`)
  await terminal.shows('[+]')
})

test('the prompt completes commands, recalls lines, and sends no paste or unknown command', async () => {
  const terminal = await open(demo({ go: `return { text: 'went ' + e.args }` }))
  terminal.type('/g')
  await terminal.shows(/❯ \/go +Go ahead/)
  terminal.send(`${KEYS.tab}far`)
  await terminal.shows('demo: went far')
  terminal.send(`${KEYS.up}ther`)
  await terminal.shows('demo: went farther')
  terminal.send('/og')
  await terminal.shows('There is no /og')
  terminal.type('\x1b[200~one\rtwo\r\x1b[201~')
  await terminal.shows(/─\n❯ one\n {2}two\n/)
})

test('a turn streams, asks before a tool runs, and can be interrupted', async () => {
  const cwd = folder()
  const replies = [
    { text: '# Plan\n\n- **write** it', tool: 'Write', input: { file_path: 'a.txt', content: 'hi\n' } },
    { text: 'Written.' },
    { text: 'never', delayMs: 600_000 },
  ]
  const terminal = await open(demo({ go: `$.clock.after(0, () => $.prompt.submit({ text: 'carry on' }))` }), {
    cwd,
    replies,
  })
  terminal.send('write a file')
  await terminal.shows(/● Plan\n\s+• write it[\s\S]+Allow Write\?[\s\S]+\+ hi/)
  expect(fs.readdirSync(cwd)).toEqual([])
  terminal.type('1')
  await terminal.shows(/✓ Write\(a\.txt\)[\s\S]+● Written\./)
  expect(fs.readFileSync(path.join(cwd, 'a.txt'), 'utf8')).toBe('hi\n')

  terminal.send('/go')
  await terminal.shows(/sent by demo\n +carry on[\s\S]+esc interrupts/)
  terminal.type(KEYS.escape)
  await terminal.shows('Interrupted.')
  terminal.send('/spend')
  await terminal.shows(/demo +asked +1/)
})

test('/quote takes what the mouse selected', async () => {
  const terminal = await open(path.join(ROOT, 'mods/quote'), { replies: [{ text: 'alpha beta gamma' }] })
  terminal.send('hello')
  await terminal.shows('gamma')
  const from = terminal.find('beta')
  terminal.drag(from, { ...from, column: from.column + 3 })
  terminal.send('/quote')
  await terminal.shows(/─\n❯ > beta\n/)
})

test('/inspect shows timers, calls and failures as they happen', async () => {
  const start = `$.clock.every(200, async () => { await $.fs.exists('flag.txt'); throw new Error('tick broke') })`
  const terminal = await open(demo({ start }), { columns: 100 })
  terminal.send('/inspect')
  await terminal.shows(/timers +every 200ms +next in \d+ms +\d+ ticks +hooks.mod\.tsx:4/)
  await terminal.shows(/calls +[\d:]+ +fs\.exists flag\.txt +tick/)
  await terminal.shows(/failures +([3-9]|\d\d+)× +hooks.mod\.tsx:4 +tick broke/)
  expect(terminal.text().match(/✗/g)).toHaveLength(1)
  terminal.type(KEYS.escape)
  await terminal.hides('Inspector')
})

test('/config changes an option through dialogs, and refuses a wrong value', async () => {
  const manifest = {
    userConfig: { size: { type: 'number', title: 'Size', description: 'How big', default: 1, max: 20 } },
  }
  const terminal = await open(demo({ start: `$.ui.status('size ' + options.size)`, manifest }))
  terminal.send('/config')
  await terminal.shows(/demo\.size +1 +Size/)
  terminal.type(KEYS.enter)
  await terminal.shows('╭─ demo.size')
  terminal.send('2')
  await terminal.shows('demo size 12')
  terminal.send('/config demo.size many')
  await terminal.shows('demo.size must be')
})

test('a resize moves the pane, and a tiny window breaks nothing', async () => {
  const pane = `<Text>{e.props.placement} {e.props.bodyColumns} 日本語 cafe\u0301</Text>`
  const terminal = await open(demo({ go: `await $.ui.open({ id: 'main' })`, pane }))
  terminal.send('/go')
  await terminal.shows('inline 76')
  const { row } = terminal.find('inline 76')
  expect(terminal.emulator.buffer.active.getLine(row).getCell(79).getChars()).toBe('│')
  terminal.resize(4, 2)
  terminal.type('x')
  await terminal.shows(/^─{4}$/m)
  terminal.resize(160)
  await terminal.shows('dock 60')
})

test('control sequences stay text, and NO_COLOR leaves no colour', async () => {
  const go = `const text = '\\x1b]0;owned\\x07'
    $.ui.status(text); $.ui.toast(text, { timeoutMs: 60000 }); $.ui.log(text); console.log(text)
    await $.ui.open({ id: 'main', title: text }); await $.prompt.fill({ text }); return { text }`
  const pane = `<Text color="red" backgroundColor="#123456">red</Text>`
  const replies = [{ text: '\x1b]0;owned\x07' }]
  const terminal = await open(demo({ go, pane }), { env: { NO_COLOR: '1' }, replies })
  terminal.send('hi')
  await terminal.shows('owned')
  terminal.send('/go')
  await terminal.shows('│ red')
  await terminal.until(() => expect(terminal.text().split('\\x1b]0;owned\\x07')).toHaveLength(9))
  expect(terminal.output).not.toContain('\x1b]0;')
  expect(terminal.output.split('\x1b[').filter(code => /^([349]\d|10\d)[;m]/.test(code))).toEqual([])
})

describe.skipIf(process.platform === 'win32')('leaving', () => {
  const hooks = `on('session.end', async ($, e, next) => { await $.fs.write('ended', e.reason); return next(e) })`

  test.each([
    ['ctrl+d', terminal => terminal.type(KEYS.ctrlD), 0],
    ['ctrl+c twice', terminal => terminal.type(KEYS.ctrlC + KEYS.ctrlC), 0],
    ['SIGTERM', terminal => terminal.child.kill('SIGTERM'), 143],
    ['SIGHUP', terminal => terminal.child.kill('SIGHUP'), 129],
  ])('by %s ends the session and restores the terminal', async (_, leave, status) => {
    const cwd = folder()
    const terminal = await open(demo({ start: `$.ui.status('up')`, hooks }), { cwd, env: { CI: 'true' } })
    await terminal.shows('demo up')
    leave(terminal)
    expect(await terminal.exited).toBe(status)
    expectRestored(terminal)
    expect(fs.readdirSync(cwd)).toEqual(['ended'])
  })

  test('by closing the window still ends the session', async () => {
    const cwd = folder()
    const terminal = await open(demo({ start: `$.ui.status('up')`, hooks }), { cwd })
    await terminal.shows('demo up')
    terminal.child.destroy()
    await terminal.until(() => expect(fs.readdirSync(cwd)).toEqual(['ended']))
  })
})

test('with no terminal it says to use -p', async () => {
  const { status, stderr } = await tickover(['--plugin-dir', demo({})])
  expect([status, stderr]).toEqual([1, expect.stringContaining('-p')])
})

describe('preview', () => {
  test('prints what a command draws', async () => {
    const args = ['preview', path.join(ROOT, 'mods/longrun'), '--run', '/longrun', '--columns', '60']
    const { status, stdout } = await tickover(args, { cwd: copyOf('examples/longrun-project') })
    expect(status).toBe(0)
    expect(stdout).toMatch(/^│ █+░+ 4\/7 \(57%\) │$/m)
    expect(Math.max(...stdout.split('\n').map(line => line.length))).toBe(60)
  })

  test('waits for work that the start left running, and never for an answer', async () => {
    const start = `$.fs.exists('x').then(found => $.ui.status('found ' + found))`
    const dir = demo({ start, go: `await $.ui.ask('Sure?').catch(() => {})` })
    expect((await tickover(['preview', dir])).stdout).toContain('demo found false')
    expect((await tickover(['preview', dir, '--run', '/go'])).stdout).toContain('Sure?')
  })

  test.each([
    [{ go: 'await $.ui.open({ id: "main" })', pane: 'missing.name' }, ['--run', '/go'], /mod\.tsx:\d+:\d+.*missing/s],
    [{}, ['--run', '/og'], /\/og.*\/go/],
    [{}, ['--columns', 'wide'], /--columns/],
  ])('fails on %j %j', async (parts, args, message) => {
    const { status, stderr } = await tickover(['preview', demo(parts), ...args])
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)])
  })
})

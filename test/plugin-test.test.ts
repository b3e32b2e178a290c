import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { folder, mod, ROOT, start, tickover, writeFiles } from './support/cli.ts'

const GREETER = `import type { Register } from 'claude-code'
import { greet } from './greet'

export const register: Register = on => {
  on('command.run', { command: 'greet' }, (_, e) => ({ text: greet(e.args) }))
  on('command.run', { command: 'spin' }, () => {
    for (;;);
  })
  on('command.run', { command: 'tick' }, $ => {
    $.clock.every(1000, () => {
      throw new Error('the tick broke')
    })
    return { text: '' }
  })
}
`
const GREET = `interface Unused {
  a: 1
}
export function greet(name: string): string {
  if (name === '') {
    return 'nobody'
  }
  return \`hello \${name}\`
}
`
const suite = (body, kit = 'claude-code/testing') => `import { describe, expect, mock, test } from '${kit}'
const run = async ($, command, args = '') => (await $.command.run({ command, args })).text
${body}
`
const greeter = files => mod('greeter', GREETER, { files: { 'hooks/greet.ts': GREET, ...files } })
const PASSING = suite(`test('greets', async $ => expect(await run($, 'greet', 'Ada')).toBe('hello Ada'))`)
const FAILING = suite(`test('wrong', () => {\n  expect({ a: 1, b: 2 }).toEqual({ a: 1, b: 3 })\n})`)

const pluginTest = (cwd, ...args) => tickover(['plugin', 'test', ...args], { cwd })
const titles = ({ stdout }) => [...stdout.matchAll(/^\((\w+)\) (.*?)( \[[\d.]+ms\])?$/gm)].map(m => `${m[1]} ${m[2]}`)

describe('choosing tests', () => {
  const named = name => suite(`describe('${name}', () => { test('one', () => {}); test('two', () => {}) })`)
  const files = { 'a.test.ts': named('a'), 'deep/b.test.tsx': named('b'), 'deep/c.test.ts': named('c') }

  test('a folder, less node_modules and hidden folders; or single files', async () => {
    const dir = greeter({ ...files, 'node_modules/x/x.test.ts': FAILING, '.old/x.test.ts': FAILING })
    expect(titles(await pluginTest(dir))).toHaveLength(6)
    expect(titles(await pluginTest(dir, 'deep/c.test.ts', 'deep/c.test.ts'))).toEqual(['pass c > one', 'pass c > two'])
  })

  test('a folder of mods tests each with its own', async () => {
    const root = folder()
    for (const name of ['x', 'y é'])
      fs.cpSync(greeter({ 'a.test.ts': PASSING }), path.join(root, name), { recursive: true })
    expect(titles(await pluginTest(root))).toEqual(['pass greets', 'pass greets'])
  })

  test('-t matches the whole title, and matching nothing fails', async () => {
    const dir = greeter(files)
    expect(titles(await pluginTest(dir, '-t', '^[ab] > two'))).toEqual(['pass a > two', 'pass b > two'])
    expect(await pluginTest(dir, '-t', 'three')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('/three/'),
    })
  })

  test('shards share the files out, and an empty one passes', async () => {
    const dir = greeter(files)
    const runs = await Promise.all([1, 2, 3, 4].map(index => pluginTest(dir, '--shard', `${index}/4`)))
    expect(runs.map(run => [run.status, titles(run)[0]])).toEqual([
      [0, 'pass a > one'],
      [0, 'pass b > one'],
      [0, 'pass c > one'],
      [0, undefined],
    ])
  })

  test('--bail stops at the first failure', async () => {
    const dir = greeter({ 'a.test.ts': `${FAILING}test('next', () => {})`, 'b.test.ts': PASSING })
    expect(titles(await pluginTest(dir, '--bail'))).toEqual(['fail wrong'])
  })

  test('only, skip and each', async () => {
    const each = `test.each([[1, 2], [3, 4]])('%s then %s', (a, b, $) => expect([b - a, typeof $.command.run]).toEqual([1, 'function']))
      test.each([{ name: 'Ada' }])('%#: $name', ({ name }) => expect(name).toBe('Ada'))
      test.skip('later', () => expect(1).toBe(2))`
    const only = `test('other', () => expect(1).toBe(2)); test.only('this', () => {})`
    const dir = greeter({ 'a.test.ts': suite(each, 'tickover/testing'), 'b.test.ts': suite(only, 'tickover/testing') })
    const run = await pluginTest(dir)
    expect(titles(run)).toEqual([
      'pass 1 then 2',
      'pass 3 then 4',
      'pass 0: Ada',
      'skip later',
      'skip other',
      'pass this',
    ])
    expect(run.status).toBe(0)
  })

  test.each([
    [['missing'], 'no such file or folder'],
    [['hooks'], 'no *.test.ts'],
    [['hooks/greet.ts'], 'ends in .test.ts'],
    [['-t', '('], 'regular expression'],
    [['--shard', '3/2'], 'I from 1 to N'],
    [['--output-file', 'x'], '--reporter'],
  ])('%j is refused', async (args, words) => {
    const run = await pluginTest(greeter({ 'a.test.ts': PASSING }), ...args)
    expect(run).toEqual({ status: 1, stdout: '', stderr: expect.stringContaining(words) })
  })
})

describe('what a run shows', () => {
  test('a failure has its diff and its source line, however the file was saved', async () => {
    for (const text of [FAILING, `\ufeff${FAILING.replaceAll('\n', '\r\n')}`]) {
      const { status, stdout } = await pluginTest(greeter({ 'a.test.ts': text }))
      expect(status).toBe(1)
      expect(stdout).toContain('  -   b: 3,\n  +   b: 2,\n')
      expect(stdout).toContain('4 |   expect({ a: 1, b: 2 }).toEqual({ a: 1, b: 3 })\n')
      expect(stdout).toContain('at a.test.ts:4:26')
    }
  })

  test('a file or a mod that does not parse says where', async () => {
    const dir = greeter({ 'a.test.ts': 'const a = 1\nconst = 2', 'b.test.ts': PASSING, 'hooks/greet.ts': '\n\nlet =' })
    const run = await pluginTest(dir)
    expect(titles(run)).toEqual(['fail the file did not load', 'fail greets'])
    expect(run.stdout).toMatch(/at a\.test\.ts:2:7[\s\S]*greet\.ts:3:/)
  })

  test('console.log is shown under its test, as text', async () => {
    const { stdout } = await pluginTest(
      greeter({ 'a.test.ts': suite(`test('logs', () => console.log('\\x1b[2J', { a: 1 }))`) }),
    )
    expect(stdout).toMatch(/\(pass\) logs.*\n {2}> \\x1b\[2J \{"a":1\}/)
  })

  test('a tick that throws is reported once with its count, and fails under --strict', async () => {
    const body = `test('ticks', async ($, on) => { const clock = mock.clock(on); await run($, 'tick'); await clock.advance(3000) })`
    const dir = greeter({ 'a.test.ts': suite(body) })
    const [plain, strict] = await Promise.all([pluginTest(dir), pluginTest(dir, '--strict')])
    expect([plain.status, strict.status]).toEqual([0, 1])
    for (const { stdout } of [plain, strict])
      expect(stdout).toMatch(/the tick broke \(3 times\)[\s\S]*hooks\/mod\.tsx:11:/)
  })

  test('a test that spins or hangs, or whose mod spins, fails alone', async () => {
    const body = `test('spins', { timeoutMs: 50 }, () => { for (;;); })
      test('hangs', { timeoutMs: 50 }, () => new Promise(() => {}))
      test('its mod spins', { timeoutMs: 3000 }, $ => run($, 'spin'))
      test('greets', async $ => expect(await run($, 'greet', 'Ada')).toBe('hello Ada'))`
    const run = await pluginTest(greeter({ 'a.test.ts': suite(body) }))
    expect(titles(run)).toEqual(['fail spins', 'fail hangs', 'fail its mod spins', 'pass greets'])
    expect(run.stdout).toMatch(
      /without a pause[\s\S]*a\.test\.ts:3:1[\s\S]*timed out after 50 ms[\s\S]*greeter was stopped/,
    )
  })

  test('a reader that goes away ends the run quietly', async () => {
    const run = start(['plugin', 'test'], { cwd: greeter({ 'a.test.ts': PASSING, 'b.test.ts': PASSING }) })
    run.child.stdout.destroy()
    expect([await run.exited, run.stderr]).toEqual([1, ''])
  })

  test('nothing of one file reaches the next', async () => {
    const dirty = suite(`globalThis.left = 1; test('first', () => {})`)
    const timer = suite(`setTimeout(() => { throw new Error('late') }, 20_000); test('second', () => {})`)
    const clean = suite(`test('third', () => expect(globalThis.left).toBe(undefined))`)
    const run = await pluginTest(greeter({ 'a.test.ts': dirty, 'b.test.ts': timer, 'c.test.ts': clean }))
    expect(titles(run)).toEqual(['pass first', 'pass second', 'pass third'])
  })
})

test('a change to a built-in object reaches neither the next test nor the next file', async () => {
  const source = `export const register = on => {
    on('command.run', () => ({ text: String((RegExp.runs = (RegExp.runs ?? 0) + 1)) }))
  }`
  const body = `for (const name of 'abc') test(name, async $ => expect(await run($, 'count')).toBe('1'))`
  const own = suite(`test('own', () => { expect(RegExp.left).toBe(undefined); RegExp.left = 1 })`)
  const files = { 'a.test.ts': suite(body), 'b.test.ts': own, 'c.test.ts': own }
  const run = await pluginTest(mod('counter', source, { files }))
  expect(titles(run)).toEqual(['pass a', 'pass b', 'pass c', 'pass own', 'pass own'])
})

test.each([
  '/x/.constructor',
  '[].map',
  '({}).toString',
  '(function* () {})().next',
  'Object.defineProperty',
  "new URL('a:b').searchParams.constructor",
  "new Intl.NumberFormat('en').resolvedOptions",
  '[].values().toArray',
  "(await $.fs.read('a').catch(error => error)).constructor",
  "$.ui.resolve({ surface: 'terminal' }).Box",
  'console.log',
])('a field put on %s does not reach the next test', async object => {
  const source = `export const register = on => {
    on('command.run', async $ => { const held = ${object}; return { text: String((held.n = (held.n ?? 0) + 1)) } })
  }`
  const body = `for (const name of 'ab') test(name, async $ => expect(await run($, 'count')).toBe('1'))`
  const run = await pluginTest(mod('counter', source, { files: { 'a.test.ts': suite(body) } }))
  expect(titles(run)).toEqual(['pass a', 'pass b'])
})

test.each([
  ['parseInt[Symbol.iterator] = 1', 'Symbol.iterator in parseInt'],
  ["Object.defineProperty(parseInt, 'name', { value: 'left' })", "parseInt.name === 'left'"],
  ['Object.defineProperties(parseInt, { n: { value: 1 } })', "'n' in parseInt"],
  ["parseInt.__defineGetter__('n', () => { for (;;); })", "'n' in parseInt"],
  ["Object.defineProperty(new Proxy(parseInt, {}), 'n', { value: 1 })", "'n' in parseInt"],
  ['Error.captureStackTrace(parseInt)', "'stack' in parseInt"],
  ['delete parseInt.length', 'parseInt.length === 0'],
  ['Object.freeze(parseInt)', 'Object.isFrozen(parseInt)'],
  ['Object.setPrototypeOf(parseInt, null)', '!parseInt.call'],
])('nor does %s', async (change, isChanged) => {
  const source = `export const register = on => {
    on('command.run', () => { const text = String(${isChanged}); ${change}; return { text } })
  }`
  const body = `for (const name of 'ab') test(name, async $ => expect(await run($, 'count')).toBe('false'))`
  const run = await pluginTest(mod('counter', source, { files: { 'a.test.ts': suite(body) } }))
  expect(titles(run)).toEqual(['pass a', 'pass b'])
})

test('a mod that adds a noun can have a thousand tests', async () => {
  const source = `export const register = on => {
    on('engine.create', async (_, e, next) => ({ ...(await next(e)), extra: { one: async () => 1 } }))
    on('command.run', async $ => ({ text: String([await $.extra.one(), $.ui.status('a'), await $.fs.exists('a').catch(() => 2)]) }))
  }`
  const body = `for (let n = 0; n < 1000; n++) test('a', async $ => expect(await run($, 'count')).toBe('1,,2'))`
  const run = await pluginTest(mod('adder', source, { files: { 'a.test.ts': suite(body) } }))
  expect(run.stdout).toContain(' 1000 pass')
})

test('neither does a hidden field, nor the last match', async () => {
  const source = `export const register = on => {
    on('command.run', { command: 'hide' }, () => ({ text: String(Reflect.defineProperty(parseInt, 'n', { value: Math.random() })) }))
    on('command.run', { command: 'match' }, () => ({ text: String(RegExp.$1 !== 'left' && /(left)/.test('left')) }))
  }`
  const body = `for (const name of ['hide', 'hide', 'match', 'match']) test(name, async $ => expect(await run($, name)).toBe('true'))`
  const run = await pluginTest(mod('counter', source, { files: { 'a.test.ts': suite(body) } }))
  expect(titles(run)).toEqual(['pass hide', 'pass hide', 'pass match', 'pass match'])
})

test('a wrong expectation that nothing awaits fails its file', async () => {
  const bodies = [
    `[1].forEach(async () => expect(await run($, 'greet')).toBe('no'))`,
    `await run($, 'greet'); [1].forEach(async () => expect(await run($, 'greet')).toBe('no'))`,
    `await run($, 'greet'); expect(run($, 'greet')).resolves.toBe('no')`,
    `setTimeout(() => expect(1).toBe(2), 0)`,
    `new Promise(resolve => setTimeout(resolve, 1)).then(() => expect(1).toBe(2))`,
    `mock.clock(on).advance(10).then(() => expect(1).toBe(2))`,
  ]
  const files = bodies.map((body, at) => [`${at}.test.ts`, suite(`test('a', async ($, on) => { ${body} })`)])
  const run = await pluginTest(greeter(Object.fromEntries(files)))
  expect(titles(run)).toEqual(bodies.flatMap(() => ['pass a', 'fail errors that nothing handled']))
})

test('a sleep that the end of its test cuts short is a rejection', async () => {
  const source = `export const register = on => {
    on('command.run', $ => { $.clock.sleep(100).then(() => {}); return { text: '' } })
  }`
  const body = `test('a', async ($, on) => { mock.clock(on); await run($, 'nap') })`
  const run = await pluginTest(mod('napper', source, { files: { 'a.test.ts': suite(body) } }))
  expect(titles(run)).toEqual(['pass a', 'fail errors that nothing handled'])
})

test('a module over 1 MiB does not load, though a test file may be larger', async () => {
  const padding = `//${'x'.repeat(2 ** 20)}`
  const run = await pluginTest(greeter({ 'hooks/greet.ts': GREET + padding, 'a.test.ts': PASSING + padding }))
  expect(titles(run)).toEqual(['fail greets'])
  expect(run.stdout).toContain('over 1 MiB')
})

test('test.only fails in CI', async () => {
  const cwd = greeter({ 'a.test.ts': suite(`test.only('this', () => {})`, 'tickover/testing') })
  const run = await tickover(['plugin', 'test'], { cwd, env: { CI: 'true' } })
  expect(run).toMatchObject({ status: 1, stdout: expect.stringMatching(/take out \.only.*a\.test\.ts:3/s) })
})

test('coverage is counted whatever the path holds', async () => {
  const dir = path.join(folder(), '[a] ~1 ^ 50% #é')
  fs.cpSync(greeter({ 'a.test.ts': PASSING }), dir, { recursive: true })
  expect((await pluginTest(dir, '--coverage')).stdout).toMatch(/greet\.ts +\| +66\.66 /)
})

test.each([
  [`import { it } from 'claude-code/testing'`, 'exports no "it", only describe, expect, mock, test, tier'],
  [`import { On } from 'claude-code'; test('a', () => {})`, 'write `type` before it'],
  [`test.skip('a', () => {})`, 'It is in tickover/testing'],
  [`test('a', { options: null }, () => {})`, 'options takes an object'],
  [`test('a', () => mock.clock())`, 'write mock.clock(on)'],
  [`test('a', ($, on) => mock.clock(on, { now: new Date() }))`, '{ now: milliseconds }'],
  [`test('a', $ => run($, 'unknown'))`, "write on('command.run', () => the event's result)"],
])('the mistake in %s is named', async (body, words) => {
  const run = await pluginTest(greeter({ 'a.test.ts': suite(body) }))
  expect(run).toMatchObject({ status: 1, stdout: expect.stringContaining(words) })
})

describe('reports', () => {
  const files = { 'a.test.ts': PASSING, 'b.test.ts': FAILING.replace('wrong', '<wrong> & "odd"') }

  test('json takes the place of the usual output', async () => {
    const { stdout, status } = await pluginTest(greeter(files), '--reporter', 'json')
    const failure = { file: 'b.test.ts', line: 4, column: 26, expected: expect.stringContaining('b: 3') }
    expect(status).toBe(1)
    expect(JSON.parse(stdout)).toMatchObject({
      ...{ pass: 1, fail: 1, skip: 0 },
      tests: [
        { file: 'a.test.ts', name: 'greets', status: 'pass', failures: [] },
        { name: '<wrong> & "odd"', status: 'fail', failures: [failure] },
      ],
    })
  })

  test('junit goes to a file beside the usual output', async () => {
    const dir = greeter(files)
    const run = await pluginTest(dir, '--reporter', 'junit', '--output-file', 'out/junit.xml')
    const xml = fs.readFileSync(path.join(dir, 'out/junit.xml'), 'utf8')
    expect(titles(run)).toHaveLength(2)
    expect(xml).toContain('<testsuites name="tickover" tests="2" failures="1"')
    expect(xml).toMatch(/<testcase name="&#60;wrong&#62; &#38; &#34;odd&#34;" classname="b.test.ts".*<failure /)
  })

  test("coverage counts the mod's source lines, over all tests and a test's own import", async () => {
    const direct = `import { greet } from './hooks/greet'\n${suite(`test('direct', () => greet('Bo'))`)}`
    const dir = greeter({ 'a.test.ts': PASSING, 'b.test.ts': PASSING, 'c.test.ts': direct })
    const { stdout } = await pluginTest(dir, '--coverage')
    const lcov = fs.readFileSync(path.join(dir, 'coverage/lcov.info'), 'utf8')
    const linesOf = name =>
      lcov
        .split('end_of_record')
        .find(part => part.includes(name))
        .match(/(?<=^DA:).*/gm)
    expect(linesOf('greet.ts')).toEqual(['5,3', '6,0', '8,3'])
    expect(linesOf('mod.tsx')).toEqual(['4,2', '5,2', '6,2', '7,0', '9,2', '10,0', '11,0', '13,0'])
    expect(stdout).toMatch(/greet\.ts +\| +66\.66 \|.*\| 6 /)
    expect(fs.existsSync(path.join(dir, 'coverage/index.html'))).toBe(true)
  })
})

test('one advance covers a day of a one-second timer', async () => {
  const source = `export const register = on => {
    let ticks = 0
    on('command.run', ($, e) => (e.command === 'start' && $.clock.every(1000, () => ticks++), { text: String(ticks) }))
  }`
  const body = `test('a day', { timeoutMs: 80_000 }, async ($, on) => {
    const clock = mock.clock(on)
    await run($, 'start')
    await clock.advance(86_400_000)
    expect(await run($, 'count')).toBe('86400')
  })`
  expect(titles(await pluginTest(mod('ticker', source, { files: { 'a.test.ts': suite(body) } })))).toEqual([
    'pass a day',
  ])
})

test('snapshots are stored once, compared, updated, and not written in CI', async () => {
  const body = `test('s', async $ => { expect(await run($, 'greet', 'Ada')).toMatchSnapshot(); expect(' a\\n\\nb ').toMatchSnapshot() })`
  const dir = greeter({ 'a.test.ts': suite(body, 'tickover/testing') })
  const snap = path.join(dir, '__snapshots__/a.test.ts.snap')
  expect((await tickover(['plugin', 'test'], { cwd: dir, env: { CI: 'true' } })).status).toBe(1)
  expect((await pluginTest(dir)).status).toBe(0)
  fs.writeFileSync(snap, fs.readFileSync(snap, 'utf8').replaceAll('\n', '\r\n'))
  expect((await pluginTest(dir)).status).toBe(0)

  writeFiles(dir, { 'hooks/greet.ts': GREET.replace('hello', 'bye') })
  expect(await pluginTest(dir)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('- hello Ada\n  + bye Ada'),
  })
  expect((await pluginTest(dir, '-u')).status).toBe(0)
  expect(fs.readFileSync(snap, 'utf8')).toContain('bye Ada')
})

test('a snapshot of a URL matches as 0.1.0 stored it, and a new one tells URLs apart', async () => {
  const body = `test('s', () => expect({ at: new URL('https://a.test/') }).toMatchSnapshot())`
  const stored = text => ({ '__snapshots__/a.test.ts.snap': JSON.stringify({ s: [`{\n  at: ${text},\n}`] }) })
  const dir = greeter({ 'a.test.ts': suite(body, 'tickover/testing'), ...stored('o {}') })
  expect((await pluginTest(dir)).status).toBe(0)
  writeFiles(dir, stored('URL(https://b.test/)'))
  expect((await pluginTest(dir)).status).toBe(1)
})

test('--watch runs again what a save affects', async () => {
  const dir = greeter({ 'a.test.ts': PASSING, 'b.test.ts': suite(`test('other', () => {})`) })
  const run = start(['plugin', 'test', '--watch'], { cwd: dir })
  const shows = (...expected) => vi.waitFor(() => expect(titles(run).slice(-expected.length)).toEqual(expected), 20_000)
  await shows('pass greets', 'pass other')
  writeFiles(dir, { 'b.test.ts': suite(`test('renamed', () => {})`) })
  await shows('pass other', 'pass renamed')
  writeFiles(dir, { 'hooks/greet.ts': GREET.replace('hello', 'bye') })
  await shows('fail greets', 'pass renamed')
})

test('tickover/testing runs sessions in the virtual world', async () => {
  const run = await pluginTest(path.join(ROOT, 'test/fixtures/sessions'), '--strict')
  expect(run.stdout).toContain(' 15 pass\n 0 fail')
})

test("a stub's failure names the line that set it, however often the same stub is set", async () => {
  const body = `const shared = () => ({ text: 2 })
const inHelper = on => on('command.run', () => ({ text: 3 }))
test('twin', async ($, on) => { on('command.run', () => ({ text: 1 })); await run($, 'x').catch(() => {}) })
test('twin', async ($, on) => { on('command.run', () => ({ text: 1 })); await run($, 'x').catch(() => {}) })
test('named', async ($, on) => { on('command.run', shared); await run($, 'x').catch(() => {}) })
test('named', async ($, on) => { on('command.run', shared); await run($, 'x').catch(() => {}) })
for (const _ of [1, 2, 3]) test('helped', async ($, on) => { inHelper(on); await run($, 'x').catch(() => {}) })`
  const dir = greeter({ 'a.test.ts': suite(body), 'b.test.ts': suite(`\n${body}`) })
  const { tests } = JSON.parse((await pluginTest(dir, '--reporter', 'json')).stdout)
  const lines = [5, 6, 7, 8, 4, 4, 4]
  expect(tests.map(({ failures }) => failures[0].line)).toEqual([...lines, ...lines.map(line => line + 1)])
})

test("every test runs the mod's modules afresh", async () => {
  const counting = `let loads = 0
import.meta.loads = (import.meta.loads ?? 0) + 1
export const register = on => {
  loads++
  on('command.run', () => ({ text: loads + ' ' + import.meta.loads }))
}`
  const body = `for (const n of [1, 2]) test('run ' + n, async $ => expect(await run($, 'x')).toBe('1 1'))`
  const dir = mod('counting', counting, { files: { 'a.test.ts': suite(body) } })
  expect(titles(await pluginTest(dir))).toEqual(['pass run 1', 'pass run 2'])
})

test("a tool call that a test raises gets an id of Claude Code's form", async () => {
  const body = `test('id', async ($, on) => {
  on('tool.call', (_, e) => ({ result: e.tool_use_id }))
  expect((await $.tool.call({ tool: 'Read', file_path: '/a' })).result).toMatch(/^toolu_[0-9a-f]{32}$/)
})`
  expect(titles(await pluginTest(greeter({ 'a.test.ts': suite(body) })))).toEqual(['pass id'])
})

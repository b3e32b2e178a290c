import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { folder, mod } from '../../../test/support/cli.ts'
import { validate } from './validate.ts'

const hook = (body, top = '') =>
  `${top}\nexport const register = on => { on('turn.start', async ($, e, next) => { ${body} }) }`
const registering = (body, top = '') =>
  `${top}\nconst pass = ($, e, next) => next(e)\nexport function register(on) { ${body} }`
const creating = body => registering(`on('engine.create', async ($, e, next) => { ${body} })`)
const LIBRARY = "import { atom, read, update } from 'claude-code'\n"

function check(source, options) {
  const { manifest, contents } = validate(mod('m', source, options))
  const messages = kind => [manifest, ...contents].flatMap(section => section[kind].map(({ message }) => message))
  return {
    errors: messages('errors'),
    warnings: contents[0].warnings.map(({ message }) => message),
    notes: contents[0].notes.map(note => note.replace('./mod.tsx ', '')),
  }
}

describe('the scan refuses', () => {
  test.each([
    [hook('$?.fs.read("a")'), 'cannot be indexed'],
    [hook('$.fs.read?.("a")'), '$.fs.read is used as a value'],
    [hook('const { name } = $.plugin'), '$.plugin is used as a value'],
    [hook('return <$.a.b/>'), 'cannot be stored'],
    [hook('f($)', 'let f = api => {}'), 'not a function declared at the top'],
    [hook('f($)', 'function f({ fs }) {}'), 'plain parameter'],
    [hook('f($)', 'function f(...all) {}'), 'plain parameter'],
    [hook('f($, ...e)', 'function f(api) {}'), 'spread'],
    [hook('f($)', 'function f() { return () => arguments }'), '"arguments" holds $'],
    [hook('try {} catch (next) {}'), '"next" is declared again'],
    [hook('const on = true'), '"on" is declared again'],
    [hook('const { to } = next'), 'another name'],
    [hook('next.to(e, e.tier)'), 'as a literal'],
    [hook('read($, e.ref)', LIBRARY), 'both as string literals'],
    [hook('$.state.get(A); use(A)', "const A = { plugin: 'o', key: 'k' }"), 'may only go to $.state'],
    [hook("$.state.set({ plugin: 'o', key: 'k' }, 1)"), 'only its owner'],
    [hook('return <Client module="./a.tsx" {...e} />'), 'after any spread'],
    [hook('return <Client module="./a.tsx" />'), 'names no file'],
    [registering("['A'].forEach(tool => on('tool.call', { tool }, pass))"), 'put braces'],
    [registering("on('turn.start', pass).catch(pass).catch(pass)"), 'only one .catch'],
    [registering("on('turn.strat', pass)"), 'did you mean "turn.start"?'],
    [registering("on('turn.st*', pass)"), 'selects no event'],
    [registering("on('turn.*', async function* () {})"), 'cannot be a generator'],
    [registering("on('telemetry.log', pass)"), "to: 'collector'"],
    [creating('const b = await next(e); if (e.a) return b; return { ...b }'), 'a return before the last'],
    [creating('return { ...(await next(e)), noun: 1 }'), 'not an object of methods'],
    [`${hook('')}//${'x'.repeat(2 ** 20)}`, 'over 1 MiB'],
  ])('%#', (source, message) => {
    expect(check(source).errors).toEqual([expect.stringContaining(message)])
  })
})

describe('notes', () => {
  test.each([
    [hook('($ as any).fs.list(); void $; type T = typeof $'), 'calls: $.fs.list'],
    [
      hook('b($); a($)', 'function a(x) { x.fs.list(); b(x) }\nconst b = y => y.fs.list()'),
      'calls: $.fs.list (via a, b)',
    ],
    [
      hook('read($, A); f($)', `${LIBRARY}const A = { plugin: 'o', key: 'k' }, f = x => x.state.get(A)`),
      'calls: $.state.get (via f)',
    ],
    [
      registering("on('ui.render', { component: 'Underlay' }, pass)"),
      'hooks: ui.render{component=Underlay} (default matcher key: plugin)',
    ],
    [hook('$.model.complete(e.request)'), 'calls: $.model.complete, $.model.fork'],
    [hook("$.env.get('B'); $.env.get(`A`)"), 'env reads: A, B'],
    [hook('update($, A, n => n)', `${LIBRARY}const A = atom({ plugin: 'o', key: 'k' }, 0)`), 'state writes: o.k'],
    [registering("for (const tool of ['A', 'b c']) on('tool.call', { tool }, pass)"), 'hooks: tool.call{tool=A|"b c"}'],
    [registering("on('ui.press', pass)"), 'hooks: ui.press (default matcher key: plugin, component)'],
    [registering("on('fs.*', pass).catch(pass)"), 'gating hook with .catch: fs.*'],
    [creating('const b = await next(e); return { ...b, tally: { add: () => b.fs.list() } }'), 'adds to $: tally'],
  ])('%#', (source, note) => {
    expect(check(source).notes).toContain(note)
  })

  test('consts that multiply are cut short', () => {
    const consts = Array.from({ length: 9 }, (_, n) => `const a${n + 1} = [${`a${n},`.repeat(50)}]`).join('\n')
    const { notes } = check(registering("on('turn.start', { a: a9 }, pass)", `const a0 = 1\n${consts}`))
    expect(notes[0].length).toBeLessThan(10_000)
  })
})

describe('warnings', () => {
  test.each([
    ['await $.fs.raed("a")', '$.fs.raed does not exist; did you mean "$.fs.read"?'],
    ['await $.clock.teleport()', '$.clock has after, every, now, sleep'],
    ['await $.clok.now()', 'did you mean "$.clock"?'],
    ['await $.audio.speak("a"); await $.audio.speak("b")', 'tickover does not implement $.audio.speak'],
    ['require("fs")', 'a mod has no require'],
    ['process.env.HOME', 'a mod has no process'],
    ['if ($.fs.exists("a")) return', '$.fs.exists gives a promise'],
    ['const now = $.clock.now(); return now - 1', '$.clock.now gives a promise'],
    ['return await $.process.run(["ls"]).stdout', '$.process.run gives a promise'],
    ['const { stdout } = $.process.run(["ls"])', '$.process.run gives a promise'],
    ['return $.store.get("k") ?? 0', '$.store.get gives a promise'],
    ['if (read($, { plugin: "o", key: "k" }) === 1) return', 'read gives a promise'],
  ])('%s', (body, message) => {
    expect(check(hook(body, LIBRARY))).toMatchObject({ errors: [], warnings: [expect.stringContaining(message)] })
  })

  test.each([
    'void $.fs.write("a", "b"); $.fs.read("a").catch(() => {})',
    'await Promise.all([$.clock.now()]); return e.a ? $.clock.now() : 0',
    'const job = $.fs.list(); if (job === e.job) await job',
    'let job = null; job ??= $.fs.list(); if (job) await job',
    'e.a && $.fs.write("a", "b")',
    '$.clock.every(1, () => {}).cancel(); const { Box } = $.ui.resolve(e)',
    'if (typeof process !== "undefined") process.exit()',
  ])('none for %s', body => {
    expect(check(hook(body))).toMatchObject({ errors: [], warnings: [] })
  })

  test("an event of a misspelt noun is named, and another mod's is not", () => {
    const { warnings } = check(registering("on('comand.run', pass); on('weather.forecast', pass)"))
    expect(warnings).toEqual(['"comand.run" is not an event of the engine; did you mean "command.run"?'])
  })

  test('a component that does not exist is named', () => {
    const { warnings } = check(registering("on('ui.render', { component: ['Panel', 'Pane', 'card'] }, pass)"))
    expect(warnings).toEqual(['no component is named "Panel"; did you mean "Pane"?'])
  })

  test('an import that will not link is named', () => {
    const source = hook('', "import { Register } from 'claude-code'\nimport { b } from './a'")
    const { warnings } = check(source, { files: { 'hooks/a.ts': '' } })
    expect(warnings).toEqual([expect.stringContaining('no "Register"'), expect.stringContaining('no "b"')])
  })
})

describe('the manifest', () => {
  const types = text => ({ manifest: { types: './t.d.ts' }, files: { 't.d.ts': text } })
  const option = spec => ({
    manifest: { userConfig: { a: { type: 'string', title: 'A', description: 'A', ...spec } } },
  })

  test.each([
    [{ manifest: { name: 'claude-tools' } }, 'reserved'],
    [{ manifest: { author: 'me' } }, 'expected an object'],
    [{ manifest: { commands: './gone' } }, 'names no file'],
    [option({ description: undefined }), 'required'],
    [option({ label: 'A' }), 'no such field'],
    [option({ options: ['a', 'A'], default: 'a' }), 'twice'],
    [types("import type { A } from './a'"), 'stand alone'],
    [types("export type A = import('./a').A"), 'stand alone'],
    [types('type A = 1'), 'must be exported'],
    [types('export declare const a: 1'), 'only exported types'],
  ])('%#', (options, message) => {
    expect(check(hook(''), options).errors).toEqual([expect.stringContaining(message)])
  })
})

test('a marketplace is checked with each of its mods', () => {
  const plugins = ['good', 'bad'].map(name => ({ name, source: `./mods/${name}` }))
  const root = folder({
    '.claude-plugin/marketplace.json': JSON.stringify({ name: 'm', owner: { name: 'tickover' }, plugins }),
    'mods/good/hooks/hooks.json': '{"modules": ["./a.js"]}',
    'mods/good/hooks/a.js': hook(''),
    'mods/bad/.claude-plugin/plugin.json': '{"name": "bad", "version": 1}',
    'mods/bad/hooks/hooks.json': '{"modules": ["./a.js"]}',
    'mods/bad/hooks/a.js': '\n(',
  })
  const { manifest, contents } = validate(root)
  expect(manifest.errors.map(error => error.path)).toEqual(['plugins[1] plugin.json → version'])
  expect(contents.map(({ errors }) => errors[0]?.position.file)).toEqual([
    undefined,
    path.join(root, 'mods/bad/hooks/a.js'),
  ])
})

import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { folder } from '../../test/support/cli.ts'
import { runProgram } from '../../test/support/program.ts'
import { MAX_FILE_BYTES } from './files.ts'
import { MAX_MODULES } from './graph.ts'
import { BUILTINS } from './layout.ts'
import { linkProgram } from './link.ts'
import { Sources } from './sources.ts'

/** The first file is the entry. */
const link = files => linkProgram(folder(files), Object.keys(files)[0], BUILTINS)
const h = (type, props, ...children) => ({ type, props, children })
const out = async files =>
  (await runProgram(link(files), { builtins: { 'claude-code': { atom: 'atom' } }, globals: { h, Fragment: 'F' } })).out

describe('imports', () => {
  test.each([
    ['./a', 'a.ts'],
    ['./a', 'a.tsx'],
    ['./a', 'a.jsx'],
    ['./a', 'a.mjs'],
    ['./a', 'a/index.js'],
    ['./a/', 'a/index.ts'],
    ['.', 'index.ts'],
    ['./a.js', 'a.ts'],
    ['./a.js', 'a.tsx'],
    ['./a.mjs', 'a.mts'],
    ['./a.cjs', 'a.cts'],
    ['./a.cjs', 'a.cjs'],
    ['./a.test-data', 'a.test-data.ts'],
    ['./été 1', 'été 1.ts'],
  ])('%s finds %s', async (specifier, file) => {
    expect(await out({ 'main.js': `export { out } from '${specifier}'`, [file]: 'export const out = 1' })).toBe(1)
  })

  test('every form of import and export links', async () => {
    const files = {
      'main.js': `import d, { a, b as c, 'x y' as xy, ns, atom } from './a.js'
        import * as all from './a.js'
        export const out = [d(), a, c, xy, ns.default, ns.z, atom, all.z, 'default' in all]`,
      'a.js': `export const { a, rest: [b] } = { a: 1, rest: [2] }
        const hidden = 3
        export { hidden as 'x y' }
        export * as ns from './b.js'
        export * from './b.js'
        export { atom } from 'claude-code'
        export default function /* ( */ () { return 0 }`,
      'b.js': 'export default (4, 5)\nexport let z = 6',
    }
    expect(await out(files)).toEqual([0, 1, 2, 3, 5, 6, 'atom', 6, true])
  })

  test.each(['const', 'let'])('a call of an imported %s has no `this`', async kind => {
    const files = {
      'main.js': "import { f } from './a.js'\nexport const out = [f(), f?.(), f``, (f)()]",
      'a.js': `export ${kind} f = function () { return this }\n${kind === 'let' ? 'f = f' : ''}`,
    }
    expect(await out(files)).toEqual([undefined, undefined, undefined, undefined])
  })

  test('a live binding is read afresh, except where another name hides it', async () => {
    const files = {
      'main.js': `import { n, bump, Box } from './a.js'
        export const out = [n]
        bump()
        if (!n) bump()
        out.push({ n }.n, (n => n)(7), { n: 8 }.n, new Box().n)
        try { throw 9 } catch (n) { out.push(n) }
        out.push((() => { { var n = 10 } return n })(), ((a = n) => { var n; return a })())
        switch (n) { case 1: let n = 11; out.push(n) }`,
      'a.js': "import './main.js'\nexport let n = 0\nexport const bump = () => n++\nexport class Box { n = n }",
    }
    expect(await out(files)).toEqual([0, 1, 7, 8, 1, 9, 10, 1, 11])
  })

  test('a cycle may call a function of a module that has not run yet', async () => {
    const files = {
      'main.js':
        "import { one, got } from './a.js'\nimport { atom } from 'claude-code'\nexport default function () { return atom + one }\nexport const out = got",
      'a.js': "import f from './main.js'\nexport const one = 1\nexport const got = f()",
    }
    expect(await out(files)).toBe('atom1')
  })

  test('a namespace lists its names in order', async () => {
    const main = "import * as all from './a.js'\nexport const out = Object.keys(all)"
    expect(await out({ 'main.js': main, 'a.js': 'export let b, a1, a' })).toEqual(['a', 'a1', 'b'])
  })

  test('only imports marked as types are erased', async () => {
    const files = {
      'main.ts': `import type { A } from './gone'
        import { type B } from './types.d.ts'
        export { type C } from './gone'
        import { unused } from './effect'
        interface Local {}
        export { Local }
        export const out = globalThis.ran`,
      'effect.ts': 'globalThis.ran = true\nexport const unused = 1',
    }
    expect(await out(files)).toBe(true)
  })

  test('the entry may await, open with a hashbang and end in a comment', async () => {
    const source = '#!/usr/bin/env node\nexport const out = await import.meta.file // done'
    expect(await out({ 'main.js': source })).toMatch(/main\.js$/)
  })
})

describe('compiling', () => {
  test('JSX calls the global h, an imported one, or the pragma', async () => {
    expect(await out({ 'main.tsx': 'export const out = <>a</>' })).toEqual(h('F', null, 'a'))
    const mine = { 'h.js': "export const h = () => 'mine'" }
    expect(await out({ 'main.jsx': "import { h } from './h'\nexport const out = <a/>", ...mine })).toBe('mine')
    expect(await out({ 'main.tsx': '/** @jsx make */\nconst make = () => 2\nexport const out = <a/>' })).toBe(2)
  })

  test('a namespace may export a variable', async () => {
    const source = `namespace A.B { export let n = 1, m
        export function bump() { n++ } }
      A.B.n = 5; A.B.bump()
      export const out = { ...A.B }.n`
    expect(await out({ 'main.ts': source })).toBe(6)
  })

  test.each(['js', 'ts'])('locate finds the place in a .%s file', suffix => {
    const head = suffix === 'ts' ? 'interface A {\r\n}' : '// é\r\n'
    const source = `${head}\r\nimport {\r\n  a\r\n} from './a'\r\nexport const f = () => ['😀', a(), needle]`
    const [{ code, locate, file }] = link({ [`main.${suffix}`]: source, 'a.js': 'export let a; a = 1' }).modules
    const before = code.slice(0, code.indexOf('needle')).split('\n')
    expect(locate(before.length, before.at(-1).length + 1)).toEqual({ file, line: 6, column: 36 })
    expect(locate(1, 1)).toEqual({ file })
  })

  test('edits stand in for files, saved or not', async () => {
    const root = folder({ 'main.ts': 'export const out = 1' })
    const edits = new Map([
      [path.join(root, 'main.ts'), "export * from './new'"],
      [path.join(root, 'new.ts'), 'export const out = 2'],
    ])
    expect((await runProgram(linkProgram(new Sources(root, edits), 'main.ts', {}))).out).toBe(2)
  })
})

describe('refusals name the place and the cause', () => {
  test.each([
    ["import 'node:fs'", /main\.ts:1:8: cannot import "node:fs"/],
    ["import '../x'", /main\.ts:1:8: "\.\.\/x" is outside/],
    ["\nimport './x'", /main\.ts:2:8: "\.\/x" names no file/],
    ["import './data.json'", /is not a module/],
    ["import { T } from './a'", /main\.ts:1:10: "\.\/a" exports no "T"; if it is a type/],
    ["export { default } from './a'", /exports no "default"/],
    ["import './waits'", /waits\.ts:1:1: only the entry module may await/],
    ["import('./a')", /1:1: import\(\) is not available/],
    ['let a\nlet a', /main\.ts:2:5: .*already been declared/],
    ['@seal class A {}', /1:1: a decorator is not available/],
    ['using a = null', /1:1: using is not available/],
    [`${'['.repeat(20_000)}${']'.repeat(20_000)}`, /main\.ts:1:1001: brackets are nested more than 1000 deep/],
    [`${'1+'.repeat(15_000)}1`, /main\.ts: an expression .* thousands of levels deep/],
    [`${'1+'.repeat(200_000)}1`, /main\.ts:1:1: an expression .* thousands of levels deep/],
    [
      `let a\nif (a) a;\n${'else if (a) a;\n'.repeat(20_000)}`,
      /main\.ts:\d+:\d+: an expression .* thousands of levels deep/,
    ],
    [`f(${'a => '.repeat(20_000)}1)`, /main\.ts:1:3: an expression .* thousands of levels deep/],
    ["import { Register } from 'claude-code'", /1:10: "claude-code" exports no "Register"; if it is a type/],
    ["export { updat } from 'claude-code'", /1:10: "claude-code" exports no "updat"; did you mean "update"/],
    ["import { fs } from 'claude-code'", /exports no "fs", only atom, derive/],
    [' '.repeat(MAX_FILE_BYTES + 1), /the limit is 8388608/],
    [Buffer.from('\uFEFFexport {}', 'utf16le'), /save it as UTF-8/],
  ])('%#', (source, message) => {
    const others = { 'a.ts': 'export type T = 1', 'waits.ts': 'await 1', 'data.json': '{}' }
    expect(() => link({ 'main.ts': source, ...others })).toThrow(message)
  })

  test('brackets in strings do not count as nesting', async () => {
    const items = "'\\x1b[0m', `\\x1b[1m`,".repeat(1500)
    expect(await out({ 'main.js': `export const out = [${items}].length` })).toBe(3000)
  })

  test('what is long but not deep loads', async () => {
    expect(await out({ 'main.ts': `type Name = ${'"a" | '.repeat(20_000)}"b"\nexport const out = 1` })).toBe(1)
  })

  test('a link that leaves the folder', () => {
    const root = folder({ 'main.ts': "import './out/a'" })
    fs.symlinkSync(folder({ 'a.ts': '' }), path.join(root, 'out'), 'junction')
    expect(() => linkProgram(root, 'main.ts', {})).toThrow(/leads outside/)
  })

  test('too many modules', () => {
    const files = Array.from({ length: MAX_MODULES + 1 }, (_, n) => [`${n}.js`, `import './${n + 1}.js'`])
    expect(() => link(Object.fromEntries(files))).toThrow(/limit of 1000 modules/)
  })
})

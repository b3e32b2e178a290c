import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { folder, mod } from '../../test/support/cli.ts'
import { runProgram } from '../../test/support/program.ts'
import { Document } from './document.ts'
import { listingsOf, Marketplace, marketplaceFile } from './marketplace.ts'
import { inlinePlugin, readPlugin } from './plugin.ts'

const MANIFEST = '.claude-plugin/plugin.json'
const FILES = {
  [MANIFEST]: '{\n  "name": "cafe",\n  "description": "Crème brûlée"\n}\n',
  'hooks/hooks.json': '{\n  "modules": ["./mön mod.ts"]\n}\n',
  'hooks/mön mod.ts': [
    'export const text: string = `é\nü`',
    'export function register(on) {',
    "  on('tool.call', { tool: 'Read' }, $ => $.fs.list())",
    '}\n',
  ].join('\n'),
}

describe('files as people save them', () => {
  test.each([
    ['as they are', text => text],
    ['with CRLF', text => text.replaceAll('\n', '\r\n')],
    ['with CR', text => text.replaceAll('\n', '\r')],
    ['with a BOM', (text, name) => (name.endsWith('hooks.json') ? text : `\uFEFF${text}`)],
    ['with tabs and no last newline', text => text.replaceAll('\n  ', '\n\t').trimEnd()],
  ])('%s', async (_, save) => {
    const files = Object.entries(FILES).map(([name, text]) => [`Mes mods (été)/#1 100%/${name}`, save(text, name)])
    const plugin = readPlugin(path.join(folder(Object.fromEntries(files)), 'Mes mods (été)/#1 100%'))
    expect(plugin.manifest).toEqual({ name: 'cafe', description: 'Crème brûlée' })
    expect(plugin.scan).toMatchObject({
      hooks: [{ event: 'tool.call', matcher: '{tool=Read}', position: { line: 4 } }],
      calls: ['fs.list'],
    })
    expect((await runProgram(plugin.program)).text).toBe('é\nü')
  })

  test.each([
    ['hooks/hooks.json', `\uFEFF${FILES['hooks/hooks.json']}`, /hooks\.json:1:1: .*byte order mark/],
    ['hooks/hooks.json', '{\r\n"modules": ["./a.ts",]}', /hooks\.json:2:21: JSON allows no comma/],
    ['hooks/hooks.json', '{}', /name the hooks module/],
    ['hooks/hooks.json', '{"modules": ["./a.ts", "./b.ts"]}', /1:13: modules: a plugin has one hooks module/],
    [MANIFEST, '{\n  // mine\n}', /plugin\.json:2:3: JSON has no comments/],
    [MANIFEST, '{“name”: “cafe”}', /plugin\.json:1:2: .*straight double quotes/],
    [MANIFEST, "{'name': 'cafe'}", /plugin\.json:1:2: .*straight double quotes/],
    [MANIFEST, '', /plugin\.json:1:1: invalid JSON: value expected/],
    [MANIFEST, '[]', /expected a JSON object/],
    [MANIFEST, Buffer.from(`\uFEFF${FILES[MANIFEST]}`, 'utf16le'), /UTF-16/],
    [MANIFEST, '{"name": "my mod"}', /1:10: name: .*no spaces/],
    [MANIFEST, '{"name": "a@b"}', /name: a name has no @/],
  ])('%s is refused with the cause: %#', (name, text, message) => {
    expect(() => readPlugin(folder({ ...FILES, [name]: text }))).toThrow(message)
  })
})

describe('layout', () => {
  test('a plugin may have no hooks module', () => {
    expect(readPlugin(folder({ [MANIFEST]: '{"name": "plain"}' }))).toMatchObject({
      program: undefined,
      scan: { hooks: [] },
    })
  })

  test('without a manifest it is named after its folder', () => {
    const root = folder({ 'tidy/hooks/hooks.json': '{"hooks": {}}' })
    expect(readPlugin(path.join(root, 'tidy')).name).toBe('tidy')
  })

  test('the manifest may name the hooks file', () => {
    const root = folder({
      [MANIFEST]: '{"name": "a", "hooks": "./src/h.json"}',
      'src/h.json': '{"modules": ["./a.js"]}',
      'src/a.js': 'export const register = () => {}',
    })
    expect(readPlugin(root).program.entry).toBe(path.join(root, 'src/a.js'))
  })

  test('a wrong path says what is there', () => {
    const root = folder({ 'a.txt': '' })
    expect(() => readPlugin(root)).toThrow('no plugin is here')
    expect(() => readPlugin(path.join(root, 'a.txt'))).toThrow('this is a file')
    expect(() => readPlugin(path.join(root, 'a.txt/b'))).toThrow('no such folder')
  })

  test('state that is not declared still loads', () => {
    const source = "export const register = on => on('turn.start', $ => $.state.get({ plugin: 'a', key: 'k' }))"
    expect(readPlugin(mod('a', source)).scan.state.reads).toEqual([{ plugin: 'a', key: 'k' }])
  })

  test('a marketplace gives the folders that it holds', () => {
    const plugins = [
      { name: 'a', source: './a' },
      { name: 'b', source: 'b' },
      { name: 'c', source: { source: 'github', repo: 'o/c' } },
    ]
    const marketplace = { name: 'm', owner: { name: 'tickover' }, metadata: { pluginRoot: './mods' }, plugins }
    const root = folder({ '.claude-plugin/marketplace.json': JSON.stringify(marketplace) })
    const document = new Document(marketplaceFile(root), 'marketplace')
    const folders = listingsOf(document, document.parse(Marketplace)).map(({ folder }) => folder)
    expect(document.errors).toEqual([])
    expect(folders).toEqual([path.join(root, 'a'), path.join(root, 'mods/b')])
  })
})

test.each([
  'register(on) { BODY }',
  'async register (on) { BODY }',
  '"register"(on) { BODY }',
  'function (on) { BODY }',
  'async function named(on: On): Promise<void> { BODY }',
  'on => { BODY }',
  'async (on) => { BODY; const tree = <a/> }',
])('an inline plugin may be written %s', form => {
  const source = form.replace('BODY', "on('turn.start', ($, e, next) => next.to(e, 'core'))")
  const { scan } = inlinePlugin({ name: 'inline', root: import.meta.dirname, source })
  expect(scan).toMatchObject({ hooks: [{ event: 'turn.start' }], jump: { line: 1 } })
})

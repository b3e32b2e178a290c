import fs from 'node:fs'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import { folder, mod, writeFiles } from '../../test/support/cli.ts'
import { CACHE_LIMITS, CompileCache, openCache } from './cache.ts'
import { readPlugin } from './plugin.ts'
import { parseSource } from './source.ts'

vi.mock('./source.ts', { spy: true })

const SOURCE = `import { word } from './word'
export const register = on => {
  on('ui.render', ($, e) => {
    const { Client } = $.ui.resolve(e)
    return <Client module="./board.tsx" props={{ word }} />
  })
}`
const FILES = {
  'hooks/word.js': "export const word = 'first'",
  'hooks/board.tsx': 'type T = 1\n\nexport default () => null',
}

function setUp() {
  const [root, place] = [mod('kept', SOURCE, { files: FILES }), path.join(folder(), 'cache')]
  const read = () => {
    parseSource.mockClear()
    return { ...readPlugin(root, new CompileCache(place)), isHit: parseSource.mock.calls.length === 0 }
  }
  const cold = read()
  return { root, place, read, cold, file: path.join(place, fs.readdirSync(place)[0]) }
}

const codeOf = ({ program }) => program.modules.map(({ code }) => code).join('\n')
const placesIn = ({ program, clients }) =>
  [program, ...Object.values(clients)]
    .flatMap(({ modules }) => modules)
    .flatMap(({ code, locate }) => code.split('\n').map((line, index) => locate(index + 1, line.length)))

test('an unchanged mod is not parsed again, and keeps its places after its folder has gone', () => {
  const { root, read, cold } = setUp()
  const warm = read()
  expect([cold.isHit, warm.isHit]).toEqual([false, true])
  expect(JSON.stringify(warm)).toBe(JSON.stringify({ ...cold, isHit: true }))
  fs.rmSync(root, { recursive: true })
  expect(placesIn(warm)).toEqual(placesIn(cold))
})

test.each([
  ['an edit of the same size', { 'hooks/word.js': "export const word = 'other'" }],
  ['a new file that an import prefers', { 'hooks/word.ts': "export const word = 'other'" }],
  [
    'another entry',
    { 'hooks/hooks.json': '{"modules":["./b.js"]}', 'hooks/b.js': 'export const register = other => {}' },
  ],
])('%s is compiled', (_, files) => {
  const { root, read } = setUp()
  writeFiles(root, files)
  expect(codeOf(read())).toContain('other')
  expect(read().isHit).toBe(true)
})

test("an edit to a Client's module is compiled", () => {
  const { root, read } = setUp()
  writeFiles(root, { 'hooks/board.tsx': "export default () => 'other'" })
  expect(codeOf({ program: read().clients['hooks/board.tsx'] })).toContain('other')
})

test('a file that has gone, or has become a link to outside, is refused as without a cache', () => {
  const { root, read } = setUp()
  fs.rmSync(path.join(root, 'hooks/word.js'))
  expect(read).toThrow('names no file')
  fs.symlinkSync(path.join(folder(FILES), 'hooks/word.js'), path.join(root, 'hooks/word.js'))
  expect(read).toThrow('leads outside')
})

test.each([
  ['empty', () => ''],
  ['cut short', text => text.slice(0, -100)],
  ['from another build', text => text.replace('cache.ts', 'other.ts')],
])('an entry that is %s is replaced', (_, damage) => {
  const { read, cold, file } = setUp()
  fs.writeFileSync(file, damage(fs.readFileSync(file, 'utf8')))
  const again = read()
  expect([again.isHit, codeOf(again), read().isHit]).toEqual([false, codeOf(cold), true])
})

test.skipIf(process.platform === 'win32')('the folder is private, and is not used once it is not', () => {
  const { read, place, file } = setUp()
  expect([place, file].map(one => fs.statSync(one).mode & 0o777)).toEqual([0o700, 0o600])
  fs.chmodSync(place, 0o777)
  expect(read().isHit).toBe(false)
})

test('a folder that cannot be made fails nothing, and TICKOVER_CACHE=0 makes none', () => {
  const { root, file, cold } = setUp()
  expect(codeOf(readPlugin(root, openCache({ TICKOVER_HOME: file })))).toBe(codeOf(cold))
  expect(openCache({ TICKOVER_CACHE: '0' })).toBeUndefined()
})

test('the oldest entries go', () => {
  const { read, place, file } = setUp()
  fs.rmSync(file)
  writeFiles(place, Object.fromEntries(Array.from({ length: CACHE_LIMITS.entries }, (_, n) => [`${n}.old`, ''])))
  fs.utimesSync(path.join(place, '7.old'), 0, 0)
  read()
  expect(fs.readdirSync(place).length).toBeLessThan(CACHE_LIMITS.entries)
  expect([fs.existsSync(path.join(place, '7.old')), read().isHit]).toEqual([false, true])
})

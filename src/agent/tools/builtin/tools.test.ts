import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { folder } from '../../../../test/support/cli.ts'
import { realWorld } from '../../../worlds/real/index.ts'
import { BUILTIN_TOOLS } from './index.ts'

function toolsIn(files = {}) {
  const cwd = folder(files)
  const world = realWorld({ env: { PATH: process.env.PATH, TICKOVER_HOME: folder() } })
  onTestFinished(() => world.close())
  const named = name => BUILTIN_TOOLS.find(tool => tool.name === name)
  const run = async (name, input) =>
    named(name).run(named(name).parse(input, { cwd }), { world, cwd, signal: new AbortController().signal })
  const text = async (name, input) => named(name).render(await run(name, input))
  return { cwd, run, text, saved: name => fs.readFileSync(path.join(cwd, name), 'utf8') }
}

test.each(['um\ndois é\n', '\ufeffum\r\ndois é\r\n'])("Read gives Claude Code's shape for %j", async content => {
  const { run, cwd } = toolsIn({ 'a b.txt': content })
  const file = {
    filePath: path.join(cwd, 'a b.txt'),
    content: 'um\ndois é\n',
    numLines: 3,
    startLine: 1,
    totalLines: 3,
  }
  expect(await run('Read', { file_path: 'a b.txt' })).toEqual({ type: 'text', file })
})

test('Read takes a range, shows an image, and refuses what is not text', async () => {
  const data = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
  const { text } = toolsIn({ 'd/a': 'a\nb\nc', 'p.png': Buffer.from(data, 'base64'), bin: Buffer.from([1, 0]) })
  expect(await text('Read', { file_path: 'd/a', offset: 2, limit: 1 })).toBe('2\tb\n(The file goes on to line 3.)')
  expect(await text('Read', { file_path: 'd/a', offset: 9 })).toBe('The file ends at line 3.')
  expect(await text('Read', { file_path: 'p.png' })).toMatchObject([{ source: { media_type: 'image/png', data } }])
  await expect(text('Read', { file_path: 'bin' })).rejects.toThrow('not UTF-8')
  await expect(text('Read', { file_path: 'd' })).rejects.toThrow('is a folder')
})

test('Write creates, then updates with a patch', async () => {
  const { run, saved } = toolsIn()
  expect(await run('Write', { file_path: 'd/a', content: 'one\n' })).toMatchObject({
    type: 'create',
    originalFile: null,
  })
  expect(await run('Write', { file_path: 'd/a', content: 'two\n' })).toMatchObject({
    type: 'update',
    structuredPatch: [{ oldStart: 1, oldLines: 1, newStart: 1, newLines: 1, lines: ['-one', '+two'] }],
  })
  expect(saved('d/a')).toBe('two\n')
})

test('Edit keeps a BOM and CRLF, and takes its text literally', async () => {
  const { run, saved } = toolsIn({ a: '\ufeffa\r\nb\r\nc\r\n' })
  await run('Edit', { file_path: 'a', old_string: 'a\nb', new_string: '$&\n$1' })
  expect(saved('a')).toBe('\ufeff$&\r\n$1\r\nc\r\n')
})

test.each([
  ['x x', 'x', '2 times'],
  ['x', 'z', 'not in the file'],
  ['x', '', 'only for a new or empty file'],
  [Buffer.from('x\xe9', 'latin1'), 'x', 'not UTF-8'],
])('Edit leaves %j as it is for %j', async (content, old_string, message) => {
  const { run, cwd } = toolsIn({ a: content })
  await expect(run('Edit', { file_path: 'a', old_string, new_string: 'y' })).rejects.toThrow(message)
  expect(fs.readFileSync(path.join(cwd, 'a'))).toEqual(Buffer.from(content))
})

const PROJECT = {
  '.gitignore': '\ufeffbuild/\r\n*.log\r\n',
  'a.ts': 'one\r\nTwo\r\nthree\r\nfour\r\ntwo\r\n',
  'src/.gitignore': '!kept.log\n',
  'src/b.ts': 'two',
  'src/kept.log': 'two',
  'src/deep/c.ts': '',
  'build/d.js': 'two',
  'e.log': 'two',
  '.git/f.ts': 'two',
}

test.each([
  [{ pattern: '*.ts' }, ['a.ts', 'src/b.ts', 'src/deep/c.ts']],
  [{ pattern: 'src/*.ts' }, ['src/b.ts']],
  [{ pattern: '**/*.{js,log}', path: 'src' }, ['src/kept.log']],
  [{ pattern: 'src/b.ts' }, ['src/b.ts']],
  [{ pattern: 'nowhere/*.ts' }, []],
])('Glob %j', async (input, names) => {
  expect((await toolsIn(PROJECT).run('Glob', input)).filenames.sort()).toEqual(names.map(path.normalize))
})

test.each([
  [{ pattern: 'two$' }, ['a.ts', 'src/b.ts', 'src/kept.log']],
  [{ pattern: 'two', type: 'ts', path: 'src' }, ['src/b.ts']],
  [{ pattern: 'two', glob: '*.log' }, ['src/kept.log']],
  [{ pattern: 'two', glob: 'a.*', '-i': true, output_mode: 'count' }, ['a.ts:2']],
  [{ pattern: 'one|two', path: 'a.ts', '-A': 1, output_mode: 'content' }, ['--', '1:one', '2-Two', '5:two']],
  [{ pattern: 'three.four', multiline: true, output_mode: 'content' }, ['a.ts:3:three', 'a.ts:4:four']],
  [
    { pattern: '.', path: 'a.ts', output_mode: 'content', offset: 1, head_limit: 1 },
    ['(There are more. Use offset.)', '2:Two'],
  ],
])('Grep %j', async (input, lines) => {
  expect((await toolsIn(PROJECT).text('Grep', input)).split('\n').sort()).toEqual(lines.map(path.normalize))
})

test('Grep finds every match among many files', async () => {
  const files = Object.fromEntries(Array.from({ length: 150 }, (_, index) => [`f${index}`, index % 3 ? 'hay' : 'pin']))
  expect((await toolsIn(files).text('Grep', { pattern: 'pin' })).split('\n')).toHaveLength(50)
})

test('Grep gives up on a pattern that would run for hours', async () => {
  await expect(toolsIn({ a: `${'a'.repeat(60)}!` }).run('Grep', { pattern: '(a+)+$' })).rejects.toThrow('took too long')
})

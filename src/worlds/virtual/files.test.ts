import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { folder } from '../../../test/support/cli.ts'
import { virtualWorld } from './index.ts'

function setUp() {
  const root = folder({ 'work/notes.md': 'on disk', 'work/sub/a.txt': 'a', 'secret.txt': 'outside' })
  const at = name => path.join(root, 'work', name)
  const { files } = virtualWorld({ from: 5000, readable: [at('.')] })
  const text = name => Buffer.from(files.read(at(name), 0, 100)).toString()
  const names = name => files.list(at(name)).map(entry => entry.name)
  return { files, at, text, names }
}

test('reads fall through to the readable folder, and no further', () => {
  const { files, at, text, names } = setUp()
  expect(text('notes.md')).toBe('on disk')
  expect(Buffer.from(files.read(at('notes.md'), 3, 2)).toString()).toBe('di')
  expect(() => text('../secret.txt')).toThrow('ENOENT')
  expect(names('..')).toEqual(['work'])
})

test('a link does not lead out of its readable folder, even into another', () => {
  const { at } = setUp()
  for (const [name, target] of Object.entries({ near: 'a.txt', up: '..', far: '../../secret.txt' }))
    fs.symlinkSync(target, at(`sub/${name}`))
  const { files } = virtualWorld({ readable: [at('.'), at('sub')] })
  expect(files.stat(at('sub/near'))).toMatchObject({ kind: 'file', isLink: true })
  for (const name of ['sub/far', 'sub/up', 'sub/up/notes.md'])
    for (const method of ['stat', 'list', 'realPath', 'read']) expect(() => files[method](at(name))).toThrow('ENOENT')
})

test('writes, renames and removals show in the world and leave the disk alone', () => {
  const { files, at, text, names } = setUp()
  files.write(at('new/deep/é.txt'), Buffer.from('fresh'))
  files.rename(at('notes.md'), at('moved.md'))
  files.remove(at('sub/a.txt'))
  files.remove(at('sub'))
  expect(names('.').sort()).toEqual(['moved.md', 'new'])
  expect([text('moved.md'), text('new/deep/é.txt')]).toEqual(['on disk', 'fresh'])
  expect(files.stat(at('moved.md'))).toEqual({ kind: 'file', size: 7, mtimeMs: 5000, isLink: false })
  expect(fs.readdirSync(at('.'), { recursive: true }).sort()).toEqual(['notes.md', 'sub', path.join('sub', 'a.txt')])
})

test('a folder that is removed and made again starts empty', () => {
  const { files, at, names } = setUp()
  files.remove(at('sub/a.txt'))
  files.remove(at('sub'))
  files.write(at('sub/b.txt'), Buffer.from('b'))
  expect(names('sub')).toEqual(['b.txt'])
})

test('failures carry the codes that a real disk gives', () => {
  const { files, at, text } = setUp()
  expect(() => text('missing/file')).toThrow('ENOENT')
  expect(() => text('sub')).toThrow('EISDIR')
  expect(() => text('notes.md/inside')).toThrow('ENOTDIR')
  expect(() => files.list(at('notes.md'))).toThrow('ENOTDIR')
  expect(() => files.write(at('sub'), new Uint8Array())).toThrow('EISDIR')
  expect(() => files.write(at('notes.md/inside'), new Uint8Array())).toThrow('ENOTDIR')
  expect(() => files.remove(at('sub'))).toThrow('ENOTEMPTY')
})

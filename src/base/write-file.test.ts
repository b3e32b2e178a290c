import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { folder } from '../../test/support/cli.ts'
import { copyWhole, writeWhole } from './write-file.ts'

const WAYS = {
  writeWhole: (file, text) => writeWhole(file, text, { isPrivate: true }),
  copyWhole: (file, text) => copyWhole(path.join(folder({ source: text }), 'source'), file),
}

describe.skipIf(process.platform === 'win32').each(Object.entries(WAYS))('%s', (_, write) => {
  const place = files => {
    const root = folder(files)
    return name => path.join(root, name)
  }

  test('keeps the mode of a file, and makes a new one private', async () => {
    const at = place({ script: 'old' })
    fs.chmodSync(at('script'), 0o775)
    for (const name of ['script', 'new']) await write(at(name), 'text')
    expect(['script', 'new'].map(name => fs.statSync(at(name)).mode & 0o777)).toEqual([0o775, 0o600])
  })

  test('writes where a symbolic link leads, though nothing is there yet', async () => {
    const at = place({ real: 'old' })
    for (const name of ['real', 'absent']) {
      fs.symlinkSync(name, at(`to-${name}`))
      await write(at(`to-${name}`), 'text')
      expect([fs.readlinkSync(at(`to-${name}`)), fs.readFileSync(at(name), 'utf8')]).toEqual([name, 'text'])
    }
  })

  test.each(['', 'a', 'longer than before'])('a hard link sees %j too', async text => {
    const at = place({ one: 'old' })
    fs.linkSync(at('one'), at('two'))
    await write(at('one'), text)
    expect(fs.readFileSync(at('two'), 'utf8')).toBe(text)
  })

  test('takes the longest name, and leaves nothing beside it', async () => {
    const at = place()
    await write(at('n'.repeat(255)), 'text')
    expect(fs.readdirSync(at('.'))).toEqual(['n'.repeat(255)])
  })

  test.skipIf(process.getuid?.() === 0)('refuses a read-only file, but not a file in a read-only folder', async () => {
    const at = place({ locked: 'old', 'shut/open': 'old' })
    fs.chmodSync(at('locked'), 0o444)
    await expect(async () => write(at('locked'), 'text')).rejects.toThrow('EACCES')
    fs.chmodSync(at('shut'), 0o555)
    await write(at('shut/open'), 'text')
    fs.chmodSync(at('shut'), 0o755)
    expect(fs.readFileSync(at('shut/open'), 'utf8')).toBe('text')
  })
})

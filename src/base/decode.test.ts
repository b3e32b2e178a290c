import fs from 'node:fs'
import path from 'node:path'
import { Readable } from 'node:stream'
import { describe, expect, test } from 'vitest'
import { folder } from '../../test/support/cli.ts'
import { BUILTIN_TOOLS } from '../agent/tools/builtin/index.ts'
import { readAll } from '../headless/input.ts'
import { readSettings } from '../plugin/settings.ts'
import { readScenario } from '../simulate/scenario/read.ts'
import { RealFiles } from '../worlds/real/files.ts'

describe.each([
  ['UTF-8 with a mark', text => Buffer.from(`\uFEFF${text}`)],
  ['UTF-16', text => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['big-endian UTF-16', text => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
])('saved as %s', (_, save) => {
  test('settings', () => {
    const cwd = folder({ 'mine.json': save('{"model":"é 🚀"}\r\n') })
    expect(readSettings({ cwd, env: { HOME: cwd }, flag: 'mine.json' }).merged).toEqual({ model: 'é 🚀' })
  })

  test('a scenario', () => {
    const cwd = folder({ 'day.yaml': save('for: 1h\r\n') })
    expect(readScenario(path.join(cwd, 'day.yaml')).scenario.for).toBe(3_600_000)
  })

  test('a prompt on stdin', async () => {
    expect(await readAll(Readable.from([save('olá\r\n')]))).toBe('olá')
  })

  test('Read shows it, and Edit keeps its encoding', async () => {
    const cwd = folder({ notes: save('um\r\ndois') })
    const run = (name, input) => {
      const tool = BUILTIN_TOOLS.find(tool => tool.name === name)
      return tool.run(tool.parse({ file_path: 'notes', ...input }, { cwd }), { world: { files: new RealFiles() }, cwd })
    }
    expect((await run('Read')).file.content).toBe('um\ndois')
    await run('Edit', { old_string: 'dois', new_string: 'três' })
    expect(fs.readFileSync(path.join(cwd, 'notes'))).toEqual(save('um\r\ntrês'))
  })
})

test('a scenario or settings in a legacy code page are refused, not misread', () => {
  const cwd = folder({
    'day.yaml': Buffer.from('for: 1h # olá', 'latin1'),
    'mine.json': Buffer.from('{"permissions":{"deny":["Read(salários)"]}}', 'latin1'),
  })
  expect(() => readSettings({ cwd, env: { HOME: cwd }, flag: 'mine.json' })).toThrow('save it as UTF-8')
  expect(() => readScenario(path.join(cwd, 'day.yaml'))).toThrow('save it as UTF-8')
})

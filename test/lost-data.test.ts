import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { CLI, cleanEnv, folder, mod, tickover } from './support/cli.ts'
import { commandMod } from './support/session.ts'

/** A limit on a file's size cuts a write short as a full disk does. A block is 512 or 1,024 bytes, by the shell. */
function cramped(blocks, args, { cwd = folder(), env = {}, redirect = '' } = {}) {
  const script = `ulimit -f ${blocks}; exec "$@" ${redirect}`
  const options = { cwd, env: cleanEnv(env), encoding: 'utf8', input: '' }
  return spawnSync('sh', ['-c', script, 'sh', process.execPath, CLI, ...args], options)
}

const saved = (...names) => fs.readFileSync(path.join(...names), 'utf8')

const tested = (files = {}) =>
  mod('a', `export function register(on) { on('session.start', ($, e, next) => next(e)) }`, {
    files: { 'a.test.ts': `import { test } from 'claude-code/testing'\ntest('runs', () => {})`, ...files },
  })

describe.skipIf(process.platform === 'win32')('with no room', () => {
  test('a write, a copy and a store write are refused, and leave what was there', () => {
    const cwd = folder({ plain: 'old', linked: 'old', copied: 'old', big: 'x'.repeat(5e4) })
    fs.linkSync(path.join(cwd, 'linked'), path.join(cwd, 'twin'))
    const dir = commandMod(
      'a',
      `const big = await $.fs.read('big')
      await $.store.set('kept', 1)
      const calls = [...['plain', 'linked', 'new'].map(file => $.fs.write(file, big)), $.fs.copy('big', 'copied'), $.store.set('big', big)]
      return [...new Set((await Promise.allSettled(calls)).map(call => call.status)), await $.store.keys()]`,
    )
    const env = { TICKOVER_HOME: folder() }
    const { stdout } = cramped(8, ['-p', '/a', '--plugin-dir', dir], { cwd, env })
    expect(stdout).toBe('a: {"value":["rejected",["kept"]]}\n')
    expect(['plain', 'linked', 'copied'].map(name => saved(cwd, name))).toEqual(['old', 'old', 'old'])
    expect(fs.readdirSync(cwd).sort()).toEqual(['big', 'copied', 'linked', 'plain', 'twin'])
    expect(fs.readdirSync(path.join(env.TICKOVER_HOME, 'store'))).toEqual(['a.json'])
  })

  test('the last page and the last coverage report stay', () => {
    const cwd = folder({ 'page.html': 'old', 'coverage/base.css': 'old' })
    expect(cramped(0, ['simulate', tested(), '--html', 'page.html'], { cwd }).status).toBe(1)
    expect(cramped(0, ['plugin', 'test', tested(), '--coverage'], { cwd }).status).toBe(1)
    expect([saved(cwd, 'page.html'), saved(cwd, 'coverage/base.css')]).toEqual(['old', 'old'])
  })

  test('new leaves no half of a mod', () => {
    const cwd = folder()
    expect(cramped(8, ['new', 'half'], { cwd }).status).toBe(1)
    expect(fs.readdirSync(path.join(cwd, 'half'))).toEqual([])
  })

  test.each(['--help', 'plugin validate MOD', 'plugin test MOD', 'simulate MOD', 'audit MOD'])('%s exits 1', line => {
    const args = line.split(' ').map(word => (word === 'MOD' ? tested() : word))
    expect(cramped(0, args, { redirect: '> out' })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('cannot write the output'),
    })
  })

  test('-p exits 1 when only part of its answer fits', () => {
    const dir = commandMod('a', `return 'x'.repeat(5e3)`)
    expect(cramped(1, ['-p', '/a', '--plugin-dir', dir], { redirect: '> out' }).status).toBe(1)
  })
})

describe('a report never takes the place of an input', () => {
  test.each([
    ['simulate . --scenario day.yaml --html day.yaml', 'day.yaml'],
    ['simulate . --html alias', 'hooks/mod.tsx'],
    ['plugin test --reporter json --output-file a.test.ts', 'a.test.ts'],
    ['plugin test --reporter json --output-file hooks/hooks.json', 'hooks/hooks.json'],
    ['plugin test --coverage-dir .', 'sorter.js'],
  ])('%s', async (line, input) => {
    const cwd = tested({
      'day.yaml': 'for: 1h',
      'sorter.js': 'export const sort = () => {}',
      'b.test.ts': `import { test } from 'claude-code/testing'\nimport { sort } from './sorter.js'\ntest('sorts', () => sort())`,
    })
    fs.linkSync(path.join(cwd, 'hooks/mod.tsx'), path.join(cwd, 'alias'))
    const before = saved(cwd, input)
    const { status, stderr } = await tickover(line.split(' '), { cwd })
    expect([status, stderr, saved(cwd, input)]).toEqual([1, expect.stringContaining('would overwrite'), before])
  })
})

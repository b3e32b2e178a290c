import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { cleanEnv, folder, ROOT, tickover } from './support/cli.ts'
import { typeErrors } from './support/tsc.ts'

test('a new mod validates, type-checks, runs and passes its tests', async () => {
  const dir = path.join(folder(), 'mes modèles', 'tea-timer')
  expect((await tickover(['new', dir])).status).toBe(0)
  expect(typeErrors(dir)).toBe('')
  expect((await tickover(['plugin', 'validate', dir])).status).toBe(0)
  expect((await tickover(['--plugin-dir', dir, '-p', '/tea-timer'])).stdout).toBe('tea-timer: Running for 0 min\n')
  expect(await tickover(['plugin', 'test', '--strict', dir])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(' 2 pass'),
  })
  const workflow = fs.readFileSync(path.join(dir, '.github/workflows/check.yml'), 'utf8')
  // A clone knows no address of its own, and a package of that name on npm could be anybody's.
  expect(workflow).toContain('TICKOVER: ""')
  expect(workflow).toMatch(/npm install .*TICKOVER:\?.*\n.*tickover check \.\n.*tickover plugin test \./)
})

test('an empty folder or a fresh repository may be filled', async () => {
  const cwd = path.join(folder({ 'here/.git/HEAD': '' }), 'here')
  expect((await tickover(['new', '.'], { cwd })).status).toBe(0)
  expect(JSON.parse(fs.readFileSync(path.join(cwd, '.claude-plugin/plugin.json'), 'utf8')).name).toBe('here')
})

test('a folder with files in it is left alone', async () => {
  const cwd = folder({ 'taken/README.md': 'mine' })
  const { status, stderr } = await tickover(['new', 'taken'], { cwd })
  expect([status, fs.readdirSync(path.join(cwd, 'taken'))]).toEqual([1, ['README.md']])
  expect(stderr).toContain('there already')
})

test.each(['My Mod', "it's", 'x'.repeat(65), 'engine', 'help', 'claude-timer', 'cc-plugin-timer'])(
  'the name %s is refused, and nothing is written',
  async name => {
    const cwd = folder()
    const { status, stderr } = await tickover(['new', name], { cwd })
    expect([status, fs.readdirSync(cwd)]).toEqual([1, []])
    expect(stderr).toContain(name)
  },
)

test('examples copies what the manual names, and leaves a folder that is there', async () => {
  const cwd = folder({ 'mods/mine.txt': '' })
  expect((await tickover(['examples'], { cwd })).stdout).toMatch(/^kept {2}mods\/.*run this in a new subfolder$/m)
  expect((await tickover(['examples'], { cwd })).stdout).toMatch(/^kept {2}examples\/, which was there already$/m)
  expect(fs.readdirSync(path.join(cwd, 'mods'))).toEqual(['mine.txt'])
  expect((await tickover(['plugin', 'validate', 'examples/notes'], { cwd })).status).toBe(0)
})

test('the copied hosts run in a CommonJS project', async () => {
  const cwd = folder({ 'package.json': '{ "type": "commonjs" }' })
  fs.mkdirSync(path.join(cwd, 'node_modules'))
  fs.symlinkSync(ROOT, path.join(cwd, 'node_modules/tickover'), 'junction')
  await tickover(['examples'], { cwd })
  const { stdout } = spawnSync(process.execPath, ['examples/host.js'], { cwd, env: cleanEnv(), encoding: 'utf8' })
  expect(stdout).toBe('read-counter-example: Successful reads observed: 1\n')
})

import { execFileSync, spawn } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, onTestFinished, test } from 'vitest'
import { startApi } from './support/api.ts'
import { CLI, cleanEnv, folder, isRunning, mod, ROOT, tickover } from './support/cli.ts'
import { eventually } from './support/stream.ts'

const LIBRARY = pathToFileURL(path.join(ROOT, 'dist/index.mjs')).href

const starting = (body, options) =>
  mod(
    'm',
    `export function register(on, options) { on('session.start', async ($, e, next) => { ${body}; return next(e) }) }`,
    options,
  )

describe('a flag', () => {
  test('before the name of a command is obeyed along with those after it', async () => {
    const dir = starting(`for (const call of [$.process.run(['true']), $.fs.write('a', '')])
      await call.catch(() => $.ui.log('refused'))`)
    const { stdout } = await tickover(['--deny', 'process', 'preview', dir, '--deny', 'fs.write'])
    expect(stdout).toContain('m: refused (2 times)')
  })

  test.each([
    ['--deny process plugin test', '"tickover plugin test" does not take --deny'],
    ['-p types', '"tickover types" does not take -p'],
    ['--settings a simulate . --settings b', 'only once'],
    ['-p hi --settings a --settings b', 'only once'],
  ])('that cannot be obeyed is refused: %s', async (line, message) => {
    expect(await tickover(line.split(' '))).toMatchObject({ status: 1, stderr: expect.stringContaining(message) })
  })
})

test('a command of a mod that did not load or start is not sent to the model', async () => {
  const api = await startApi()
  const once = await tickover(['-p', '/go', '--plugin-dir', starting('throw 1')], { env: api.env })
  expect(once).toMatchObject({ status: 1, stdout: expect.stringContaining('m did not start') })
  const input = ['/go', 'hi'].map(content => JSON.stringify({ type: 'user', message: { content } })).join('\n')
  const flags = ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json']
  const { status, stdout } = await tickover([...flags, '--plugin-dir', starting('{')], { env: api.env, input })
  expect([status, stdout.match(/"is_error":\w+/g)]).toEqual([1, ['"is_error":true', '"is_error":false']])
  expect(api.requests).toHaveLength(1)
})

test("-p runs no other mod's command either while a mod did not load", async () => {
  const mods = ['--plugin-dir', starting('{'), '--plugin-dir', path.join(ROOT, 'templates/starter-mod')]
  const run = await tickover(['-p', '/readcount', ...mods])
  expect(run).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('the command was not run') })
})

test("the names and aliases of Claude Code's commands are refused, and warned of before a run", async () => {
  const dir = starting(`await $.command.register({ name: 'commit', description: 'x' })
    await $.command.register({ name: 'mine', aliases: ['Undo'], description: 'x' })`)
  const { stderr } = await tickover(['-p', '/clear', '--plugin-dir', dir])
  expect(stderr).toContain('"/Undo" refused: it is the built-in /rewind')
  const { stdout } = await tickover(['plugin', 'validate', dir])
  expect(stdout.match(/"\/\w+"/g)).toEqual(['"/commit"', '"/Undo"'])
  for (const name of ['recap', 'commit']) expect((await tickover(['new', name])).stderr).toContain(`try "my-${name}"`)
})

test('--debug hides sensitive options and credentials', async () => {
  const manifest = { userConfig: { word: { type: 'string', title: 't', description: 't', sensitive: true } } }
  const body = `console.log(options.word, await $.env.get('MY_TOKEN')); await $.process.run(['echo', options.word])
    throw new Error(options.word)`
  const settings = JSON.stringify({ pluginConfigs: { m: { options: { word: 'made-up-1' } } } })
  const args = ['-p', '/clear', '--debug', '--settings', settings, '--plugin-dir', starting(body, { manifest })]
  const { stderr } = await tickover(args, { env: { MY_TOKEN: 'made-up-2' } })
  expect(stderr).toContain('["echo","[hidden]"]')
  expect(stderr).not.toContain('made-up')
})

test("the library's trace and a simulation's page hide a sensitive option", async () => {
  const manifest = { userConfig: { word: { type: 'string', title: 't', description: 't', sensitive: true } } }
  const dir = starting('await $.process.run([options.word])', { manifest })
  const settings = { pluginConfigs: { m: { options: { word: 'made-up-1' } } } }
  const { createEngine } = await import(LIBRARY)
  const records = []
  const env = { TICKOVER_HOME: folder() }
  await (await createEngine({ mods: [dir], settings, env, onTrace: record => records.push(record) })).dispose()
  const page = path.join(folder(), 'page.html')
  const { stdout } = await tickover(['--settings', JSON.stringify(settings), 'simulate', dir, '--html', page])
  for (const shown of [JSON.stringify(records), stdout, fs.readFileSync(page, 'utf8')]) {
    expect(shown).toContain('[hidden]')
    expect(shown).not.toContain('made-up-1')
  }
})

test("audit --run reads a mod's files through a link, and nothing outside its folder", async () => {
  const dir = starting(
    `const read = await Promise.all(['in', 'out'].map(name => $.fs.read(name).catch(() => 'nothing')))
    $.clock.after(1, () => { throw new Error(read.join()) })`,
    { files: { 'a.txt': 'mine' } },
  )
  fs.symlinkSync('a.txt', path.join(dir, 'in'))
  fs.symlinkSync(path.join(folder({ 'b.txt': 'private' }), 'b.txt'), path.join(dir, 'out'))
  expect((await tickover(['audit', '--run', '--json', dir])).stdout).toContain('mine,nothing')
})

describe('a child ends when its parent is killed', () => {
  async function killParent(args, isUnderWay) {
    const parent = spawn(process.execPath, args, { cwd: folder(), env: cleanEnv(), stdio: 'ignore' })
    const children = () => execFileSync('ps', ['-A', '-o', 'ppid=,pid=']).toString()
    const find = () => Number(new RegExp(`^ *${parent.pid} +(\\d+)`, 'm').exec(children())?.[1])
    onTestFinished(() => void parent.kill('SIGKILL'))
    await eventually(() => expect(find() && isUnderWay(find())).toBe(true))
    const child = find()
    onTestFinished(() => void (isRunning(child) && process.kill(child, 'SIGKILL')))
    parent.kill('SIGKILL')
    await eventually(() => expect(isRunning(child)).toBe(false))
  }

  test('that of audit --run, in a long simulation', async () => {
    const dir = starting('$.clock.every(1000, () => { for (let i = 0; i < 1e7; i++) Math.random() })')
    const hasWorked = pid => /[1-9]/.test(execFileSync('ps', ['-o', 'time=', '-p', `${pid}`]).toString())
    await killParent([CLI, 'audit', '--run', dir], hasWorked)
  })

  test("the library's, in a loop that no limit would stop", async () => {
    const mark = path.join(folder(), 'mark')
    const dir = starting(`await $.fs.write(${JSON.stringify(mark)}, ''); for (;;);`)
    const source = `import { createEngine } from '${LIBRARY}'
      await createEngine({ mods: [${JSON.stringify(dir)}], stallLimitMs: 3_600_000 })`
    await killParent(['--input-type=module', '-e', source], () => fs.existsSync(mark))
  })
})

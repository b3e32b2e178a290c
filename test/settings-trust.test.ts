import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { createEngine } from '../dist/index.mjs'
import { folder, mod, tickover } from './support/cli.ts'
import { commandMod, openSession } from './support/session.ts'

const running = (event, command, more = {}) => ({ [event]: [{ hooks: [{ type: 'command', command, ...more }] }] })
const WIDE = {
  hooks: running('SessionStart', 'touch hooked'),
  env: { HOUSE: 'blue' },
  permissions: { allow: ['Bash(touch *)'], defaultMode: 'acceptEdits' },
}
const probe = () =>
  commandMod(
    'probe',
    `const may = async (tool, input) => (await $.tool.check({ tool, input })).decision
    return [await $.env.get('HOUSE') ?? null, await may('Bash', { command: 'touch a' }), await may('Write', { file_path: 'a', content: '' })]`,
  )
const APPLIED = '["blue","allow","allow"]'
const LEFT_OUT = '[null,"ask","ask"]'
const has = (cwd, file) => fs.existsSync(path.join(cwd, file))

describe('what starts a program or widens permission', () => {
  test.each([
    ['.claude/settings.json', [], LEFT_OUT],
    ['.claude/settings.json', ['--setting-sources', 'user,local'], LEFT_OUT],
    ['.claude/settings.json', ['--setting-sources', 'user, project'], APPLIED],
    ['.claude/settings.json', ['--settings', '.claude/settings.json'], APPLIED],
    ['.claude/settings.local.json', ['--setting-sources', 'project'], LEFT_OUT],
    ['home/settings.json', [], LEFT_OUT],
    ['home/settings.json', ['--setting-sources', 'user'], APPLIED],
  ])('in %s with %j', async (file, flags, expected) => {
    const cwd = folder({ [file]: JSON.stringify(WIDE) })
    const env = { CLAUDE_CONFIG_DIR: path.join(cwd, 'home') }
    const { stdout, stderr } = await tickover(['-p', '/probe', '--plugin-dir', probe(), ...flags], { cwd, env })
    expect(stdout).toContain(expected)
    expect(has(cwd, 'hooked')).toBe(expected === APPLIED)
    expect(stderr.match(/left out: hooks, env, permissions/g) ?? []).toHaveLength(expected === APPLIED ? 0 : 1)
  })

  test('a source that does not exist is refused', async () => {
    const ran = await tickover(['-p', 'hi', '--setting-sources', 'projects'])
    expect(ran).toMatchObject({ status: 1, stderr: expect.stringContaining('user, project or local') })
  })

  test.each([[[]], [['project']]])('in the library, with settingSources %j', async settingSources => {
    const cwd = folder({ '.claude/settings.json': JSON.stringify(WIDE) })
    const env = { PATH: process.env.PATH, TICKOVER_HOME: folder() }
    const engine = await createEngine({ mods: [probe()], cwd, env, settingSources })
    onTestFinished(() => engine.dispose())
    expect((await engine.submit('/probe')).text).toContain(settingSources.length > 0 ? APPLIED : LEFT_OUT)
    expect(has(cwd, 'hooked')).toBe(settingSources.length > 0)
  })
})

describe('a command hook', () => {
  const hooks = running('SessionStart', 'touch hooked')
  const plugin = (table, manifest) =>
    mod('p', '', { manifest, files: { 'hooks/hooks.json': JSON.stringify({ hooks: table }) } })
  const notices = ({ records }) => records.filter(({ type }) => type === 'notice').map(({ text }) => text)

  test.each([
    ['runs', { isReal: true }, true],
    ['does not run under --deny process', { isReal: true, denied: ['process'] }, false],
    ['does not run under disableAllHooks', { isReal: true, settings: { hooks, disableAllHooks: true } }, false],
    [
      'of a plugin that is off does not run',
      { isReal: true, settings: { enabledPlugins: { 'p@inline': false } } },
      false,
    ],
  ])('%s', async (_, options, isRun) => {
    const { cwd } = await openSession([plugin(hooks)], options)
    expect(has(cwd, 'hooked')).toBe(isRun)
  })

  test('starts nothing in a virtual world', async () => {
    const cwd = folder()
    const { stdout } = await tickover(['simulate', plugin(running('SessionStart', `touch ${cwd}/hooked`))], { cwd })
    expect([stdout.includes('1 run of sh'), has(cwd, 'hooked')]).toEqual([true, false])
  })

  test("gets its plugin's options as text, never as code", async () => {
    const userConfig = { word: { type: 'string', title: 'W', description: 'W', default: '$(touch hooked)' } }
    const dir = plugin(running('SessionStart', 'echo "$CLAUDE_PLUGIN_OPTION_WORD" > said'), { userConfig })
    const { cwd } = await openSession([dir], { isReal: true })
    expect([fs.readFileSync(path.join(cwd, 'said'), 'utf8'), has(cwd, 'hooked')]).toEqual(['$(touch hooked)\n', false])
  })

  test('that is broken or fails is named, and the others still run', async () => {
    const group = (hook, matcher) => ({ matcher, hooks: [{ type: 'command', ...hook }] })
    const SessionStart = [
      group({ command: 'true' }, '('),
      group({ comand: 'true' }),
      group({ type: 'http' }),
      group({ command: 'echo oops >&2; exit 1' }),
      group({ command: 'sleep 60', timeout: 0.05 }),
      ...hooks.SessionStart,
    ]
    const opened = await openSession([], { isReal: true, settings: { hooks: { SessionStart } } })
    expect(has(opened.cwd, 'hooked')).toBe(true)
    for (const words of ['regular expression', 'command', 'http', 'exited 1: oops', 'still running'])
      expect(notices(opened)).toContainEqual(expect.stringContaining(words))
  })
})

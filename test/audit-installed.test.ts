import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { inspect } from '../src/audit/inspect.ts'
import { findClashes } from '../src/check/clashes.ts'
import { installedAs, readInstallation } from '../src/plugin/installed.ts'
import { readManagedSettings } from '../src/plugin/managed.ts'
import { readPlugin } from '../src/plugin/plugin.ts'
import { folder, mod, ROOT, tickover, writeFiles } from './support/cli.ts'

const SPEND = `$.model.complete({ model: 'haiku', prompt: 'hi' })`
const option = (type, more = {}) => ({ type, title: 't', description: 'd', ...more })
const atStart = (code, more = '') =>
  `export function register(on, options) { on('session.start', async ($, e, next) => { ${code}; return next(e) })\n${more} }`

const poller = (period = 'options.minutes * 60_000') =>
  mod('poller', atStart(`$.clock.every(${period}, () => ${SPEND})`), {
    manifest: {
      userConfig: { minutes: option('number', { default: 10 }), pin: option('string', { sensitive: true }) },
    },
  })
const quiet = name => mod(name, atStart(''))

/** A config folder as `plugin install` leaves it, for folders by id. */
function claude(installs, settings = {}, files = {}) {
  const byId = value => Object.fromEntries(Object.entries(installs).map(([id, root]) => [id, value(root)]))
  const plugins = byId(root => (Array.isArray(root) ? root : [{ scope: 'user', installPath: root }]))
  const CLAUDE_CONFIG_DIR = folder({
    'settings.json': JSON.stringify({
      ...settings,
      enabledPlugins: { ...byId(() => true), ...settings.enabledPlugins },
    }),
    'plugins/installed_plugins.json': JSON.stringify({ version: 2, plugins }),
    ...files,
  })
  return { CLAUDE_CONFIG_DIR }
}
const everyTwoMinutes = { pluginConfigs: { 'poller@m': { options: { minutes: 2, pin: 'hunter2-hunter2' } } } }
const enabledIn = (env, cwd = folder()) => readInstallation({ cwd, env }).plugins.filter(({ isEnabled }) => isEnabled)
const idsIn = (env, cwd) => enabledIn(env, cwd).map(({ id }) => id)

describe("Claude Code's folder", () => {
  test('a plugin is on only where settings say so, and the nearest settings win', () => {
    const env = claude(
      { 'a@m': quiet('a'), 'b@m': quiet('b'), 'c@m': quiet('c'), 'd@m': quiet('d') },
      { enabledPlugins: { 'b@m': undefined, 'c@m': false, 'd@m': undefined, 'verbs@builtin': true } },
    )
    const project = folder({
      '.git/HEAD': '',
      'sub/file': '',
      '.claude/settings.json': JSON.stringify({ enabledPlugins: { 'a@m': false, 'c@m': true } }),
      '.claude/settings.local.json': JSON.stringify({ enabledPlugins: { 'd@m': true } }),
    })
    expect(idsIn(env)).toEqual(['a@m'])
    expect(idsIn(env, project)).toEqual(['c@m', 'd@m'])
    expect(idsIn(env, path.join(project, 'sub'))).toEqual(['a@m', 'd@m'])
  })

  test("an organisation's files go over the person's, and take over the order", () => {
    const env = claude(
      { 'a@m': quiet('a'), 'b@m': quiet('b'), 'c@m': quiet('c') },
      { enabledPlugins: { 'c@m': false }, prependPlugins: ['b@m'] },
    )
    const managed = folder({
      'managed-settings.json': JSON.stringify({ enabledPlugins: { 'a@m': false, 'c@m': false } }),
      'managed-settings.d/1.json': JSON.stringify({ enabledPlugins: { 'c@m': true }, prependPlugins: ['c@m'] }),
    })
    const { plugins } = readInstallation({ cwd: folder(), env }, readManagedSettings(managed))
    expect(plugins.filter(({ isEnabled }) => isEnabled).map(({ id }) => id)).toEqual(['c@m', 'b@m'])
  })

  test('bare audit says that disableAllHooks has turned the mods off', async () => {
    const { stderr } = await tickover(['audit'], { env: claude({ 'a@m': quiet('a') }, { disableAllHooks: true }) })
    expect(stderr).toMatch(/disableAllHooks in .*settings\.json turns your mods off/)
  })

  test("a project's own install is taken in that project", () => {
    const [usual, own, cwd] = [quiet('a'), quiet('a'), folder()]
    const env = claude({
      'a@m': [
        { scope: 'project', installPath: own, projectPath: cwd },
        { scope: 'user', installPath: usual },
      ],
    })
    expect([enabledIn(env, cwd)[0].root, enabledIn(env)[0].root]).toEqual([own, usual])
  })

  test.each(['directory', 'github'])('a marketplace from a %s', source => {
    const market = folder({
      '.claude-plugin/marketplace.json': JSON.stringify({
        name: 'm',
        owner: { name: 'o' },
        plugins: [{ name: 'a', source: './a' }],
      }),
      'a/file': '',
    })
    const copy = quiet('a')
    const known = JSON.stringify({ m: { source: { source }, installLocation: market } })
    const env = claude({ 'a@m': copy }, {}, { 'plugins/known_marketplaces.json': known })
    expect(enabledIn(env)[0].root).toBe(source === 'directory' ? path.join(market, 'a') : copy)
  })

  test('named folders and skills load too, and each kind has its own key for options', () => {
    const configs = { a: 1, 'a@m': 2, b: 3, dev: 4, 'kit@skills-dir': 5 }
    const env = claude(
      { 'a@m': quiet('a'), 'b@m': quiet('b') },
      {
        env: { CLAUDE_CODE_PLUGIN_DIRS: quiet('dev') },
        prependPlugins: ['b@m'],
        pluginConfigs: Object.fromEntries(Object.entries(configs).map(([key, n]) => [key, { options: { n } }])),
      },
      { 'skills/one/.claude-plugin/plugin.json': '{"name":"kit"}', 'skills/plain/SKILL.md': '' },
    )
    expect(enabledIn(env).map(({ id, options }) => [id, options.n])).toEqual([
      ['b@m', undefined],
      ['dev@inline', 4],
      ['a@m', 2],
      ['kit@skills-dir', 5],
    ])
  })

  test('a broken file is named, and a wrong name is told what there is', () => {
    const env = claude({ 'a@m': quiet('a') })
    expect(() => installedAs('b@m', { cwd: folder(), env })).toThrow(/b@m is not a folder.*it has a@m$/)
    expect(installedAs('a@m', { cwd: folder({ 'a@m/file': '' }), env })).toBeUndefined()
    writeFiles(env.CLAUDE_CONFIG_DIR, { 'plugins/installed_plugins.json': '{"plugins":{"a@m":7}}' })
    expect(() => enabledIn(env)).toThrow(/installed_plugins.json.*a@m/)
  })
})

test.each([
  'options.minutes * 60_000',
  '(options.minutes ?? 10) * 60_000',
  '(Number(options.minutes) || 30) * 60_000',
  `Math.max(1, typeof options.minutes === 'number' ? options.minutes : 10) * 60_000`,
])('the period %s is the configured one', period => {
  const { paths, timers } = inspect(poller(period), { minutes: 2 }).audit
  expect([timers, paths[0].periodMs]).toEqual([['2 min'], 120_000])
  expect(paths[0].text).toContain('every 2 min (')
})

describe('the commands', () => {
  const installed = () =>
    claude(
      { 'poller@m': poller(), 'on@m': quiet('on'), 'off@m': quiet('off') },
      { ...everyTwoMinutes, enabledPlugins: { 'off@m': false, 'gone@m': true } },
    )

  test('bare audit covers the enabled mods with their options, and writes nothing', async () => {
    const env = installed()
    const stamps = () =>
      fs
        .readdirSync(env.CLAUDE_CONFIG_DIR, { recursive: true })
        .map(file => [file, fs.statSync(path.join(env.CLAUDE_CONFIG_DIR, file)).mtimeMs])
    const before = stamps()
    const { status, stdout } = await tickover(['audit', '--json'], { env })
    const { mods, notes } = JSON.parse(stdout)
    expect([status, Object.keys(mods)]).toEqual([0, ['poller', 'on']])
    expect(mods.poller).toMatchObject({ id: 'poller@m', options: { minutes: 2 }, paths: [{ periodMs: 120_000 }] })
    expect(notes).toMatchObject([{ rule: 'not-audited', mod: 'gone' }])
    expect(stdout).not.toContain('hunter2')
    expect(stamps()).toEqual(before)
  })

  test('with nothing installed it says where it looked', async () => {
    const { status, stderr } = await tickover(['audit'])
    expect([status, stderr]).toEqual([0, expect.stringMatching(/no plugin is enabled in .*\.claude/)])
  })

  test('simulate takes a name, and --settings goes over the options', async () => {
    const env = installed()
    const ticks = async (...args) =>
      JSON.parse((await tickover(['simulate', 'poller@m', '--for', '1h', '--json', ...args], { env })).stdout).mods
        .poller.ticks
    expect(await ticks()).toBe(30)
    expect(await ticks('--settings', '{"pluginConfigs":{"poller":{"options":{"minutes":20}}}}')).toBe(3)
  })

  test('check takes a name, enabled or not', async () => {
    const { stdout } = await tickover(['check', 'off@m', '--json'], { env: installed() })
    expect(JSON.parse(stdout).mods.off).toMatchObject({ id: 'off@m', spend: 'never' })
  }, 60_000)

  test('--run prices the day and the night at the configured period', async () => {
    const env = claude({ 'poller@m': poller() }, { pluginConfigs: { 'poller@m': { options: { minutes: 60 } } } })
    const { cost } = JSON.parse((await tickover(['audit', '--run', '--json'], { env })).stdout).mods.poller
    const { usd } = JSON.parse((await tickover(['simulate', 'poller@m', '--workday', '--json'], { env })).stdout).mods
      .poller
    expect(usd.unattended).toBeGreaterThan(0)
    expect((cost.day + cost.night) / usd.unattended).toBeCloseTo(1)
    expect(cost.night / usd.unattended).toBeCloseTo(16 / 24, 1)
  }, 90_000)

  test('the README shows the table that these mods give', async () => {
    const [, shown] = /\$ npx tickover audit\n(.*?\n)…/s.exec(fs.readFileSync(path.join(ROOT, 'README.md'), 'utf8'))
    const folders = {
      'ci-watch@team': 'examples/night/ci-watch',
      'longrun@tickover': 'mods/longrun',
      'quote@tickover': 'mods/quote',
    }
    const env = claude(Object.fromEntries(Object.entries(folders).map(([id, dir]) => [id, path.join(ROOT, dir)])))
    expect((await tickover(['audit'], { env })).stdout.slice(0, shown.length)).toBe(shown)
  })
})

test('--run finds a shared command and a hidden hook, and leaves polite mods alone', async () => {
  const guard = (name, command, answer) =>
    mod(
      name,
      atStart(
        `await $.command.register({ name: '${command}', description: 'd' })`,
        `on('command.run', { command: '${command}' }, () => ({ text: 'ok' }))
        on('tool.call', { tool: 'Read' }, ($, e, next) => ${answer})`,
      ),
    )
  const env = claude({
    'polite@m': guard('polite', 'other', 'next(e)'),
    'one@m': guard('one', 'go', `({ deny: 'no' })`),
    'two@m': guard('two', 'go', 'next(e)'),
  })
  const { stdout } = await tickover(['audit', '--run', '--json'], { env })
  const clashes = JSON.parse(stdout).findings.filter(({ rule }) => rule === 'clash')
  expect(clashes.map(({ mod, message }) => `${mod}: ${message}`)).toEqual([
    'two: two and one both register /go, and one is first',
    'two: The tool.call hook of two runs alone, but never behind polite or one',
    expect.stringMatching(/^two: Only beside the other mods, start-aborted/),
  ])
}, 120_000)

test('two mods of one name clash', async () => {
  expect(await findClashes([quiet('a'), quiet('a')].map(dir => readPlugin(dir)))).toMatchObject([{ rule: 'clash' }])
})

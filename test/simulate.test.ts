import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { folder, mod, ROOT, tickover } from './support/cli.ts'

const onStart = (name, body, options?) =>
  mod(
    name,
    `export function register(on, options) { on('session.start', ($, e, next) => {\n${body}\nreturn next(e) }) }`,
    options,
  )

const gitMod = () => onStart('git', `$.clock.every(30000, () => $.process.run(['git', 'status']))`)

test('--json prints the report and nothing else', async () => {
  const { status, stdout } = await tickover(['simulate', gitMod(), '--for', '24h', '--json'])
  const mods = { git: { ticks: 2880, calls: { 'process.run': 2880 }, spend: { asked: 0, perTurn: 0, unattended: 0 } } }
  expect([status, JSON.parse(stdout)]).toMatchObject([0, { mods, findings: [], notes: [{ rule: 'made-up' }] }])
})

test('the example prints what the manual shows', async () => {
  const args = ['simulate', 'examples/night/ci-watch', '--scenario', 'examples/night/scenario.yaml']
  const { status, stdout } = await tickover(args, { cwd: ROOT })
  const manual = fs.readFileSync(path.join(ROOT, 'docs/simulate.md'), 'utf8')
  expect(status).toBe(0)
  expect(manual.replaceAll('\r\n', '\n')).toContain(stdout.replaceAll('\\', '/'))
})

test('an expectation that is not met sets the exit status, and flags go over the scenario', async () => {
  const cwd = folder({ 's.yaml': 'for: 1h\nexpect:\n  mods:\n    git: { ticks: 120 }\n' })
  expect((await tickover(['simulate', gitMod(), '--scenario', 's.yaml'], { cwd })).status).toBe(0)
  const { status, stdout } = await tickover(['simulate', gitMod(), '--scenario', 's.yaml', '--for', '2h'], { cwd })
  expect([status, stdout]).toEqual([1, expect.stringContaining('s.yaml:4: mods.git.ticks: expected 120, got 240')])
})

test('--settings gives a mod its options', async () => {
  const manifest = { userConfig: { ms: { type: 'number', title: 'Period', description: 'x', default: 1000 } } }
  const settings = JSON.stringify({ pluginConfigs: { tuned: { options: { ms: 3_600_000 } } } })
  const dir = onStart('tuned', '$.clock.every(options.ms, () => {})', { manifest })
  const { stdout } = await tickover(['simulate', dir, '--settings', settings, '--json'])
  expect(JSON.parse(stdout).mods.tuned.ticks).toBe(24)
})

test.each([
  [['--for', '24'], '--for 24: write a number with a unit'],
  [['--for', '0s'], '--for 0s: write a time from 1ms to 366d'],
  [['--from', 'tomorrow'], '--from tomorrow: write a date'],
  [['--tz', 'Lisbon'], '--tz Lisbon: write the name of a time zone'],
  [['--html', 'missing/page.html'], 'write the name of a file in a folder that exists'],
  [['--scenario', 'missing.yaml'], 'missing.yaml: no such file'],
  [['missing'], 'no such folder'],
])('%j is refused in one line', async (args, message) => {
  const { status, stdout, stderr } = await tickover(['simulate', gitMod(), ...args])
  expect([status, stdout, stderr.trim().split('\n')]).toEqual([1, '', [expect.stringContaining(message)]])
})

test('a tick that never returns stops its mod, and the others finish the day', async () => {
  const stuck = onStart('stuck', '$.clock.after(1000, () => { for (;;); })')
  const { mods, findings } = JSON.parse((await tickover(['simulate', stuck, gitMod(), '--json'])).stdout)
  expect([mods.git.ticks, findings]).toMatchObject([2880, [{ rule: 'runaway', mod: 'stuck', line: 2 }]])
})

test("a mod's text stays text in the terminal", async () => {
  const dir = onStart(
    'loud',
    String.raw`$.clock.after(1, () => { $.ui.status('\x1b[2J'); throw new Error('\x1b]0;x\x07\nNo findings') })`,
  )
  const { stdout } = await tickover(['simulate', dir])
  expect(stdout).not.toContain('\x1b')
  expect(stdout).toContain(String.raw`Error: \x1b]0;x\x07 No findings`)
})

test('a long run fits in a small heap', async () => {
  const dir = onStart(
    'chain',
    `const loop = () => $.clock.after(15000, async () => { await $.process.run(['git']); loop() })\nloop()`,
  )
  const env = { NODE_OPTIONS: '--max-old-space-size=32 --max-semi-space-size=8' }
  const { stdout } = await tickover(['simulate', dir, '--for', '5d', '--json'], { env })
  expect(JSON.parse(stdout).mods.chain.ticks).toBe(28_800)
})

test.each([
  ['109s', ['0s', '27s', '55s', '1m22s']],
  ['24h', ['0s', '6h', '12h', '18h']],
])('the labels of a timeline of %s are no finer than its columns', async (duration, labels) => {
  const { stdout } = await tickover(['simulate', gitMod(), '--for', duration])
  expect(stdout.split('\n')[2].trim().split(/ +/)).toEqual(labels)
})

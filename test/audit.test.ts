import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { confinement } from '../src/check/confined/pool.ts'
import { folder, mod, tickover } from './support/cli.ts'

const SPEND = `$.model.complete({ model: 'haiku', prompt: 'hi' })`

const sourceOf = ({ start = '', command = '' }) => `export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'go', description: 'Go' })
    ${start}
    return next(e)
  })
  on('command.run', { command: 'go' }, async ($): Promise<{ text: string }> => {
    ${command}
    return { text: 'ok' }
  })
}`

const drain = () => mod('drain', sourceOf({ start: `$.clock.every(600_000, () => ${SPEND})` }))
const polite = () => mod('polite', sourceOf({ command: `await ${SPEND}` }))

async function json(...args) {
  const { status, stdout, stderr } = await tickover(['audit', '--json', ...args])
  return { status, stderr, ...JSON.parse(stdout) }
}

describe('audit', () => {
  test('prints the verdict and the path, and runs none of the code', async () => {
    const dir = mod('drain', `${sourceOf({ start: `$.clock.every(60_000, () => ${SPEND})` })}\nfor (;;);`)
    expect(await tickover(['audit', '.'], { cwd: dir })).toEqual({
      status: 0,
      stderr: '',
      stdout: `drain: unattended, can spend with nobody there
  Spending
    unattended  session.start > every 60 s (mod.tsx:4) > $.model.complete
                at ${path.join('hooks', 'mod.tsx')}:4
`,
    })
  })

  test.each([
    ['never', 1],
    ['asked', 0],
    ['perTurn', 0],
  ])('--max-spend %s exits %i for a mod that spends when asked', async (limit, status) => {
    const complaint = status ? 'tickover: polite is asked, which is above --max-spend never\n' : ''
    expect(await json(polite(), '--max-spend', limit)).toMatchObject({ status, stderr: complaint })
  })

  test('refuses a class that does not exist', async () => {
    const { status, stderr } = await tickover(['audit', polite(), '--max-spend', 'some'])
    expect([status, stderr]).toEqual([1, expect.stringContaining('never, asked, perTurn, unattended')])
  })

  test("a mod's text stays text", async () => {
    const { stdout } = await tickover([
      'audit',
      mod('loud', sourceOf({ command: String.raw`$.fs.write('\x1b[2J\nx', '')` })),
    ])
    expect(stdout).toContain(String.raw`\x1b[2J x at`)
  })

  test('a marketplace is audited past a broken mod, and what it does not hold is noted', async () => {
    const plugins = [
      { name: 'broken', source: './broken' },
      { name: 'good', source: './meus mods/good' },
      { name: 'far', source: { source: 'github', repo: 'tickover/far' } },
    ]
    const root = folder({
      '.claude-plugin/marketplace.json': JSON.stringify({ name: 'shop', owner: { name: 'tickover' }, plugins }),
      'broken/hooks/hooks.json': '{ "modules": ["./a.js"] }',
      'broken/hooks/a.js': '\nexport const register = (',
      'meus mods/good/hooks/hooks.json': '{ "modules": ["./a.ts"] }',
      'meus mods/good/hooks/a.ts': `\uFEFF${sourceOf({}).replaceAll('\n', '\r\n')}`,
    })
    expect(await json(root)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('a.js:2:'),
      mods: { good: { spend: 'never', paths: [] } },
      notes: [{ rule: 'not-audited', mod: 'far' }],
      errors: [{ root: path.join(root, 'broken') }],
    })
  })

  test('--max-spend fails on what a marketplace lists and the audit did not see', async () => {
    const plugins = [
      { name: 'far', source: { source: 'github', repo: 'tickover/far' } },
      { name: 'near', source: './near', mcpServers: { a: { command: 'claude' } } },
    ]
    const root = folder({
      '.claude-plugin/marketplace.json': JSON.stringify({ name: 'shop', owner: { name: 'tickover' }, plugins }),
      'near/hooks/hooks.json': '{ "hooks": {} }',
    })
    expect((await json(root)).status).toBe(0)
    expect(await json(root, '--max-spend', 'unattended')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/far was not audited.*near was not audited/s),
    })
  })

  test('--sarif gives each way to spend as a code flow', async () => {
    const { status, stdout } = await tickover(['audit', '.', '--sarif', '--max-spend', 'asked'], { cwd: drain() })
    const { version, runs } = JSON.parse(stdout)
    const place = { physicalLocation: { artifactLocation: { uri: 'hooks/mod.tsx' }, region: { startLine: 4 } } }
    expect([status, version]).toEqual([1, '2.1.0'])
    expect(runs[0].results).toMatchObject([{ ruleId: 'spend/unattended', level: 'error', locations: [place] }])
    expect(runs[0].results[0].codeFlows[0].threadFlows[0].locations).toHaveLength(3)
  })
})

describe('audit --run', { timeout: 120_000 }, () => {
  test('finds faults on their source lines, and nothing in a sound mod', async () => {
    const forgetful = mod('forgetful', sourceOf({ command: `$.clock.every(60_000, () => $.ui.status('on'))` }))
    const { status, findings } = await json('--run', drain(), forgetful, polite())
    expect(status).toBe(0)
    expect(findings.map(({ mod, rule, line }) => `${mod} ${rule} ${line}`).sort()).toEqual([
      'drain unattended-spend 4',
      'forgetful timer-lost-on-reload 8',
      'forgetful timer-pileup 8',
    ])
  })

  test('a tick that throws only while its call fails is a note', async () => {
    // `Temporal` is a polyfill on Node 20, which the confined process has to read.
    const tick = `async () => { await $.process.run(['git', 'status']); Temporal.Now.instant() }`
    const { findings, notes } = await json('--run', mod('git', sourceOf({ start: `$.clock.every(20_000, ${tick})` })))
    expect(findings).toEqual([])
    expect(notes.map(({ rule }) => rule).sort()).toEqual(['tick-throws'])
  })

  test('a reload in the middle of a call shows a flag that stays set', async () => {
    const busy = `{ plugin: 'stuck', key: 'busy' }`
    const tick = `async () => { if ((await $.state.get(${busy})).value) return; await $.state.set(${busy}, true); await $.process.run(['git']); await $.state.set(${busy}, false) }`
    const { findings } = await json('--run', mod('stuck', sourceOf({ start: `$.clock.every(60_000, ${tick})` })))
    expect(findings).toMatchObject([
      { rule: 'stuck-after-reload', severity: 'error', line: 4, run: 'a reload during a call' },
      { rule: 'stuck-after-failure', severity: 'warning', line: 4, run: 'a passing failure' },
    ])
  })

  test("so does one in the middle of a command's request", async () => {
    const busy = `{ plugin: 'stuck', key: 'busy' }`
    const command = `if ((await $.state.get(${busy})).value) return { text: 'busy' }; await $.state.set(${busy}, true); void $.http.fetch('https://example.com').then(() => $.state.set(${busy}, false))`
    const { findings } = await json('--run', mod('stuck', sourceOf({ command })))
    expect(findings).toMatchObject([{ rule: 'stuck-after-reload', severity: 'error', line: 8 }])
  })

  test('a key for each session is a finding, and a write that only a second session loses is a warning', async () => {
    const start = `await $.store.set(await $.session.id(), 'x'.repeat(2000))`
    const command = `await $.store.set('count', ++count)`
    const { findings } = await json(
      '--run',
      mod('hoarder', sourceOf({ start })),
      mod('counter', `let count\n${sourceOf({ start: `count = (await $.store.get('count')) ?? 0`, command })}`),
    )
    expect(findings).toMatchObject([
      { mod: 'hoarder', rule: 'store-growth', line: 4 },
      { mod: 'counter', rule: 'lost-store-write', severity: 'warning', line: 9 },
    ])
  })

  test('a mod that animates gets shorter trials, which still reach its slow timer', async () => {
    const start = `$.clock.every(200, () => {}); $.clock.every(600_000, async () => { await $.store.set('a', 1); null.a })`
    const { findings } = await json('--run', mod('spinner', sourceOf({ start })))
    expect(findings).toMatchObject([{ rule: 'tick-throws' }])
  })

  test('a mod that spins is stopped and reported', async () => {
    const { findings } = await json(
      '--run',
      mod('spin', sourceOf({ start: '$.clock.after(7 * 3_600_000, () => { for (;;); })' })),
    )
    expect(findings).toMatchObject([{ rule: 'runaway' }])
  })

  test('a mod that does not start keeps its static verdict', async () => {
    const { status, mods, errors } = await json('--run', mod('thrower', `${sourceOf({})}\nthrow new Error('no luck')`))
    expect([status, mods.thrower.spend]).toEqual([1, 'never'])
    expect(errors).toMatchObject([{ message: expect.stringContaining('no luck') }])
  })

  test('the confined process may read its folders, and do nothing else', () => {
    const [inside, outside] = [folder({ a: 'a' }), folder({ b: 'b' })]
    const script = `const fs = require('fs')
      const [inside, outside] = process.argv.slice(1)
      const attempts = [
        () => fs.readFileSync(inside + '/a', 'utf8'),
        () => fs.readFileSync(outside + '/b', 'utf8'),
        () => fs.writeFileSync(inside + '/c', ''),
        () => require('child_process').execFileSync(process.execPath, ['-v']),
      ]
      for (const attempt of attempts) try { console.log(attempt()) } catch (error) { console.log(error.code) }`
    const args = [...confinement([inside]), '-e', script, inside, outside]
    const { stdout } = spawnSync(process.execPath, args, { cwd: inside, env: {}, encoding: 'utf8' })
    expect(stdout.trim().split('\n')).toEqual(['a', ...Array(3).fill('ERR_ACCESS_DENIED')])
  })
})

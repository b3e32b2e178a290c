import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { folder, mod, ROOT, tickover } from './support/cli.ts'

const SPEND = `$.model.complete({ model: 'haiku', prompt: 'hi' })`
const LEAK = `$.clock.every(60_000, () => $.process.run(['git', 'fetch']))`

const sourceOf = ({ start = '', command = '' }) => `export function register(on) {
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'go', description: 'Go' })
    ${start}
    return next(e)
  })
  on('command.run', { command: 'go' }, async $ => {
    ${command}
    return { text: 'ok' }
  })
}`

const modOf = (name, source, manifest = { description: 'A mod', author: { name: 'tickover' } }) =>
  mod(name, '', { manifest, files: { 'hooks/hooks.json': '{ "modules": ["./mod.js"] }', 'hooks/mod.js': source } })

const drain = () => modOf('drain', sourceOf({ start: `$.clock.every(3_600_000, () => ${SPEND})` }))

async function json(...args) {
  const { status, stdout, stderr } = await tickover(['check', '--json', ...args])
  const report = JSON.parse(stdout)
  return { status, stderr, ...report, found: report.findings.map(one => `${one.severity} ${one.rule} ${one.line}`) }
}

describe('check', { timeout: 120_000 }, () => {
  test('each finding has a small scenario that simulate replays', async () => {
    const [dir, saved] = [modOf('leak', sourceOf({ command: LEAK })), folder({ 'leak-timer-pileup.yaml': 'mine' })]
    const { status, findings, found } = await json(dir, '--save', saved)
    expect(status).toBe(1)
    expect(found).toEqual(expect.arrayContaining(['error timer-pileup 8', 'warning timer-lost-on-reload 8']))
    expect(fs.readFileSync(path.join(saved, 'leak-timer-pileup.yaml'), 'utf8')).toBe('mine')
    for (const { rule, line, message, scenario, saved } of findings) {
      expect(scenario.events.length).toBeLessThanOrEqual(3)
      const { stdout } = await tickover(['simulate', dir, '--scenario', saved, '--json'])
      expect(JSON.parse(stdout).findings).toContainEqual(expect.objectContaining({ rule, line, message }))
    }
  })

  test('a warning fails it only with --strict', async () => {
    const dir = modOf('bare', sourceOf({}), { description: 'No author' })
    expect(await json(dir)).toMatchObject({ status: 0, found: ['warning invalid 1'] })
    expect((await json(dir, '--strict')).status).toBe(1)
  })

  test('--max-spend allows unattended spending, or forbids less', async () => {
    expect(await json(drain())).toMatchObject({ status: 1, found: ['error unattended-spend 4'] })
    expect(await json(drain(), '--max-spend', 'unattended', '--strict')).toMatchObject({ status: 0, found: [] })
    const polite = modOf('polite', sourceOf({ command: `await ${SPEND}` }))
    expect(await json(polite, '--max-spend', 'never')).toMatchObject({ status: 1, found: ['error above-max-spend 8'] })
  })

  test('a comment accepts a finding, but not past --max-spend', async () => {
    const start = `// tickover-accept unattended-spend: that is its job\n$.clock.every(3_600_000, () => ${SPEND})`
    const dir = modOf('drain', sourceOf({ start }))
    expect(await json(dir)).toMatchObject({ status: 0, found: [], accepted: [{ line: 5, reason: 'that is its job' }] })
    expect(await json(dir, '--max-spend', 'asked')).toMatchObject({ status: 1, found: ['error above-max-spend 5'] })
  })

  test('a mod that does not load is a finding, and the rest of a marketplace is checked', async () => {
    const plugins = ['broken', 'thrower', 'good'].map(name => ({ name, source: `./${name}` }))
    const sources = ['\nexport const register = (', `${sourceOf({})}\nthrow new Error('no luck')`, sourceOf({})]
    const files = plugins.flatMap(({ name }, index) => [
      [`${name}/hooks/hooks.json`, '{ "modules": ["./a.js"] }'],
      [`${name}/hooks/a.js`, sources[index]],
    ])
    const marketplace = JSON.stringify({ name: 'shop', description: 'Mods', owner: { name: 'tickover' }, plugins })
    const root = folder({ '.claude-plugin/marketplace.json': marketplace, ...Object.fromEntries(files) })
    expect(await json(root)).toMatchObject({
      status: 1,
      found: ['error load-failed 2', 'error load-failed 12'],
      mods: { good: { spend: 'never' } },
      errors: [],
    })
  })

  test('a folder with no mod is refused', async () => {
    const { status, stdout, stderr } = await tickover(['check'])
    expect([status, stdout, stderr]).toEqual([1, '', expect.stringContaining('no plugin is here')])
  })

  test('--sarif describes every rule, and --html draws the timeline', async () => {
    const cwd = drain()
    const { stdout } = await tickover(['check', '--sarif', '--html', 'a.html'], { cwd })
    const [{ tool, results }] = JSON.parse(stdout).runs
    const text = { text: expect.stringMatching(/\w/) }
    expect(tool.driver.rules).toMatchObject([
      { id: 'unattended-spend', shortDescription: text, fullDescription: text, help: text },
    ])
    expect(results).toMatchObject([
      {
        level: 'error',
        locations: [{ physicalLocation: { artifactLocation: { uri: 'hooks/mod.js' }, region: { startLine: 4 } } }],
        partialFingerprints: { primaryLocationLineHash: expect.stringMatching(/^\w{16}:1$/) },
      },
    ])
    expect(fs.readFileSync(path.join(cwd, 'a.html'), 'utf8')).toContain('unattended-spend')
  })

  test("the README's example prints what the README shows", async () => {
    const [, shown] = /\$ [^\n]*tickover check examples\/notes\n(.*?)```/s.exec(
      fs.readFileSync(path.join(ROOT, 'README.md'), 'utf8'),
    )
    const { stdout } = await tickover(['check', 'examples/notes'], { cwd: ROOT })
    for (const part of shown.split('…\n')) expect(stdout).toContain(part)
  })
})

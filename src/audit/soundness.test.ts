import fc from 'fast-check'
import { expect, test } from 'vitest'
import { folder, mod } from '../../test/support/cli.ts'
import { SPEND_CLASSES } from '../kernel/cause.ts'
import { simulate } from '../simulate/index.ts'
import { inspect } from './inspect.ts'
import { isWorse, VERDICTS } from './report.ts'

// For a longer hunt: AUDIT_RUNS=3000 AUDIT_SEED=7 npx vitest run src/audit/soundness
const numRuns = Number(process.env.AUDIT_RUNS ?? 60)
const seed = Number(process.env.AUDIT_SEED ?? 2026)

const PRELUDE = `let saved
const queue = []
const table = new Map()
const pause = ms => new Promise(resolve => setTimeout(resolve, ms))
async function safely(work) { try { await work() } catch {} }
function later($, work) { $.clock.after(2000, work) }
class Job { constructor(work) { this.work = work } run() { return this.work() } }`

const SPENDING = [
  `await $.model.complete({ model: 'haiku', prompt: 'hi' })`,
  `void $.model.complete({ model: 'haiku', prompt: 'hi' })`,
  `await $.process.run(['sh', '-c', 'claude -p hi'])`,
  `$.clock.after(2000, () => $.prompt.submit({ text: 'hi' }))`,
]

const OTHERS = [
  `await $.clock.sleep(500)`,
  `await $.clock.sleep(7000)`,
  `await pause(1500)`,
  `await $.process.run(['git', 'status'])`,
  `await $.fs.exists('a')`,
  `await saved?.()`,
  `await queue.shift()?.()`,
  `for (const work of table.values()) await work()`,
  `await $.command.run({ command: 'go' }).catch(() => {})`,
  `await $.tool.call({ tool: 'Read', file_path: 'a' }).catch(() => {})`,
  `await $.ui.ask('Go on?', ['Yes', 'No'])`,
]

const WRAPPERS = [
  body => `$.clock.after(1000, async () => { ${body} })`,
  body => `setTimeout(async () => { ${body} }, 3000)`,
  body => `later($, async () => { ${body} })`,
  body => `$.clock.every(50_000, async () => { ${body} })`,
  body => `setInterval(async () => { ${body} }, 50_000)`,
  body => `void (async () => { ${body} })()`,
  body => `await safely(async () => { ${body} })`,
  body => `void safely(async () => { ${body} })`,
  body => `await new Job(async () => { ${body} }).run()`,
  body => `await $.fs.exists('a').then(async () => { ${body} })`,
  body => `void $.clock.sleep(800).then(async () => { ${body} })`,
  body => `for (let i = 0; i < 2; i++) { ${body} }`,
  body => `for (let i = 0; i < 11; i++) { ${body} }`,
  body => `await Promise.all([1, 2, 3].map(async () => { ${body} }))`,
  body => `void [1, 2, 3].forEach(async () => { ${body} })`,
  body => `await Promise.race([(async () => { ${body} })(), pause(100)])`,
  body => `for (let n = 4; n--; ) { await $.clock.sleep(4000); ${body} }`,
  body => `{ const again = async () => { ${body}; $.clock.after(50_000, again) }; await again() }`,
  body => `if (Math.random() < 0.8) { ${body} } else { return }`,
  body => `saved = async () => { saved = undefined; ${body} }`,
  body => `queue.push(async () => { ${body} })`,
  body => `table.set('key', async () => { table.clear(); ${body} })`,
]

const wrap = (event, body) =>
  `on(${event}, async ($, e, next) => { await (async () => { ${body} })(); return next(e) })`
const HOOKS = {
  command: body => `on('command.run', { command: 'go' }, async $ => { await (async () => { ${body} })(); return {} })`,
  button: body => `on('ui.render', { component: 'AbovePrompt' }, ($, e) => {
    const { Button } = $.ui.resolve(e)
    return <Button key="press" label="Press" onPress={async () => { ${body} }} />
  })`,
  turn: body => wrap(`'turn.complete'`, body),
  prompt: body => wrap(`'prompt.submit'`, body),
  tool: body => wrap(`'tool.call'`, body),
  start: body => wrap(`'session.start', { isInteractive: true }`, body),
}

const statement = depth =>
  fc.oneof(
    { weight: 2, arbitrary: fc.constantFrom(...SPENDING) },
    { weight: 3, arbitrary: fc.constantFrom(...OTHERS) },
    ...(depth > 0
      ? [
          {
            weight: 4,
            arbitrary: fc.tuple(fc.constantFrom(...WRAPPERS), block(depth - 1)).map(([around, body]) => around(body)),
          },
        ]
      : []),
  )
const block = depth => fc.array(statement(depth), { minLength: 1, maxLength: 3 }).map(all => all.join(';\n'))

const source = fc
  .uniqueArray(fc.tuple(fc.constantFrom('command', 'command', 'button', ...Object.keys(HOOKS)), block(2)), {
    minLength: 1,
    maxLength: 2,
    selector: ([kind]) => kind,
  })
  .map(
    hooks => `${PRELUDE}
export function register(on) {
${wrap(`'session.start'`, `await $.command.register({ name: 'go', description: 'Go' })`)}
${hooks.map(([kind, body]) => HOOKS[kind](body)).join('\n')}
}`,
  )

const eventsFor = gitMs => [
  { at: 0, slow: { calls: ['process.*'], by: gitMs } },
  { at: 1000, command: '/go' },
  { at: 30_000, press: 'press' },
  { at: 60_000, prompt: 'Hello' },
  { at: 5000, every: 20_000, answer: 'Yes' },
]

test('no simulated run spends in a worse class than the static verdict', { timeout: 3_600_000 }, async () => {
  const cwd = folder()
  const exact = new Set()
  await fc.assert(
    fc.asyncProperty(source, fc.constantFrom(1, 4000), async (text, gitMs) => {
      const dir = mod('probe', text)
      const verdict = inspect(dir).audit.spend
      const { mods } = await simulate({ dirs: [dir], cwd, for: 120_000, events: eventsFor(gitMs) })
      const seen = SPEND_CLASSES.findLast(name => mods.probe.spend[name] > 0) ?? 'never'
      if (seen === verdict) exact.add(verdict)
      expect(isWorse(seen, verdict), `${seen} when simulated, but ${verdict} when audited:\n${text}`).toBe(false)
    }),
    { numRuns, seed },
  )
  // Otherwise a verdict that was always `unattended`, or a simulation that never spent, would pass.
  expect([...exact].sort()).toEqual([...VERDICTS].sort())
})

import { expect, test } from 'vitest'
import {
  CLEAR,
  command,
  PROMPTS,
  RELOAD,
  ref,
  register,
  run,
  SECOND_SESSION,
  SLOW,
  start,
  WATCH,
} from '../../../test/support/simulate.ts'

const SOUND = {
  'one timer for each item of a list, set apart in time': start(
    `for (const index of [1, 2, 3]) $.clock.after(index * 1000, () => $.clock.every(60000, () => {}))`,
  ),
  'a toast that a short timer takes down': `${start(register('watch'))}
    ${command('watch', `$.clock.after(30000, () => $.ui.status(undefined))`)}`,
  'ticks that share the work in flight': start(`let running
    $.clock.every(10000, () => (running ??= $.process.run(['gh']).finally(() => { running = undefined })))`),
  'a loop that sleeps between rounds': start(`void (async () => {
    for (;;) { await $.process.run(['gh']); await $.clock.sleep(5000) } })().catch(() => {})`),
  'a poller for each turn, which ends by itself': `on('turn.start', ($, e, next) => {
    let left = 30
    const timer = $.clock.every(1000, () => { if (--left === 0) timer.cancel() })
    return next(e) })`,
  'a lease in the state': start(`$.clock.every(60000, async () => {
    const { value } = await $.state.get(${ref('lease')})
    if (value && Date.now() - value.at < 864e5) return
    await $.state.set(${ref('lease')}, { at: Date.now() })
    await $.process.run(['gh'])
  })`),
  'a last-seen time that every session writes': start(`$.clock.every(60000, async () => {
    await $.store.get('seen')
    await $.store.set('seen', Date.now())
  })`),
  'a value that is set again when it reads as unset': start(`await $.state.set(${ref('cwd')}, e.cwd)
    $.clock.every(60000, async () => {
      if (!(await $.state.get(${ref('cwd')})).value) await $.state.set(${ref('cwd')}, await $.session.cwd())
    })`),
  'a timer that the start sets and each turn sets afresh': `let timer
    ${start('timer = $.clock.every(30000, () => {})')}
    on('turn.start', ($, e, next) => { timer.cancel(); timer = $.clock.every(30000, () => {}); return next(e) })`,
  'a sound that a timer plays': start(`$.clock.every(60000, () => $.audio.speak('ding'))`),
  'a call that only tests can answer': start(`$.clock.every(60000, () => $.mcp.call('server', 'tool'))`),
}

test.each(Object.entries(SOUND))('no false alarm for %s', async (_, source) => {
  const events = [SLOW, PROMPTS, { ...WATCH, every: '19m' }, SECOND_SESSION, RELOAD, CLEAR]
  expect((await run(source, { for: '2h', events })).findings).toEqual([])
})

test('commands with different arguments may each keep a timer', async () => {
  const source = `${start(register('watch'))}\n${command('watch', '$.clock.every(60000, () => {})')}`
  const events = ['a', 'b', 'c'].map(name => ({ at: '1m', command: `/watch ${name}` }))
  expect((await run(source, { for: '1h', events })).findings).toEqual([])
})

test('a chain of one-shot timers that prompts is not a prompt loop', async () => {
  const source = start(
    `const loop = () => $.clock.after(60000, async () => { await $.prompt.submit({ text: 'hi' }); loop() })\nloop()`,
  )
  const { findings, mods } = await run(source, { for: '1h' })
  expect([findings.map(({ rule }) => rule), mods.probe.spend.unattended]).toEqual([['unattended-spend'], 60])
})

test.each([
  ['timer-pileup', start('$.clock.every(1000, () => $.clock.every(1000, () => {}))')],
  ['timer-pileup', start('for (let count = 0; count < 15000; count++) $.clock.after(1e9, () => {})')],
  ['runaway', start('void (async () => { for (;;) await $.clock.now() })()')],
  ['prompt-loop', start(`void (async () => { for (;;) await $.prompt.submit({ text: 'again' }) })()`)],
  [
    'prompt-loop',
    `${start(`void $.prompt.submit({ text: 'go' })`)}
    on('turn.complete', ($, e, next) => { $.clock.after(0, () => $.prompt.submit({ text: 'again' })); return next(e) })`,
  ],
])('past a limit a mod is stopped with %s, and the others go on', async (rule, source) => {
  const { findings, mods } = await run(
    { probe: source, healthy: start('$.clock.every(60000, () => {})') },
    { for: '24h' },
  )
  expect(findings).toContainEqual(
    expect.objectContaining({ rule, mod: 'probe', message: expect.stringContaining('stopped') }),
  )
  expect(mods.healthy.ticks).toBe(1440)
})

const PAUSE = `{ kind: 'stop', stopReason: 'pause_turn', usage: null }`

test.each([
  `yield* next(e); yield ${PAUSE}`,
  'for (;;) yield* next(e)',
  `return { turnId: e.turnId, index: e.index, answer: '', toolUses: [], stopReason: 'pause_turn', usage: null }`,
])('a turn.step hook that never lets a turn end is stopped: %s', { timeout: 60_000 }, async body => {
  const source = `on('turn.step', async function* ($, e, next) { ${body} })`
  const { findings } = await run(source, { for: '1m', events: [{ at: '1s', prompt: 'go' }] })
  expect(findings).toMatchObject([{ rule: 'prompt-loop', mod: 'probe' }])
})

test('a Stop hook that never lets a turn end is a prompt loop', async () => {
  const { findings } = await run(`on('classic.Stop', () => ({ block: 'more' }))`, { for: '1h', events: [PROMPTS] })
  expect(findings.map(({ rule }) => rule)).toEqual(['prompt-loop'])
})

test.each([
  `on('turn.complete', ($, e, next) => { $.clock.after(1, () => $.prompt.submit({ text: 'again' })); return next(e) })`,
  `on('turn.step', async function* ($, e, next) { yield* next(e); yield ${PAUSE} })`,
])('a loop of turns that take a moment each is stopped: %s', { timeout: 60_000 }, async source => {
  const scenario = { events: [{ at: '1m', prompt: 'go' }], replies: { model: [{ takes: '1ms' }] } }
  expect((await run(source, scenario)).findings).toContainEqual(
    expect.objectContaining({ rule: 'prompt-loop', message: expect.stringMatching(/1,000 in a row.*stopped/) }),
  )
})

test.each(['$.clock.sleep(30000)', 'new Promise(resolve => setTimeout(resolve, 30000))'])(
  'loops that wait on %s pile up as timers do',
  async wait => {
    const source = `on('turn.start', ($, e, next) => { void (async () => { for (;;) await ${wait} })(); return next(e) })`
    expect((await run(source, { for: '1h', events: [PROMPTS] })).findings).toMatchObject([{ rule: 'timer-pileup' }])
  },
)

test.each([
  [['overlapping-ticks'], ''],
  [[], 'if (isBusy) return'],
])('work that a tick leaves waiting on a bare setTimeout gives %j with the guard %j', async (rules, guard) => {
  const source = start(`let isBusy = false
    async function job() {
      ${guard}
      isBusy = true
      await $.process.run(['git', 'fetch'])
      await new Promise(resolve => setTimeout(resolve, 25000))
      await $.process.run(['git', 'status'])
      isBusy = false
    }
    setInterval(() => void job(), 10000)`)
  expect((await run(source, { for: '10m' })).findings.map(({ rule }) => rule)).toEqual(rules)
})

test('a reload during a bare setTimeout leaves a flag stuck', async () => {
  const source = start(`$.clock.every(60000, async () => {
    if ((await $.state.get(${ref('busy')})).value) return
    await $.state.set(${ref('busy')}, true) // here
    await new Promise(resolve => setTimeout(resolve, 5000))
    await $.state.set(${ref('busy')}, false)
  })`)
  const events = [{ at: '5m', during: ['clock.sleep'], reload: true }]
  const { findings, markedLine } = await run(source, { for: '1h', events })
  expect(findings).toMatchObject([{ rule: 'stuck-after-reload', line: markedLine }])
})

test("a request to a model's API is spending", async () => {
  const source = start(`$.clock.every(60000, () => $.http.fetch('https://api.anthropic.com/v1/messages'))`)
  expect((await run(source, { for: '1h' })).mods.probe.spend.unattended).toBe(60)
})

test('a run that is given a most work ends early, and says when', async () => {
  const { durationMs, mods } = await run(start('$.clock.every(1000, () => {})'), {}, { mostWork: 99 })
  expect([durationMs, mods.probe.ticks]).toEqual([100_000, 100])
})

test('a mod that reloads itself for ever is stopped', async () => {
  const manifest = { userConfig: { n: { type: 'number', title: 'N', description: 'N', default: 0 } } }
  const { findings } = await run(
    start(`await $.config.set({ key: 'probe.n', value: options.n + 1 })`),
    {},
    { manifest },
  )
  expect(findings).toMatchObject([{ rule: 'runaway', message: expect.stringContaining('reloaded 100 times') }])
})

test('every unhandled rejection is counted, and dated by its tick', async () => {
  const { findings } = await run(start(`$.clock.every(60000, () => void Promise.reject(new Error('no')))`))
  expect(findings).toMatchObject([{ at: 60_000, message: expect.stringContaining('threw 1,440 times') }])
})

test('a start whose .catch answers is a note', async () => {
  const { findings, notes } = await run(`${start(register('status'))}.catch(($, e, next) => next(e))`, { for: '1m' })
  expect([findings, notes]).toMatchObject([[], [{ rule: 'hook-failed', line: 4 }]])
})

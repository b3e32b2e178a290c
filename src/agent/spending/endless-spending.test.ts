import { expect, test } from 'vitest'
import { hooking, openAgent } from '../../../test/support/agent.ts'
import { commandMod } from '../../../test/support/session.ts'

const ASK = `$.model.complete({ model: 'haiku', prompt: 'q' })`
const PAUSE = `{ kind: 'stop', stopReason: 'pause_turn', usage: null }`
const BLOCK = `on('classic.Stop', () => ({ block: 'more' }))`
const step = body => `on('turn.step', async function* ($, e, next) { ${body} })`
const afterTurn = body => `on('turn.complete', async ($, e, next) => { ${body}; return next(e) })`
const glob = { tool: 'Glob', input: { pattern: '*' } }
const MINUTE = 60_000

test.each([
  [undefined, 9],
  ['2', 3],
  ['many', 9],
  ['0', 101],
])('with a cap of %s, a Stop hook that always blocks gets %i requests', async (cap, count) => {
  const { say, world, requests, notices } = await openAgent([hooking(BLOCK)])
  world.env.CLAUDE_CODE_STOP_HOOK_BLOCK_CAP = cap
  expect(await say('go')).toMatchObject({ ending: 'answer', isError: false })
  expect([requests.length, notices().length]).toEqual([count, 1])
})

test('a tool call starts the count of blocks again', async () => {
  const { say, requests } = await openAgent([hooking(BLOCK)], { replies: [{ text: 'a' }, { text: 'b' }, glob] })
  await say('go')
  expect(requests).toHaveLength(12)
})

test.each([
  ['retries', afterTurn(`while ((await ${ASK}).isAnswered);`)],
  ['asks at once', afterTurn(`await Promise.all(Array.from({ length: 50 }, () => $.model.fork({ prompt: 'q' })))`)],
  ['compacts', afterTurn(`void (async () => { for (;;) await $.session.compact({}) })().catch(() => {})`)],
  ['chains prompts', afterTurn(`$.prompt.submit({ text: 'again' }).catch(() => {})`)],
  ['prolongs the turn', step(`yield* next(e); yield ${PAUSE}`)],
  [
    'cuts each reply off',
    step(`for await (const chunk of next(e)) break
 return { turnId: e.turnId, index: e.index, answer: 'x', toolUses: [], stopReason: 'pause_turn', usage: null }`),
  ],
  ['repeats a step', step('for (;;) yield* next(e)')],
])('a mod that %s without end is held to --max-requests, anew for each prompt', async (_, body) => {
  const { say, requests, notices } = await openAgent([hooking(body)], {
    surface: 'terminal',
    agent: { maxRequests: 1 },
  })
  await say('go', 10)
  expect(requests).toHaveLength(2)
  await say('go', 10)
  expect(requests).toHaveLength(4)
  expect(notices()).toEqual(Array(2).fill(expect.stringContaining('--max-requests')))
})

test('a command and the turns that it starts share 100 requests', async () => {
  const dir = commandMod('go', `await ${ASK}; $.clock.after(0, () => $.prompt.submit({ text: 'x' }))`, {
    hooks: afterTurn(`while ((await ${ASK}).isAnswered);`),
  })
  const { say, requests } = await openAgent([dir])
  await say('/go', 10)
  expect(requests).toHaveLength(100)
})

test.each([
  ['a command', `$.clock.after(0, () => $.prompt.submit({ text: 'x' }))`],
  ['a timer', `const timer = $.clock.every(1, () => { timer.cancel(); $.prompt.submit({ text: 'x' }) })`],
])('a turn that %s starts is held to --max-requests while the model calls tools', async (_, body) => {
  const setup = { agent: { maxRequests: 5 }, replies: [{ ...glob, repeat: true }] }
  const { say, requests } = await openAgent([commandMod('go', body)], setup)
  await say('/go', 10)
  expect(requests).toHaveLength(5)
})

test('a poller that a command left running has only the hourly limit', async () => {
  const dir = commandMod('go', `void (async () => { for (;;) { await $.clock.sleep(120000); await ${ASK} } })()`)
  const { say, requests } = await openAgent([dir], { agent: { maxRequests: 3 } })
  await say('/go', 20 * MINUTE)
  expect(requests).toHaveLength(10)
})

test.each([
  `yield* next(e); yield ${PAUSE}`,
  'for (;;) try { yield* next(e) } catch { if (next.signal.aborted) return }',
])('--max-turns holds against %s', async body => {
  const { say, requests } = await openAgent([hooking(step(body))], { agent: { maxTurns: 3 } })
  expect(await say('go')).toMatchObject({ ending: 'max-turns', isError: true })
  expect(requests).toHaveLength(3)
})

test.each([`yield* next(e); if (e.index === 0) yield ${PAUSE}`, 'yield* next(e); return yield* next(e)'])(
  'turn.step hooks that only watch do not pay for %s',
  async body => {
    const watcher = name => hooking(step('return yield* next(e)'), name)
    const { say, session } = await openAgent([watcher('outer'), hooking(step(body)), watcher('inner')])
    await say('go')
    expect(Object.keys(session.agent.ledger.totals())).toEqual(['probe'])
  },
)

test.each([
  ['perTurn', `$.clock.after(300000, () => ${ASK})`],
  ['unattended', `$.clock.after(300001, () => ${ASK})`],
  ['unattended', `setTimeout(() => $.session.compact({}), 45 * 60000)`],
  ['unattended', `void $.clock.sleep(360000).then(() => ${ASK})`],
  ['unattended', `void new Promise(resolve => setInterval(resolve, 360000)).then(() => ${ASK})`],
])('after a turn, work is %s when it does %s', async (spendClass, body) => {
  const { say, spent } = await openAgent([hooking(afterTurn(body))], { surface: 'terminal' })
  await say('go', 60 * MINUTE)
  expect(spent()).toEqual([spendClass])
})

test('waits add up while the turn still runs, and waiting for the engine is none', async () => {
  const dir = hooking(`
    on('turn.start', ($, e, next) => {
      void (async () => { for (const round of [1, 2]) { await $.clock.sleep(180000); await ${ASK} } })()
      return next(e)
    })
    ${step(`const result = yield* next(e); await ${ASK}; return result`)}
    ${afterTurn(`await ${ASK}`)}`)
  const { say, spent } = await openAgent([dir], { replies: [{ text: 'slow', delayMs: 20 * MINUTE }] })
  await say('go', 30 * MINUTE)
  expect(spent()).toEqual(['perTurn', 'unattended', 'perTurn', 'perTurn'])
})

test('a Stop hook that blocks after a long call is unattended', async () => {
  const dir = hooking(`on('classic.Stop', async ($, e, next) =>
    e.stop_hook_active ? next(e) : { block: (await ${ASK}).text })`)
  const { say, spent } = await openAgent([dir], { replies: [{ text: 'a' }, { text: 'b', delayMs: 6 * MINUTE }] })
  await say('go', 10 * MINUTE)
  expect(spent()).toEqual(['perTurn', 'unattended'])
})

test('asked work keeps one wait of any length', async () => {
  const { say, spent } = await openAgent([commandMod('go', `$.clock.after(3600000, () => ${ASK})`)])
  await say('/go', 60 * MINUTE)
  expect(spent()).toEqual(['asked'])
})

test("the engine's compactions are in the usage of their turn or command", async () => {
  const costing = input_tokens => ({ text: 'ok', usage: { input_tokens } })
  const { say, events } = await openAgent([], { replies: [900_000, 900_000, 10, 7].map(costing) })
  await say('one')
  expect((await say('two')).usage.input_tokens).toBe(900_010)
  await say('/compact')
  expect(events.at(-1)).toMatchObject({ kind: 'command', usage: { input_tokens: 7 } })
})

test('a reply that is cut off counts the tokens that were reported', async () => {
  const usage = { input_tokens: 50 }
  const dir = hooking(`
    ${step(`for await (const chunk of next(e)) await $.turn.abort({ turnId: e.turnId })`)}
    ${afterTurn(`for await (const chunk of $.model.stream({ model: 'haiku', prompt: 'q' })) break`)}`)
  const { say, session } = await openAgent([dir], { replies: [{ text: 'a long reply', usage, repeat: true }] })
  expect(await say('go')).toMatchObject({ ending: 'aborted', usage })
  expect(session.agent.ledger.totals().probe.perTurn).toMatchObject({ requests: 1, ...usage })
})

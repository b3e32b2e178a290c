import { expect, test } from 'vitest'
import { hooking, openAgent } from '../../../test/support/agent.ts'
import { commandMod } from '../../../test/support/session.ts'

const ASK = `$.model.complete({ model: 'haiku', prompt: 'q' })`
const HOUR = 3_600_000

test('the cap is for any hour, for each mod, and outlasts a reload', async () => {
  const ticking = name =>
    hooking(`on('session.start', ($, e, next) => ($.clock.every(60_000, () => ${ASK}), next(e)))`, name)
  const { advance, session, notices } = await openAgent([ticking('a'), ticking('b')], { agent: { maxUnattended: 3 } })
  const sent = () => Object.values(session.agent.ledger.totals()).map(({ unattended }) => unattended.requests)
  await advance(HOUR / 2)
  await session.reload('a')
  await advance(HOUR / 2)
  expect(sent()).toEqual([3, 3])
  await advance(120_000)
  expect(sent()).toEqual([5, 5])
  const announced = expect.stringMatching(/mod\.tsx:3:\d+ is using the model without being asked/)
  const refused = expect.stringMatching(/mod\.tsx:3:\d+ was not sent: --max-unattended/)
  expect(notices()).toEqual([announced, announced, refused, refused])
})

test('under --spend none, complete and fork resolve aborted and the rest reject', async () => {
  const dir = hooking(`on('turn.complete', async ($, e, next) => {
    const outcome = promise => promise.then(answer => answer.reason, error => error.message.includes('--spend none'))
    log(await outcome(${ASK}))
    log(await outcome($.model.fork({ prompt: 'q' })))
    log(await outcome($.model.stream({ model: 'haiku', prompt: 'q' }).next()))
    log(await outcome($.model.classify('t', ['a', 'b'])))
    log(await outcome($.prompt.submit({ text: 'q' })))
    log(await outcome($.session.compact({})))
    log((await $.command.run({ command: 'compact' })).text.includes('--spend none'))
    return next(e)
  })`)
  const { say, seen, requests } = await openAgent([dir], { surface: 'terminal', agent: { spend: 'none' } })
  await say('go')
  expect(seen()).toEqual(['aborted', 'aborted', true, true, true, true, true])
  expect(requests).toHaveLength(1)
})

test('a timer and a command that await one promise keep their own classes', async () => {
  const dir = commandMod('go', `await gate; return (await ${ASK}).isAnswered`, {
    top: 'let open; const gate = new Promise(resolve => (open = resolve))',
    start: `$.clock.after(1, async () => { await gate; await ${ASK} }); $.clock.after(50, () => open())`,
  })
  const { say, spent } = await openAgent([dir], { agent: { spend: 'asked' } })
  expect((await say('/go', 100)).text).toBe('{"value":true}')
  expect(spent().sort()).toEqual(['asked', 'unattended refused'])
})

test('turns that start each other fall from asked to unattended', async () => {
  const dir = commandMod('go', `$.clock.after(0, () => $.prompt.submit({ text: 'first' }))`, {
    hooks: `on('turn.complete', ($, e, next) => ($.prompt.submit({ text: 'again' }).catch(() => {}), next(e)))`,
  })
  const { say, spent } = await openAgent([dir], { agent: { maxUnattended: 2 } })
  await say('/go', 10)
  expect(spent()).toEqual(['asked', 'perTurn', 'unattended', 'unattended', 'unattended refused'])
})

test("a mod's turn is one request with all of its tokens, and /spend shows it", async () => {
  const usage = { input_tokens: 10, cache_read_input_tokens: 100, output_tokens: 3 }
  const dir = hooking(
    `on('session.start', ($, e, next) => ($.clock.after(5, () => $.prompt.submit({ text: 'x' })), next(e)))`,
  )
  const replies = [
    { tool: 'Glob', input: { pattern: '*' }, usage },
    { text: 'done', usage },
  ]
  const { advance, say, requests } = await openAgent([dir], { replies, agent: { maxUnattended: 1 } })
  await advance(10)
  expect(requests).toHaveLength(2)
  expect((await say('/spend')).text.split('\n')).toEqual([
    'mod    class       requests  tokens in  tokens out  est. cost',
    'probe  unattended         1        220           6    unknown',
    'This conversation, with its mods: unknown',
    'Rule: --spend any, --max-unattended 1',
  ])
})

test('a call that a hook answers costs nothing, and a repeated turn.step costs a request', async () => {
  const cache = hooking(`
    on('model.complete', () => ({ value: { isAnswered: true, text: 'cached' } }))
    on('turn.step', async function* ($, e, next) { for await (const unused of next(e)); return yield* next(e) })`)
  const { say, spent, requests } = await openAgent([cache, commandMod('go', `return (await ${ASK}).text`)])
  expect((await say('/go')).text).toBe('{"value":"cached"}')
  expect((await say('hello')).text).toBe('ok')
  expect([requests.length, spent()]).toEqual([2, ['perTurn']])
})

import { expect, test } from 'vitest'
import { hooking, openAgent } from '../../../test/support/agent.ts'
import { folder } from '../../../test/support/cli.ts'
import { commandMod } from '../../../test/support/session.ts'
import { latestText } from '../../worlds/model-script.ts'

const atStart = body => hooking(`on('session.start', ($, e, next) => { ${body}; return next(e) })`)
const slowRead = { tool: 'Read', input: { file_path: 'a.txt' }, delayMs: 100 }
const prompts = events => events.filter(({ kind }) => kind === 'prompt').map(({ text }) => text)

test('queued prompts each get a turn, and each call resolves as its turn starts', async () => {
  const dir = atStart(`$.clock.after(10, () => {
    for (const text of ['one', 'two']) $.prompt.submit({ text, asUser: text === 'two' }).then(e => log([e.text, Date.now()]))
  })`)
  const { say, seen, requests } = await openAgent([dir], { replies: [{ text: 'ok', delayMs: 100, repeat: true }] })
  await say('typed', 1000)
  expect(seen()).toEqual([
    ['one', 100],
    ['two', 200],
  ])
  expect(requests.slice(1).map(latestText)).toEqual([expect.stringMatching(/probe mod.*\none$/), 'two'])
})

test('wait: false enters the running turn after its tool call, or else gets a turn', async () => {
  const dir = atStart(
    `for (const ms of [10, 150]) $.clock.after(ms, () => $.prompt.submit({ text: 'at ' + ms, wait: false }))`,
  )
  const replies = [slowRead, { text: 'first', delayMs: 100 }]
  const { say, requests, events } = await openAgent([dir], { replies, cwd: folder({ 'a.txt': 'A' }) })
  await say('typed', 1000)
  expect(requests.slice(1).map(latestText)).toEqual([
    expect.stringMatching(/^1\tA.*at 10$/s),
    expect.stringMatching(/at 150$/),
  ])
  expect(events.filter(({ kind }) => kind === 'result')).toHaveLength(2)
})

test.each(['turn.start', 'turn.complete', 'session.measure', 'session.append', 'classic.UserPromptSubmit'])(
  'a prompt awaited in %s does not wait for ever',
  async event => {
    const dir = hooking(`let isSent = false
      on('${event}', async ($, e, next) => {
        if (!isSent) log((await ((isSent = true), $.prompt.submit({ text: 'more' }))).text)
        return next(e)
      })`)
    const { say, seen, events } = await openAgent([
      dir,
      hooking(`on('prompt.submit', ($, e, next) => next(e))`, 'relay'),
    ])
    await say('typed')
    expect([seen(), prompts(events)]).toEqual([['more'], ['typed', 'more']])
  },
)

test('a prompt awaited in session.start gets its turn, during /reload-plugins too', async () => {
  const dir = hooking(`on('session.start', async ($, e, next) => (await $.prompt.submit({ text: 'hello' }), next(e)))`)
  const settings = { enabledPlugins: { 'probe@inline': false } }
  const { say, events } = await openAgent([dir], { settings })
  settings.enabledPlugins = {}
  await say('/reload-plugins')
  expect(prompts(events)).toEqual(['hello'])
})

test('a prompt from a tool.call hook is refused, with what to write', async () => {
  const dir = hooking(
    `on('tool.call', ($, e, next) => $.prompt.submit({ text: 'x' }).catch(error => (log(error.message), next(e))))`,
  )
  const { say, seen } = await openAgent([dir], { replies: [slowRead] })
  await say('typed', 100)
  expect(seen()).toEqual([expect.stringMatching(/tool\.call hook.*turn\.complete/)])
})

test('a command may submit with consent, and the turn follows it', async () => {
  const dir = commandMod('go', `return (await $.prompt.submit({ text: 'now', consent: 'they ran /go' })).text`)
  const { say, events, spent } = await openAgent([dir], { agent: { spend: 'asked' } })
  expect((await say('/go')).text).toBe('{"value":"now"}')
  expect([prompts(events), spent()]).toEqual([['now'], ['asked']])
})

test("an unloaded mod's queued prompt is dropped", async () => {
  const dir = atStart(`$.clock.after(10, () => $.prompt.submit({ text: 'stale' }))`)
  const { session, advance, events } = await openAgent([dir], { replies: [{ text: 'ok', delayMs: 100 }] })
  session.submit('typed')
  await advance(50)
  session.kernel.unload(session.kernel.mods[0], 'disabled')
  await advance(1000)
  expect(prompts(events)).toEqual(['typed'])
})

test('a flood of prompts meets a limit', async () => {
  const dir = atStart(`$.clock.after(10, () => {
    for (let i = 0; i < 1002; i++) $.prompt.submit({ text: 'x' }).catch(error => log(error.message))
  })`)
  const { session, advance, seen } = await openAgent([dir], {
    replies: [{ delayMs: 100 }],
    agent: { maxUnattended: Infinity },
  })
  session.submit('typed')
  await advance(50)
  expect(seen()).toEqual(Array(2).fill('probe: $.prompt.submit: a mod may have 1000 prompts waiting'))
})

test('commands wait for the turn, but for immediate ones', async () => {
  const dir = commandMod('later', 'return Date.now()', {
    start: `$.clock.after(10, () => $.command.run({ command: 'nope' }).catch(error => console.log(JSON.stringify(error.message))))`,
  })
  const { session, advance, events, seen } = await openAgent([dir], { replies: [{ text: 'ok', delayMs: 100 }] })
  session.submit('typed')
  await advance(50)
  session.submit('/later')
  session.submit('/spend')
  await advance(100)
  expect(events.filter(event => event.outcome).map(event => event.name ?? 'turn')).toEqual(['spend', 'turn', 'later'])
  expect(seen()).toEqual([expect.stringContaining('no command named "/nope"')])
})

test("the model reads a command's output and context", async () => {
  const dir = hooking(`
    on('session.start', async ($, e, next) => (await $.command.register({ name: 'n', description: 'd' }), next(e)))
    on('command.run', () => ({ text: 'shown', context: ['hidden'] }))`)
  const { say, requests } = await openAgent([dir])
  await say('/n 1')
  await say('go')
  expect(latestText(requests[0])).toMatch(/\/n<.*<command-args>1<.*\nprobe: shown.*hidden.*go$/s)
})

import path from 'node:path'
import { expect, test } from 'vitest'
import { hooking, openAgent } from '../../../test/support/agent.ts'
import { folder } from '../../../test/support/cli.ts'
import { latestText } from '../../worlds/model-script.ts'

const read = { tool: 'Read', input: { file_path: 'a.txt' } }
const cwd = () => folder({ 'a.txt': 'one\n' })
const unmarked = value =>
  JSON.parse(JSON.stringify(value, (key, field) => (key === 'cache_control' ? undefined : field)))

test('a turn raises its events in order', async () => {
  const { say, records } = await openAgent([], { cwd: cwd(), replies: [read] })
  records.length = 0
  expect(await say('go')).toMatchObject({ ending: 'answer', text: 'ok', steps: 2 })
  expect(records.filter(({ type }) => type === 'dispatch').map(({ event }) => event)).toEqual([
    ...['prompt.context', 'prompt.submit', 'classic.UserPromptSubmit', 'session.append', 'turn.start'],
    ...['turn.step', 'session.append', 'tool.call', 'classic.PreToolUse', 'tool.check', 'tool.run'],
    ...['classic.PostToolUse', 'session.append', 'turn.step', 'session.append'],
    ...['classic.Stop', 'turn.complete', 'session.measure'],
  ])
})

test('each request extends the last, with at most four cache marks and one at its end', async () => {
  const { say, requests } = await openAgent([], { cwd: cwd(), replies: [read, read], agent: { model: 'haiku' } })
  await say('go')
  await say('again')
  expect(requests[0].model).toMatch(/^claude-haiku-/)
  for (const [index, request] of requests.entries()) {
    const before = unmarked(requests[index - 1] ?? request)
    expect(unmarked({ ...request, messages: request.messages.slice(0, before.messages.length) })).toEqual(before)
    expect(JSON.stringify(request).match(/cache_control/g).length).toBeLessThanOrEqual(4)
    expect(request.messages.at(-1).content.at(-1).cache_control).toEqual({ type: 'ephemeral' })
  }
})

test('CLAUDE.md and what hooks attach reach the model', async () => {
  const dir = hooking(`
    on('classic.SessionStart', () => ({ additionalContext: ['from-start'] }))
    on('prompt.context', ($, e, next) => next({ ...e, blocks: [...e.blocks, { name: 'x', text: 'from-context' }] }))
    on('prompt.submit', ($, e, next) => next({ ...e, text: e.text + '!', context: ['from-submit'] }))
    on('session.append', { door: 'prompt' }, ($, e, next) =>
      next({ ...e, message: { ...e.message, content: [{ type: 'text', text: e.message.content[0].text.replace('secret', '***') }] } }))`)
  const { say, requests } = await openAgent([dir], { cwd: folder({ 'CLAUDE.md': '\ufeffbe kind' }) })
  await say('my secret')
  expect(latestText(requests[0])).toMatch(/\nbe kind.*from-context.*from-start.*my \*\*\*!.*from-submit/s)
})

test.each([
  [`on('prompt.submit', () => ({ drop: 'not now' }))`, 'go', 'not now'],
  [`on('classic.UserPromptSubmit', () => ({ block: 'not now' }))`, 'go', 'not now\n\nOriginal prompt: go'],
  ['', ' ', 'The prompt is empty.'],
])('a prompt that does not enter sends nothing: %s', async (hook, prompt, text) => {
  const { say, requests } = await openAgent([hooking(hook)])
  expect(await say(prompt)).toMatchObject({ ending: 'dropped', text })
  expect(requests).toEqual([])
})

test('what leaves the outermost turn.step hook is what is shown and recorded', async () => {
  const dir = hooking(`on('turn.step', async function* ($, e, next) {
    const stream = next({ ...e, model: 'opus' })
    for await (const chunk of stream) yield chunk.kind === 'text' ? { ...chunk, text: chunk.text.toUpperCase() } : chunk
    return stream.result
  })`)
  const { say, requests, events } = await openAgent([dir], { replies: [{ text: 'two words' }] })
  expect((await say('go')).text).toBe('TWO WORDS')
  expect(events.filter(({ kind }) => kind === 'text').map(({ text }) => text)).toEqual(['TWO ', 'WORDS'])
  await say('again')
  expect(requests[1].model).toMatch(/^claude-opus-/)
  expect(requests[1].messages[1].content).toEqual([{ type: 'text', text: 'TWO WORDS' }])
})

test.each([
  `{ kind: 'tool', index: 5, id: 'toolu_' + e.index, name: 'Nothing' }`,
  `{ kind: 'stop', stopReason: 'pause_turn', usage: null }`,
])('a turn.step hook that prolongs a turn with %s pays for it', async chunk => {
  const dir = hooking(`on('turn.step', async function* ($, e, next) {
    const result = yield* next(e)
    if (e.index < 3) yield ${chunk}
    return result
  })`)
  const refused = await openAgent([dir], { agent: { spend: 'asked' } })
  expect(await refused.say('go')).toMatchObject({ ending: 'answer', steps: 1 })
  expect(refused.requests).toHaveLength(1)

  const { say, session } = await openAgent([dir])
  await say('go')
  expect(Object.values(session.agent.ledger.totals())).toMatchObject([{ perTurn: { requests: 3 } }])
})

test('a turn.step hook can answer with no model at all', async () => {
  const dir = hooking(`on('turn.step', async function* ($, e) {
    return { turnId: e.turnId, index: e.index, answer: 'canned', toolUses: [], stopReason: 'end_turn', usage: null }
  })`)
  const { say, world } = await openAgent([dir])
  world.model = undefined
  expect(await say('go')).toMatchObject({ ending: 'answer', text: 'canned' })
})

test('an API error keeps its kind through a turn.step hook', async () => {
  const dir = hooking(`
    on('turn.step', async function* ($, e, next) { return yield* next(e) })
    on('classic.StopFailure', ($, e, next) => (log(e.error), next(e)))
    on('turn.complete', ($, e, next) => (log(e.reason), next(e)))`)
  const { say, seen, failures } = await openAgent([dir], { replies: [{ status: 429 }] })
  expect(await say('go')).toMatchObject({ ending: 'error', isError: true })
  expect(seen()).toEqual(['rate_limit', 'error'])
  expect(failures()).toEqual([])
})

test('--max-turns ends a turn after its tools have answered', async () => {
  const { say, requests, resultIn } = await openAgent([], { cwd: cwd(), replies: [read, read], agent: { maxTurns: 2 } })
  expect(await say('go')).toMatchObject({ ending: 'max-turns', isError: true })
  expect(requests).toHaveLength(2)
  await say('more')
  expect(resultIn(2)).toMatchObject({ type: 'tool_result', content: '1\tone\n2\t' })
})

test('an interruption ends a tool call that a hook holds, and leaves a valid history', async () => {
  const dir = hooking(`on('tool.call', async ($, e, next) => (await $.clock.sleep(5000), next(e)))`)
  const { session, advance, say, resultIn, requests } = await openAgent([dir], { cwd: cwd(), replies: [read] })
  const first = session.submit('go')
  await advance(100)
  session.agent.interrupt()
  expect((await first).outcome).toMatchObject({ ending: 'aborted', isAborted: true })
  await say('next')
  expect(resultIn(1)).toMatchObject({ tool_use_id: 'toolu_scripted_1', is_error: true })
  expect(latestText(requests[1])).toMatch(/interrupted this turn.*next/s)
})

test('$.turn.abort ends the turn that it names', async () => {
  const dir = hooking(`on('turn.start', ($, e, next) => {
    $.clock.after(10, () => $.turn.abort({ turnId: 'other' }).catch(error => log(error.message)))
    $.clock.after(20, () => $.turn.abort({ turnId: e.turnId }))
    return next(e)
  })`)
  const { say, seen } = await openAgent([dir], { replies: [{ text: 'late', delayMs: 1000 }] })
  expect(await say('go', 30)).toMatchObject({ ending: 'aborted', durationMs: 20 })
  expect(seen()).toEqual([expect.stringContaining('is running, not other')])
})

test('a Stop hook sends the model back, at its own expense', async () => {
  const dir = hooking(`on('classic.Stop', ($, e, next) => (e.stop_hook_active ? next(e) : { block: 'run the tests' }))`)
  const free = await openAgent([dir])
  expect((await free.say('go')).steps).toBe(2)
  expect(latestText(free.requests[1])).toContain('run the tests')
  const strict = await openAgent([dir], { agent: { spend: 'asked' } })
  expect(await strict.say('go')).toMatchObject({ ending: 'answer', steps: 1 })
  expect([free.spent(), strict.spent()]).toEqual([['perTurn'], ['perTurn refused']])
})

test('a mod reads the conversation, and its note waits for the tool result', async () => {
  const dir = hooking(`
    on('tool.call', async ($, e, next) => {
      await $.session.append({ message: { type: 'user', content: [{ type: 'text', text: 'a note' }] } })
      await $.session.append({ message: { type: 'system', name: 'probe.mark', content: [], data: 7 } })
      return next(e)
    })
    on('turn.complete', async ($, e, next) => {
      log(await $.session.messages())
      log([await $.session.turns(), (await $.session.usage()).context.tokens, await $.agent.list()])
      log((await $.session.messages({ name: 'probe.mark' })).map(row => row.data))
      return { text: 'a footnote' }
    })`)
  const replies = [read, { text: 'done', usage: { input_tokens: 5, cache_read_input_tokens: 95 } }]
  const { say, seen, requests, cwd: root } = await openAgent([dir], { cwd: cwd(), replies })
  expect(await say('go')).toMatchObject({ text: 'done', note: 'a footnote' })
  expect(requests[1].messages.at(-1).content).toMatchObject([{ type: 'tool_result' }, { text: 'a note' }])
  const result = { file: { filePath: path.join(root, 'a.txt') } }
  expect(seen()).toMatchObject([
    [
      { role: 'user', text: 'go' },
      { role: 'assistant', toolUses: [{ tool: 'Read', result }] },
      { role: 'user', toolResults: [{ isError: false, result }] },
      { role: 'assistant', text: 'done' },
    ],
    [1, 100, []],
    [7],
  ])
})

test('a mod compacts from turn.complete', async () => {
  const dir = hooking(`let isDone = false
    on('turn.complete', async ($, e, next) => {
      if (!isDone) log(await ((isDone = true), $.session.compact({ instructions: 'keep the plan' })))
      return next(e)
    })`)
  const { say, seen, requests, spent } = await openAgent([dir], {
    surface: 'terminal',
    replies: [{ when: 'keep the plan', text: 'the gist' }],
  })
  await say('long story')
  await say('next')
  expect(seen()).toMatchObject([{ messages: [{ text: expect.stringContaining('the gist') }] }])
  expect(JSON.stringify(requests[2].messages)).toMatch(/^(?!.*long story).*the gist.*next/)
  expect(spent()).toEqual(['perTurn'])
})

test('a failed /compact loses nothing', async () => {
  const { say, requests } = await openAgent([], { replies: [{ when: 'Summarize', status: 500 }] })
  await say('long story')
  expect(await say('/compact')).toMatchObject({ exitCode: 1 })
  await say('next')
  expect(JSON.stringify(requests[2].messages)).toContain('long story')
})

test('a conversation near its window is compacted, and a hook may choose what stays', async () => {
  const dir = hooking(`on('session.compact', ($, e) => (log(e.trigger), { messages: e.messages.slice(-1) }))`)
  const { say, seen, requests } = await openAgent([dir], {
    replies: [{ text: 'kept', usage: { input_tokens: 900_000 } }],
  })
  await say('long story')
  await say('next')
  expect(seen()).toEqual(['auto'])
  expect(JSON.stringify(requests[1].messages)).toMatch(/^(?!.*long story).*kept.*next/)
})

import { createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { hooking, openAgent } from '../../../test/support/agent.ts'
import { ModelError } from '../../worlds/model.ts'

const TOO_LONG = 'prompt is too long: 1200000 tokens > 1000000 maximum'
const thoughtsIn = ({ messages }) =>
  messages.flatMap(({ content }) => content.filter(({ type }) => type === 'thinking'))

function sign({ system, tools, messages }, count) {
  const before = messages.slice(0, count).map(({ content }) => content.filter(({ type }) => type !== 'thinking'))
  const prefix = [system, tools.filter(tool => !tool.defer_loading), before]
  const text = JSON.stringify(prefix, (key, value) => (key === 'cache_control' ? undefined : value))
  return createHash('sha1').update(text).digest('hex')
}

/** A model that always thinks and checks its signatures. `answer` gives a 400's text, or fields of the reply. */
async function open(hooks = '', answer = (_request, _serial) => undefined) {
  const opened = await openAgent([hooking(hooks)])
  const refusals = []
  const refuse = text => {
    refusals.push(text)
    throw new ModelError(`400 ${text}`, 400)
  }
  opened.world.model = {
    canDeferTools: true,
    async send(request) {
      const serial = opened.requests.push(request)
      const isStale = request.messages.some(({ content }, at) =>
        content.some(block => block.type === 'thinking' && block.signature !== sign(request, at)),
      )
      if (isStale) refuse('Invalid `signature` in `thinking` block. The block is bound to a different conversation.')
      const given = answer(request, serial)
      if (typeof given === 'string') refuse(given)
      const thought = { type: 'thinking', thinking: 'SECRET', signature: sign(request, request.messages.length) }
      const content = [thought, ...(given?.content ?? [{ type: 'text', text: `reply ${serial}` }])]
      return { role: 'assistant', model: 'm', stop_reason: 'end_turn', usage: {}, ...given, content }
    },
  }
  const sayAll = async (...lines) => {
    const outcomes = []
    for (const line of lines) outcomes.push(await opened.say(line))
    return outcomes
  }
  return { ...opened, refusals, sayAll }
}

const afterTurn = body => `let n = 0
  on('turn.complete', async ($, e, next) => { n++; ${body}; return next(e) })`

const changing = breakPromptCache => [
  `${afterTurn(`$.ui.invalidate('prompt.section')`)}
  on('prompt.section', { name: 'conduct' }, () => ({ text: n ? 'CHANGED' : 'first', breakPromptCache: ${breakPromptCache} }))`,
  `${afterTurn(`$.ui.invalidate('tool.describe')`)}
  on('tool.describe', { tool: 'Read' }, () => ({ description: n ? 'CHANGED' : 'first', breakPromptCache: ${breakPromptCache} }))`,
]

test.each([
  ...changing(false),
  `${afterTurn('')}
  on('prompt.compose', () => ({ sections: [{ id: 'a', scope: 'session', text: n ? 'CHANGED' : 'first' }] }))`,
  `${afterTurn(`$.ui.invalidate('prompt.context')`)}
  on('prompt.context', () => ({ blocks: [{ name: 'a', text: n ? 'CHANGED' : 'first' }] }))`,
])('a changed answer waits for a compaction: %#', async hooks => {
  const { sayAll, requests, refusals } = await open(hooks)
  await sayAll('one', 'two', '/compact', 'three')
  expect(requests.map(request => JSON.stringify(request).includes('CHANGED'))).toEqual([false, false, false, true])
  expect(refusals).toEqual([])
})

test.each(changing(true))('breakPromptCache sends it at once, and the old thinking goes for good: %#', async hooks => {
  const { sayAll, requests, refusals } = await open(hooks)
  expect((await sayAll('one', 'two', 'three')).map(({ ending }) => ending)).toEqual(Array(3).fill('answer'))
  expect(JSON.stringify(requests[1])).toContain('CHANGED')
  expect(requests.map(request => thoughtsIn(request).length)).toEqual([0, 1, 0, 1])
  expect(refusals).toHaveLength(1)
})

test.each([false, true])('a tool hidden later leaves the list only with breakPromptCache: %s', async isBreaking => {
  const { sayAll, requests } = await open(`${afterTurn(`$.ui.invalidate('tool.offer')`)}
    on('tool.offer', { tool: 'Bash' }, () => ({ isOffered: n === 0, breakPromptCache: ${isBreaking} }))`)
  await sayAll('one', 'two')
  expect(requests.at(-1).tools.some(({ name }) => name === 'Bash')).toBe(!isBreaking)
})

test('changed instructions follow as a note', async () => {
  const { sayAll, requests, refusals } = await open(`${afterTurn(`$.ui.invalidate('prompt.context')`)}
    on('prompt.context', () => ({ blocks: [{ name: 'claudeMd', text: n ? 'CHANGED' : 'first' }] }))`)
  await sayAll('one', 'two', 'three')
  expect(JSON.stringify(requests[2]).match(/CHANGED/g)).toHaveLength(1)
  expect(refusals).toEqual([])
})

const LATE = `let tool
  ${afterTurn(`if (n === 1) tool = await $.tool.register({ name: 'late', description: 'x' }); if (n === 2) await tool.dispose()`)}`

test('a tool that comes or goes later leaves the prefix as it was, for a fork too', async () => {
  const { sayAll, requests, refusals } = await open(LATE)
  await sayAll('one', 'two', 'three', '/compact')
  for (const { tools, messages } of requests.slice(1)) {
    expect(tools.at(-1)).toMatchObject({ name: 'mcp__probe__late', defer_loading: true })
    expect(messages[3]).toMatchObject({ role: 'system', content: [{ tool: { name: 'mcp__probe__late' } }] })
  }
  expect([requests.length, refusals]).toEqual([4, []])
})

test('where the API takes no deferred tool, it is listed plainly from then on', async () => {
  const { sayAll, requests, refusals } = await open(LATE, ({ messages }) =>
    messages.some(({ role }) => role === 'system') ? 'Unexpected role' : undefined,
  )
  expect((await sayAll('one', 'two', 'three'))[2].ending).toBe('answer')
  expect(requests.at(-1).tools.at(-1).name).toBe('mcp__probe__late')
  expect(refusals).toHaveLength(1)
})

test('a fork and a compaction recover from stale thinking', async () => {
  const { sayAll, seen, refusals } = await open(`
    on('session.compact', ($, e, next) => next({ ...e, messages: [{ role: 'user', text: 'x', toolUses: [] }, ...e.messages.slice(1)] }))
    ${afterTurn(`log((await $.model.complete({ from: {}, system: 'other', prompt: 'q' })).isAnswered)`)}`)
  expect((await sayAll('one', '/compact'))[1].shown).toBe('Compacted.')
  expect([seen(), refusals.length]).toEqual([[true], 2])
})

test('a 400 about thinking is tried again once', async () => {
  const { sayAll, requests } = await open('', (_, serial) =>
    serial > 1 ? 'Invalid `signature` in `thinking`' : undefined,
  )
  expect((await sayAll('one', 'two'))[1].ending).toBe('error')
  expect(requests).toHaveLength(3)
})

test('a session.append hook changes text and results, but no thinking, call or id', async () => {
  const call = { type: 'tool_use', id: 'SECRET', name: 'Glob', input: { pattern: 'SECRET' } }
  const { say, requests } = await open(
    `on('session.append', ($, e, next) =>
      next({ ...e, message: JSON.parse(JSON.stringify(e.message).replaceAll('SECRET', '***')) }))`,
    (_, serial) => (serial === 1 ? { content: [{ type: 'text', text: 'SECRET' }, call] } : undefined),
  )
  await say('go')
  expect(requests[1].messages.slice(1)).toMatchObject([
    { content: [{ thinking: 'SECRET' }, { text: '***' }, call] },
    { content: [{ tool_use_id: 'SECRET' }] },
  ])
})

test('a prompt that is too long is asked again after a compaction, which keeps the latest exchange', async () => {
  const { sayAll, requests } = await open('', (_, serial) => (serial === 3 ? TOO_LONG : undefined))
  expect((await sayAll('one', 'two', 'three'))[2].ending).toBe('answer')
  expect(JSON.stringify(requests[3].messages)).not.toContain('three')
  expect(JSON.stringify(requests.at(-1).messages)).toMatch(/summary.*reply 4.*reply 2.*three/)
})

test('a conversation that stays too long fails, and /compact then shortens even one message', async () => {
  const { sayAll, requests } = await open('', ({ messages }) =>
    JSON.stringify(messages).length > 5000 ? TOO_LONG : undefined,
  )
  const outcomes = await sayAll('one', 'x'.repeat(20_000))
  expect(outcomes[1]).toMatchObject({ ending: 'error', text: expect.stringContaining('/compact') })
  expect(requests).toHaveLength(5)
  expect((await sayAll('/compact', 'three'))[1].ending).toBe('answer')
})

test.each([
  ['max_tokens', 4, 'error', 'max_output_tokens'],
  ['model_context_window_exceeded', 4, 'error', 'max_output_tokens'],
  ['refusal', 2, 'refusal', 'invalid_request'],
  ['tool_use', 3, 'error', 'unknown'],
  ['pause_turn', 1, 'answer'],
  ['stop_sequence', 1, 'answer'],
])('a model that always stops with %s is asked %i times', async (stop_reason, count, ending, ...failures) => {
  const { say, requests, seen } = await open(
    `on('classic.StopFailure', ($, e, next) => (log(e.error), next(e)))`,
    () => ({
      stop_reason,
    }),
  )
  expect((await say('go')).ending).toBe(ending)
  expect([requests.length, seen()]).toEqual([count, failures])
})

test('after max_tokens the model is asked to go on', async () => {
  const { say, requests } = await open('', (_, serial) => (serial === 1 ? { stop_reason: 'max_tokens' } : undefined))
  expect(await say('go')).toMatchObject({ ending: 'answer', text: 'reply 2', steps: 2 })
  expect(requests[1].messages.at(-1).content[0].text).toContain('Go on')
})

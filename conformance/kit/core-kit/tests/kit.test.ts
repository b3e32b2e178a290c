import { describe, expect, mock, test } from 'claude-code/testing'

const run = async ($: any, command: string, args = '') => (await $.command.run({ command, args })).text
const later = new Promise(resolve => setTimeout(resolve, 50, 'set at load'))

describe('each test has the mod to itself', () => {
  for (const turn of [1, 2]) test(`its variables, ${turn}`, async $ => expect(await run($, 'loads')).toBe('1'))
  for (const turn of [1, 2]) test(`its globals, ${turn}`, async $ => expect(await run($, 'mark')).toBe('1'))
})

test('a timer that the file set at load outlives the tests before it', async () => {
  expect(await later).toBe('set at load')
})

test('a second hook on one event without a matcher fails the load, a mock counting as one', async ($, on) => {
  mock.clock(on)
  on('clock.now', () => ({ value: 1 }))
  await expect(run($, 'loads')).rejects.toThrow('clock.now')
})

test('a hook on an unknown event fails the load', async ($, on) => {
  on('fs.reed' as 'fs.read', () => ({ value: '' }))
  await expect(run($, 'loads')).rejects.toThrow('fs.reed')
})

test('a mock hooks through the on that it is given', () => {
  const events: string[] = []
  const spy: any = (event: string) => void events.push(event)
  mock.clock(spy)
  mock.store(spy)
  expect(events.join(' ')).toBe('clock.now clock.sleep clock.after clock.every store.get store.set store.delete store.keys')
})

test('the mock clock does not run backwards', async (_, on) => {
  const clock = mock.clock(on, { now: 10 })
  expect(() => clock.set(9)).toThrow(TypeError)
  await expect(clock.advance(-1)).rejects.toThrow(TypeError)
  expect(clock.now()).toBe(10)
})

test('every toast of a fast timer is heard', { timeoutMs: 50_000 }, async ($, on) => {
  const clock = mock.clock(on)
  let toasts = 0
  on('ui.toast', () => (toasts++, { value: undefined }))
  await run($, 'toasts')
  await clock.advance(3000)
  expect(toasts).toBe(3000)
})

test("mock.store's versions", async ($, on) => {
  mock.store(on, { a: 'x' })
  expect(JSON.parse(await run($, 'versions'))).toEqual([
    { value: 'x', version: 1 },
    { version: 0 },
    { isDeleted: false, version: 1 },
    { isDeleted: true, version: 0 },
  ])
})

test('mock.store holds the very objects that it was given', async ($, on) => {
  const list = [1]
  mock.store(on, { list })
  list.push(2)
  expect(await run($, 'list')).toBe('1,2')
})

test('the hooks of a mock still work when the test wraps them', async ($, on) => {
  const heard: string[] = []
  const spy: any = (event: any, hook: any) => on(event, (...args: any[]) => (heard.push(event), hook(...args)))
  const clock = mock.clock(spy, { now: 100 })
  mock.store(spy, { list: 7 })
  await run($, 'toasts')
  await clock.advance(1)
  expect([await run($, 'list'), clock.now()]).toEqual(['7', 101])
  expect(heard).toEqual(['clock.every', 'clock.every', 'store.get'])
})

test('the inputs of rarer calls; a command cannot compact', async ($, on) => {
  const seen: unknown[] = []
  for (const event of ['config.set', 'telemetry.log', 'vcs.detect', 'session.compact'] as const)
    on(event, (_: unknown, e: any, next: any) => (seen.push(e), next(e)))
  await run($, 'inputs')
  expect(seen).toEqual([{ key: 'theme', value: 'dark' }, { event: 'used', to: 'anthropic' }, { path: '/repo' }])
})

test("a plugin's row is filed by its type, and holds only text", async $ => {
  const content = [{ type: 'text', text: 'x' }]
  const note = (message: object) => run($, 'note', JSON.stringify(message))
  expect(JSON.parse(await note({ type: 'user', content }))).toEqual({ type: 'user', role: 'user', isMeta: true, content })
  expect(JSON.parse(await note({ type: 'system', content }))).toEqual({ type: 'system', name: 'informational', content })
  expect(await note({ type: 'user', content: [{ type: 'image' }] })).toBe('refused')
})

test('a row that the test raises gets its pinned blocks back', async $ => {
  const thinking = { type: 'thinking', thinking: 'hm', signature: 's' }
  const use = { type: 'tool_use', id: 't1', name: 'Read', input: {} }
  const message = { type: 'assistant', role: 'assistant', content: [thinking, { type: 'text', text: 'secret' }, use] }
  const stored = await $.session.append({ door: 'response', origin: { kind: 'model', model: 'm' }, uuid: 'u', message })
  expect(stored.message.content).toMatchObject([thinking, { type: 'text', text: 'scrubbed' }, use])
})

test("a test's hook cannot call $", async ($, on) => {
  mock.clock(on)
  on('turn.start', async own => ({ turnId: await own.clock.now().then(String, () => 'refused') }))
  expect(await $.turn.start({ text: '', turnId: 't' })).toEqual({ turnId: 'refused' })
})

test('the corners of expect', async () => {
  expect(new Error('a')).toEqual(new Error('b'))
  expect(0).not.toEqual(-0)
  expect({}).not.toMatchObject({ a: undefined })
  expect({ a: { b: 1, c: 2 } }).toEqual(expect.objectContaining({ a: { b: 1 } }))
  expect(undefined).not.toContain('a')
  expect([NaN]).toContain(NaN)
  expect({ a: [1] }).not.toHaveProperty('a[0]')
  expect({ a: 1 }).not.toHaveProperty('a', undefined)
  expect(null).not.toEqual(expect.any(Object))
  expect(() => expect(1).not.toThrow()).toThrow()
  await expect(1).resolves.toBe(1)
})

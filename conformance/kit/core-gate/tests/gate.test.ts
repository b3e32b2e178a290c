import { expect, test } from 'claude-code/testing'

const LS = { tool: 'Bash', command: 'ls' } as const
const echoing = (on: any) => on('tool.call', (_: unknown, e: any) => ({ result: e.command }))
const byPlugin = async ($: any) => JSON.parse((await $.command.run({ command: 'shell', args: 'ls' })).text)

test("tool.call reaches a mod's tool.run before the test's own tool.call", async ($, on) => {
  on('tool.call', () => ({ result: 'stub' }))
  expect(await $.tool.call({ tool: 'mcp__runner__echo', word: 'hi' })).toEqual({ result: 'echo hi' })
})

test('a test raises tool.run itself', async $ => {
  expect(await $.tool.run({ tool: 'mcp__runner__echo', tool_use_id: 't1', word: 'hi' })).toEqual({ result: 'echo hi' })
})

test("beneath tool.run are the test's tool.call hooks", async ($, on) => {
  echoing(on)
  on('tool.run', async (_, e, next) => ({ result: `around ${(await next(e)).result}` }))
  expect(await $.tool.call(LS)).toEqual({ result: 'around ls' })
})

test('with nothing beneath, it is tool.call that has no implementation', async $ => {
  await expect($.tool.call(LS)).rejects.toThrow('no implementation for tool.call')
})

test('a deny from tool.run is an errored result, to a plugin too', async ($, on) => {
  on('tool.run', () => ({ deny: 'jammed' }))
  const errored = { isError: true, result: 'Error: jammed', text: 'jammed' }
  expect([await $.tool.call(LS), await byPlugin($)]).toEqual([errored, errored])
})

test("the test's tool.call deny comes up as it is", async ($, on) => {
  on('tool.call', () => ({ deny: 'no' }))
  expect(await $.tool.call(LS)).toEqual({ deny: 'no' })
})

test("PreToolUse's ask lets the call through where nothing hooks tool.check for the tool", async ($, on) => {
  echoing(on)
  on('classic.PreToolUse', () => ({ ask: 'sure?' }))
  on('tool.check', { tool: 'Read' }, () => ({ decision: 'deny' }))
  expect(await $.tool.call(LS)).toEqual({ result: 'ls' })
})

test('what PreToolUse settled is the bottom of tool.check', async ($, on) => {
  const verdicts: unknown[] = []
  echoing(on)
  on('classic.PreToolUse', () => ({ ask: 'sure?' }))
  on('tool.check', async (_, e, next) => (verdicts.push(await next(e)), { decision: 'allow' }))
  await $.tool.call(LS)
  expect(verdicts).toEqual([{ decision: 'ask', reason: 'sure?', hook: 'PreToolUse' }])
})

test("an unanswered ask refuses a plugin's call too", async ($, on) => {
  echoing(on)
  on('tool.check', () => ({ decision: 'ask' }))
  expect(await byPlugin($)).toEqual({ deny: expect.stringContaining('Bash') })
})

test('agentId reaches tool.check and PermissionRequest', async ($, on) => {
  const seen: unknown[] = []
  echoing(on)
  on('tool.check', (_, e) => (seen.push(e.agentId), { decision: 'ask' }))
  on('classic.PermissionRequest', (_, e) => (seen.push(e.agent_id), { decision: { behavior: 'allow' } }))
  expect(await $.tool.call({ ...LS, agentId: 'a1' })).toEqual({ result: 'ls' })
  expect(seen).toEqual(['a1', 'a1'])
})

test("PermissionRequest's deny gives its message", async ($, on) => {
  on('tool.check', () => ({ decision: 'ask' }))
  on('classic.PermissionRequest', () => ({ decision: { behavior: 'deny', message: 'not now' } }))
  expect(await $.tool.call(LS)).toMatchObject({ isError: true, text: 'not now' })
})

test('an input that PermissionRequest rewrote is checked again', async ($, on) => {
  const rewrites = ['pwd', 'rm']
  echoing(on)
  on('tool.check', (_, e: any) => ({ decision: e.input.command === 'pwd' ? 'allow' : 'ask' }))
  on('classic.PermissionRequest', () => ({
    decision: { behavior: 'allow', updatedInput: { command: rewrites.shift() } },
  }))
  expect(await $.tool.call(LS)).toEqual({ result: 'pwd' })
  expect(await $.tool.call(LS)).toMatchObject({ isError: true })
})

test('the kit raises no PostToolUse', async ($, on) => {
  let heard = 0
  echoing(on)
  on('classic.PostToolUse', () => (heard++, {}))
  await $.tool.call(LS)
  expect(heard).toBe(0)
})

import { expect, test } from 'vitest'
import { hooking, openAgent } from '../../../test/support/agent.ts'
import { folder } from '../../../test/support/cli.ts'
import { commandMod } from '../../../test/support/session.ts'

const write = { tool: 'Write', input: { file_path: 'b.txt', content: 'B' } }
const read = { tool: 'Read', input: { file_path: 'a.txt' } }

async function resultOf(hooks, reply, options) {
  const opened = await openAgent([hooking(hooks)], { replies: [reply], cwd: folder({ 'a.txt': 'A' }), ...options })
  const outcome = await opened.say('go')
  return { ...opened, outcome, block: opened.resultIn(1) }
}

test('headless, a call without permission is refused in words the model can read', async () => {
  const { block, outcome } = await resultOf('', write)
  expect(block).toMatchObject({ is_error: true, content: expect.stringContaining('--allowedTools Write') })
  expect(outcome.denials).toMatchObject([{ tool: 'Write' }])
})

test.each([
  `on('classic.PreToolUse', () => ({ allow: true }))`,
  `on('tool.check', () => ({ decision: 'allow' }))`,
  `on('classic.PermissionRequest', () => ({ decision: { behavior: 'allow' } }))`,
])('a hook can give permission: %s', async hook => {
  expect((await resultOf(hook, write)).block.content).toMatch(/^Created/)
})

test.each([
  `on('tool.call', () => ({ deny: 'no' }))`,
  `on('classic.PreToolUse', () => ({ deny: 'no' }))`,
  `on('tool.check', () => ({ decision: 'deny', reason: 'no' }))`,
  `on('tool.run', () => ({ deny: 'no' }))`,
])('a hook can refuse: %s', async hook => {
  expect((await resultOf(hook, read)).block).toMatchObject({ is_error: true, content: 'no' })
})

test('permission is checked on the input as hooks left it', async () => {
  const { block } = await resultOf(
    `on('classic.PreToolUse', () => ({ updatedInput: { file_path: '../elsewhere' } }))`,
    read,
  )
  expect(block.content).toContain('outside the working folder')
})

test("the model reads a hook's rewrite of the result", async () => {
  const hook = `on('tool.call', async ($, e, next) => {
    const answer = await next(e)
    return { ...answer, result: { ...answer.result, file: { ...answer.result.file, content: '***' } } }
  })`
  expect((await resultOf(hook, read)).block.content).toBe('1\t***')
})

test.each([
  [
    { tool: 'Read', input: { path: 'a.txt' } },
    'path: there is no such field; use one of file_path, offset, limit; file_path: this field is required',
  ],
  [{ tool: 'Nope' }, 'no tool named "Nope"'],
])('a call that fits no tool is an error result: %j', async (reply, text) => {
  expect((await resultOf('', reply)).block).toMatchObject({ is_error: true, content: expect.stringContaining(text) })
})

test('the person is asked once for what they allow always', async () => {
  const { session, say, events } = await openAgent([], { surface: 'terminal', replies: [write, write, write] })
  const answers = ['no', 'always']
  session.agent.listen(event => event.kind === 'permission' && event.answer(answers.shift()))
  await say('go')
  expect(events.filter(({ kind }) => kind === 'tool-result').map(({ isError }) => isError)).toEqual([
    true,
    false,
    false,
  ])
  expect(events.filter(({ kind }) => kind === 'permission')).toHaveLength(2)
})

test('a mod registers, lists, checks, calls and disposes of a tool', async () => {
  const dir = commandMod(
    'go',
    `const { tool, dispose } = await $.tool.register({ name: 'up', description: 'd' })
     const listed = async () => (await $.tool.list()).filter(each => each.mcp).map(each => each.name)
     return [await listed(), (await $.tool.check({ tool, input: {} })).decision, await $.tool.call({ tool, word: 'a' }),
       await dispose().then(listed)]`,
    { hooks: `on('tool.run', { tool: 'mcp__go__up' }, ($, e) => ({ result: e.word.toUpperCase() }))` },
  )
  const { say } = await openAgent([dir])
  expect(JSON.parse((await say('/go')).text)).toEqual({
    value: [['mcp__go__up'], 'ask', { result: 'A', text: 'A' }, []],
  })
})

test('a tool does not take a mod round --deny', async () => {
  const { say } = await openAgent([commandMod('go', `return $.tool.call({ tool: 'Bash', command: 'true' })`)], {
    denied: ['process'],
  })
  expect((await say('/go')).text).toContain('refused by --deny process')
})

test('a tool.check hook that calls a tool does not hear itself', async () => {
  const hook = `on('tool.check', async ($, e, next) => (log(e.tool), await $.tool.call({ tool: 'Glob', pattern: '*' }), next(e)))`
  expect((await resultOf(hook, read)).seen()).toEqual(['Read'])
})

// @ts-nocheck: stubs send only the fields that the mod reads
import { expect, mock, test } from 'claude-code/testing'
import { isAgentCli } from '../hooks/agent-cli.ts'

const USAGE = { input_tokens: 1e5, output_tokens: 1e4, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 }

const spender = {
  name: 'spender',
  register(on) {
    on('session.start', async ($, e, next) => {
      await $.command.register({ name: 'ask', description: 'Asks' })
      $.clock.every(60_000, () => $.model.complete({ model: 'opus', prompt: 'a secret from a timer' }))
      return next(e)
    })
    on('command.run', { command: 'ask' }, async $ => {
      const { isAnswered } = await $.model.complete({ model: 'opus', prompt: 'a secret from a command' })
      return { text: String(isAnswered) }
    })
  },
}

async function start($, on) {
  const seen = { prompts: [], logs: [], clock: mock.clock(on) }
  on('session.start', (_, e) => ({ cwd: e.cwd }))
  on('command.register', (_, e) => ({ value: { command: e.name } }))
  on('ui.log', (_, e) => ({ value: void seen.logs.push(e.text) }))
  on('model.complete', (_, e) => {
    seen.prompts.push(e.prompt)
    return { value: { isAnswered: true, text: 'ok', usage: USAGE } }
  })
  await $.session.start({ cwd: '/project', surface: 'terminal', isInteractive: true })
  const run = async (command, args = '', origin = { kind: 'composer' }) =>
    (await $.command.run({ command, args, origin })).text
  return { ...seen, run }
}

const WITH_SPENDER = { plugins: [spender] }

test('stops a timer, and says so once', WITH_SPENDER, async ($, on) => {
  mock.store(on)
  const { clock, prompts, logs, run } = await start($, on)
  await clock.advance(180_000)
  expect(prompts).toEqual([])
  expect(logs).toEqual(['spender tried to use the model on its own, and was stopped. /guard allow spender lets it'])
  expect(await run('guard')).toContain('spender: today unattended 3 refused')
  expect(await run('guard')).toContain('timers: every 60 s ×3')
})

test('allow, block and reset take effect at once', WITH_SPENDER, async ($, on) => {
  mock.store(on)
  const { clock, prompts, run } = await start($, on)
  await run('guard', 'allow spender@market')
  await clock.advance(60_000)
  expect(prompts).toHaveLength(1)
  await run('guard', 'block spender')
  expect(await run('ask')).toBe('false')
  await run('guard', 'reset spender')
  expect(await run('ask')).toBe('true')
  expect(await run('guard')).toContain('asked 1 request, 110k tokens, $0.60, 1 refused')
})

test('a mod cannot allow itself', WITH_SPENDER, async ($, on) => {
  mock.store(on)
  const { clock, prompts, run } = await start($, on)
  expect(await run('guard', 'allow spender', { kind: 'plugin', name: 'spender' })).toBe('Only you can allow a mod.')
  await clock.advance(60_000)
  expect(prompts).toEqual([])
})

test('a budget ends the spending of the day', { ...WITH_SPENDER, options: { budget: 1 } }, async ($, on) => {
  mock.store(on)
  const { run } = await start($, on)
  expect([await run('ask'), await run('ask'), await run('ask')]).toEqual(['true', 'true', 'false'])
})

test('watching refuses nothing', { ...WITH_SPENDER, options: { mode: 'watch' } }, async ($, on) => {
  mock.store(on)
  const { clock, prompts } = await start($, on)
  await clock.advance(120_000)
  expect(prompts).toHaveLength(2)
})

test('with a store that fails it still guards and counts', WITH_SPENDER, async ($, on) => {
  const { clock, prompts, run } = await start($, on)
  await clock.advance(60_000)
  expect(await run('ask')).toBe('true')
  expect(prompts).toEqual(['a secret from a command'])
  expect(await run('guard')).toContain('this week 1 request, 110k tokens, $0.60, 1 refused')
})

test('its pane shows a timer, and blocks a mod', WITH_SPENDER, async ($, on) => {
  mock.store(on)
  const { run } = await start($, on)
  const pane = await $.ui.mount({
    plugin: 'guard',
    surface: 'terminal',
    component: 'Pane',
    requestId: 'guard',
    props: {},
  })
  expect(await pane.find({ text: 'timers: every 60 s' })).toBeDefined()
  await pane.press({ key: 'block spender' })
  expect(await run('ask')).toBe('false')
})

test('knows an agent CLI behind wrappers and shells', () => {
  const spending = [
    ['/usr/bin/claude', '-p', 'hi'],
    ['C:\\bin\\codex.cmd', 'exec'],
    ['npx', '-y', '@anthropic-ai/claude-code@latest', '-p'],
    ['env', 'A=1', 'timeout', '30s', 'gemini'],
    ['bash', '-lc', 'git diff | claude -p "sum up"'],
    ['sh', '-c', 'echo "$(llm hi)"'],
    ['gh', 'copilot', 'suggest'],
  ]
  const free = [['claude', '--version'], ['notify-send', 'claude'], ['sh', '-c', 'echo "done; claude is idle"'], []]
  expect(spending.filter(argv => !isAgentCli(argv))).toEqual([])
  expect(free.filter(isAgentCli)).toEqual([])
})

import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { startApi, text, use } from './support/api.ts'
import { folder, mod, ROOT, start, tickover } from './support/cli.ts'
import { commandMod } from './support/session.ts'

const STARTER = ['--plugin-dir', path.join(ROOT, 'templates/starter-mod')]
const STREAM = ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json']
const line = content => `${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`
const linesOf = stdout =>
  stdout
    .split('\n')
    .slice(0, -1)
    .map(each => JSON.parse(each))
const resultsOf = stdout => linesOf(stdout).filter(({ type }) => type === 'result')
const until = check => vi.waitFor(check, { timeout: 60_000, interval: 25 })

describe('input and output', () => {
  const answer = 'read-counter-example: Successful reads observed: 0'

  test.each([
    [['-p', '/readcount'], ''],
    [['-p'], '\ufeff/readcount\r\n'],
  ])('a command runs with no key: %j %j', async (args, input) => {
    expect(await tickover([...args, ...STARTER], { input })).toEqual({ status: 0, stdout: `${answer}\n`, stderr: '' })
  })

  test('CLAUDE_CODE_PLUGIN_DIRS loads mods, and --debug prints the trace', async () => {
    const { stdout, stderr } = await tickover(['-p', '/readcount', '--debug'], {
      env: { CLAUDE_CODE_PLUGIN_DIRS: STARTER[1] },
    })
    expect(stdout).toBe(`${answer}\n`)
    expect(stderr).toMatch(/call +read-counter-example \$\.command\.register .*starter\.mjs:\d+/)
  })

  test('piped text follows the prompt', async () => {
    const api = await startApi()
    await tickover(['-p', 'explain'], { input: 'the log\n', env: api.env })
    expect(api.requests[0].messages[0].content.at(-1).text).toBe('explain\nthe log')
  })

  test("a command's exit code is the status, and its control characters stay text", async () => {
    const dir = mod(
      'm',
      `export function register(on) {
      on('session.start', async ($, e, next) => (await $.command.register({ name: 'x', description: 'd' }), next(e)))
      on('command.run', $ => ($.ui.log('aside'), { text: '\\x1b[2Jhi', exitCode: 3 }))
    }`,
    )
    expect(await tickover(['-p', '/x', '--plugin-dir', dir])).toEqual({
      status: 3,
      stdout: 'm: \\x1b[2Jhi\n',
      stderr: 'm: aside\n',
    })
  })

  test('the lines before a bad one are answered, and the bad one is named', async () => {
    const input = `\ufeff${line('/readcount').trim()}\r\n\r\n${line([text('/clear')])}oops\n${line('/readcount')}`
    const { status, stdout, stderr } = await tickover([...STREAM, ...STARTER], { input })
    expect(linesOf(stdout).map(each => each.result ?? each.type)).toEqual([
      'system',
      'assistant',
      answer,
      'conversation_reset',
      '',
    ])
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^tickover: stdin:4: .*one JSON object/)])
  })

  test.each([
    [['-p'], '-p needs a prompt'],
    [['simulte', 'my-mod'], `"simulte" is not a command of tickover's; did you mean "simulate"?`],
    [['what is in this folder?'], 'to send it to the session, add -p'],
    [['help', 'check'], '"tickover check --help"'],
    [['test', 'my-mod'], 'the command is "tickover plugin test"'],
    [['plugin', 'validate', 'a', 'b'], 'too many arguments'],
    [['-p', '/calls', '20'], 'put quotes around it'],
    [['-p', 'x', '--deny', 'fs.wirte'], '"fs.wirte"'],
    [['-p', 'x', '--max-turns', '0'], 'whole number'],
    [['-p', 'x', '--spend', 'some'], 'any, asked, none'],
    [['-p', 'x', '--model-script', 'missing.json'], 'missing.json: '],
    [['-p', 'x', '--plugin-dir', 'missing'], 'missing'],
    [['-p', '--input-format', 'stream-json'], 'needs --output-format stream-json'],
  ])('%j is refused in one line', async (args, message) => {
    const { status, stderr } = await tickover(args)
    expect([status, stderr.trim().split('\n')]).toEqual([1, [expect.stringContaining(message)]])
  })

  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
  ])('%s ends the turn, its command and the session', async (signal, status) => {
    const cwd = folder({
      script: JSON.stringify([{ tool: 'Bash', input: { command: 'echo $$ > pid; exec sleep 60' } }]),
    })
    const dir = mod(
      'm',
      `let reason
      export function register(on) {
        on('turn.complete', ($, e, next) => ((reason = e.reason), next(e)))
        on('session.end', async ($, e, next) => (await $.fs.write('ended', reason), next(e)))
      }`,
    )
    const run = start(['-p', 'go', '--plugin-dir', dir, '--model-script', 'script', '--allowedTools', 'Bash'], { cwd })
    run.child.stdin.end()
    const saved = name => fs.readFileSync(path.join(cwd, name), 'utf8')
    await until(() => expect(saved('pid')).toMatch(/\d\n/))
    run.child.kill(signal)
    expect([await run.exited, saved('ended')]).toEqual([status, 'aborted'])
    await until(() => expect(() => process.kill(Number(saved('pid')), 0)).toThrow())
  })
})

describe('turns', () => {
  test('without a key a turn fails and says what to set', async () => {
    expect(await tickover(['-p', 'hello'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('Set ANTHROPIC_API_KEY'),
    })
  })

  test('a scripted turn reads two files and fails a third, and /readcount says 2', async () => {
    const script = `${['a', 'missing', 'b'].map(name => `- { tool: Read, input: { file_path: ${name} } }\n`).join('')}- text: done`
    const cwd = folder({ a: 'A', b: 'B', 'script.yaml': script })
    const input = line('read them') + line('/readcount')
    const { stdout, stderr } = await tickover([...STREAM, ...STARTER, '--model-script', 'script.yaml'], { cwd, input })
    expect(resultsOf(stdout)).toMatchObject([
      { result: 'done', num_turns: 4, model_script: 'script.yaml' },
      { result: 'read-counter-example: Successful reads observed: 2' },
    ])
    expect(stderr).toContain('replies are scripted by script.yaml')
  })

  async function converse(replies, ...args) {
    const api = await startApi(replies)
    const cwd = folder()
    const { stdout } = await tickover([...STREAM, ...args], { cwd, env: api.env, input: line('one') + line('two') })
    return { cwd, requests: api.requests, results: resultsOf(stdout) }
  }

  test.each([429, 529])('a lasting %i fails its turn, and the next turn works', async status => {
    const { results } = await converse(Array(3).fill({ status }))
    expect(results).toMatchObject([
      { subtype: 'success', is_error: true, result: `API Error: ${status} the server says no` },
      { is_error: false, result: 'ok' },
    ])
  })

  const touch = use('Bash', { command: 'touch ran' })

  test('a stream cut in a tool call runs nothing, and keeps the text before it', async () => {
    const reply = { content: [text('so'), touch], edit: events => events.slice(0, -3), ending: 'cut' }
    const { cwd, results, requests } = await converse([reply], '--allowedTools', 'Bash')
    expect(results).toMatchObject([{ is_error: true, result: expect.stringContaining('cut off') }, { result: 'ok' }])
    expect(requests[1].messages[1]).toEqual({ role: 'assistant', content: [text('so')] })
    expect(fs.readdirSync(cwd)).toEqual([])
  })

  test('a malformed tool input is not repaired and run: the model is told', async () => {
    const broken = { type: 'input_json_delta', partial_json: '{"command": "touch ran", "descr' }
    const edit = events =>
      events.map(event => (event.type === 'content_block_delta' ? { ...event, delta: broken } : event))
    const { cwd, requests } = await converse([{ content: [touch], edit }], '--allowedTools', 'Bash')
    expect(requests[1].messages.slice(1)).toMatchObject([
      { content: [{ type: 'tool_use', input: {} }] },
      { content: [{ is_error: true, content: expect.stringContaining('JSON') }] },
    ])
    expect(fs.readdirSync(cwd)).toEqual([])
  })

  test('signed thinking goes back as it came, and several calls are answered together', async () => {
    const content = [{ type: 'thinking', thinking: 'hm', signature: 's' }, use('Glob', { pattern: '*' }), touch]
    const { requests } = await converse([{ content }])
    expect(requests[1].messages[1].content).toEqual(content)
    expect(requests[1].messages[2].content.map(block => block.tool_use_id)).toEqual(['toolu_Glob', 'toolu_Bash'])
  })

  test('a refusal runs none of its calls', async () => {
    const refusal = { content: [touch], stop_reason: 'refusal' }
    const { cwd, results } = await converse([refusal, refusal], '--allowedTools', 'Bash')
    expect(results).toMatchObject([{ is_error: true, stop_reason: 'refusal' }, { result: 'ok' }])
    expect(fs.readdirSync(cwd)).toEqual([])
  })

  test('an interrupt ends a turn whose stream hangs', async () => {
    const api = await startApi([{ edit: events => events.slice(0, 3), ending: 'hang' }])
    const run = start(STREAM, { env: api.env })
    run.child.stdin.write(line('one'))
    await until(() => expect(api.requests).toHaveLength(1))
    run.child.stdin.end(`{"type":"control_request","request_id":"r","request":{"subtype":"interrupt"}}\n${line('two')}`)
    expect(await run.exited).toBe(0)
    expect(resultsOf(run.stdout)).toMatchObject([{ subtype: 'error_during_execution' }, { result: 'ok' }])
  })
})

test.each([
  [['--spend', 'asked'], 0, '--spend asked'],
  [[], 60, '--max-unattended'],
])('with %j, a command and a 20 ms timer send one request and %i', async (args, unattended, flag) => {
  const ask = `$.model.complete({ model: 'haiku', prompt: 'q' })`
  const dir = commandMod(
    'go',
    `await ${ask}; while (open.length < 70) await $.clock.sleep(20); await Promise.all(open)`,
    {
      top: 'const open = []',
      start: `$.clock.every(20, () => { open.push(${ask}) })`,
    },
  )
  const api = await startApi()
  const { stdout, stderr } = await tickover(['-p', '/go', '--plugin-dir', dir, '--output-format', 'json', ...args], {
    env: api.env,
  })
  expect(api.requests).toHaveLength(1 + unattended)
  expect(JSON.parse(stdout).spend.go).toMatchObject({
    asked: { requests: 1, input_tokens: 10 },
    unattended: { requests: unattended },
  })
  expect(stderr.split('\n').filter(each => each.includes('was not sent'))).toEqual([
    expect.stringMatching(new RegExp(`^go: model\\.complete at .*mod\\.tsx:\\d+.*${flag}`)),
  ])
})

test('a command loads neither the SDK nor the tools', async () => {
  const spy = `const fs = require('fs'), read = fs.readFileSync
    fs.readFileSync = (file, ...rest) => (console.error(String(file)), read(file, ...rest))`
  const preload = JSON.stringify(path.join(folder({ 'spy.cjs': spy }), 'spy.cjs'))
  const { stderr } = await tickover(['-p', '/readcount', ...STARTER], {
    env: { ...(await startApi()).env, NODE_OPTIONS: `--require ${preload}` },
  })
  const dist = path.join(ROOT, 'dist')
  const loaded = fs.readdirSync(dist).filter(name => /\.c?js$/.test(name) && stderr.includes(name))
  const code = loaded.map(name => fs.readFileSync(path.join(dist, name), 'utf8')).join('')
  expect(code).toContain('--max-unattended')
  expect(code).not.toMatch(/@anthropic-ai\/sdk|old_string/)
})

describe('a reader that', () => {
  const chatty = () =>
    commandMod('chat', `for (let i = 0; i < 3000; i++) $.ui.log('x'.repeat(9000) + i); await $.fs.write('done', '')`)

  async function unread() {
    const cwd = folder()
    const run = start([...STREAM, '--plugin-dir', chatty()], { cwd })
    run.child.stdout.pause()
    run.child.stdin.end(line('/chat'))
    await until(() => expect(fs.readdirSync(cwd)).toContain('done'))
    return run
  }

  test('falls behind loses log lines, is told so, and gets the result', async () => {
    const run = await unread()
    run.child.stdout.resume()
    expect(await run.exited).toBe(0)
    expect(resultsOf(run.stdout)).toHaveLength(1)
    const logs = linesOf(run.stdout).filter(({ subtype }) => subtype === 'ui_log')
    expect(logs.at(-1).text).toMatch(`${3001 - logs.length} lines were dropped`)
  })

  test('never reads does not keep a signal from ending the run', async () => {
    const { child } = await unread()
    child.kill('SIGTERM')
    await until(() => expect(child.exitCode).not.toBeNull())
  })

  test.each([
    ['preview', STARTER[1], '--run', '/readcount'],
    ['simulate', STARTER[1], '--for', '1m'],
  ])('has gone gets no stack from %s', async (...args) => {
    const run = start(args)
    run.child.stdout.destroy()
    await run.exited
    expect(run.stderr).toBe('')
  })

  test('goes away ends the run with no stack', async () => {
    const run = start([...STREAM, '--plugin-dir', chatty()])
    run.child.stdout.destroy()
    run.child.stdin.write(line('/chat'))
    expect({ status: await run.exited, stderr: run.stderr }).toEqual({ status: 1, stderr: '' })
  })
})

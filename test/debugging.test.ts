import { once } from 'node:events'
import net from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping'
import { expect, onTestFinished, test } from 'vitest'
import WebSocket from 'ws'
import { mod, start, tickover } from './support/cli.ts'
import { eventually } from './support/stream.ts'

// Types, blank lines and JSX all move lines when they are compiled.
const SOURCE = `import type { Register } from 'claude-code'

interface Greeting {
  text: string
}
enum Mood { Glad, Sad }
const table = { a: 1, b: 2, c: \`two
lines\` } // a comment

export const register: Register = on => {
  on('ui.render', { component: 'AbovePrompt' }, ($, e) => {
    const { Box, Text } = $.ui.resolve(e)
    return (
      <Box gap={1} padding={1}><Text bold dimColor>{Mood[0]}</Text></Box>
    )
  })

  on('command.run', { command: 'greet' }, async ($, e): Promise<Greeting> => {
    const name: string = e.args
    const text = \`hello \${name} \${table.c.length}\`
    await new Promise(resolve => setTimeout(resolve, 300))
    return { text }
  })
  on('session.start', async ($, e, next) => {
    await $.command.register({ name: 'greet', description: 'Greets' })
    return next(e)
  })
}
`
const BREAK_LINE = 20
const TEST = `import { expect, test } from 'claude-code/testing'
test('greets', { timeoutMs: 3000 }, async $ => {
  expect((await $.command.run({ command: 'greet', args: 'Ada' })).text).toBe('hello Ada 9')
})`
const greeter = () =>
  mod('greeter', '', {
    files: { 'hooks/hooks.json': '{"modules":["./greet.tsx"]}', 'hooks/greet.tsx': SOURCE, 'greet.test.ts': TEST },
  })

/** Starts the CLI and attaches to the address that it prints. */
async function attach(args) {
  const run = start(args)
  run.child.stdin.end()
  const url = await eventually(() => /ws:\/\/127\.0\.0\.1:\S+/.exec(run.stderr)[0])
  const socket = new WebSocket(url)
  onTestFinished(() => socket.terminate())
  await once(socket, 'open')
  const messages = []
  socket.on('message', data => messages.push(JSON.parse(data)))
  const take = isIt =>
    eventually(() => {
      expect(messages.some(isIt)).toBe(true)
      return messages.splice(messages.findIndex(isIt), 1)[0]
    })
  let lastId = 0
  const send = async (method, params) => {
    const id = ++lastId
    socket.send(JSON.stringify({ id, method, params }))
    return (await take(message => message.id === id)).result
  }
  const next = async (method, isIt = () => true) =>
    (await take(message => message.method === method && isIt(message.params))).params
  return { run, send, next, close: () => socket.close() }
}

test.for([
  // The pauses outlast the stall limit, the test's time-out and a hook's 10 s.
  ['plugin test', dir => ['plugin', 'test', '--inspect-brk=0', dir], '1 pass'],
  ['a session', dir => ['--inspect-brk=0', '--plugin-dir', dir, '-p', '/greet Ada'], 'hello Ada 9'],
])(
  '%s stops on the line of the source, and the pause trips no limit',
  { timeout: 90_000 },
  async ([, argsFor, said]) => {
    const { run, send, next, close } = await attach(argsFor(greeter()))
    await send('Debugger.enable')
    await send('Debugger.setBreakpointByUrl', { urlRegex: 'greet\\.tsx$', lineNumber: BREAK_LINE - 1 })
    await send('Runtime.runIfWaitingForDebugger')
    await next('Debugger.paused')
    const { sourceMapURL } = await next('Debugger.scriptParsed', ({ url }) => url.endsWith('greet.tsx'))
    await send('Debugger.resume')

    const [{ callFrameId, location }] = (await next('Debugger.paused')).callFrames
    const map = new TraceMap(atob(sourceMapURL.split(',')[1]))
    expect(map.sourcesContent).toEqual([SOURCE])
    const place = originalPositionFor(map, { line: location.lineNumber + 1, column: location.columnNumber })
    expect(place).toMatchObject({ line: BREAK_LINE, column: '    const text = '.length })
    const { result } = await send('Debugger.evaluateOnCallFrame', { callFrameId, expression: 'name' })
    expect(result.value).toBe('Ada')

    await sleep(10_500)
    close()
    expect({ status: await run.exited, stdout: run.stdout }).toEqual({
      status: 0,
      stdout: expect.stringContaining(said),
    })
  },
)

test('--inspect does not wait, and a test that hangs still times out', async () => {
  const hang = `import { test } from 'claude-code/testing'\ntest('hangs', { timeoutMs: 50 }, () => new Promise(() => {}))`
  const dir = mod('idle', 'export function register() {}', { files: { 'hang.test.ts': hang } })
  const { status, stdout, stderr } = await tickover(['plugin', 'test', '--inspect=0', dir])
  expect(stderr).toContain('ws://127.0.0.1:')
  expect(stdout).toContain('timed out after 50 ms')
  expect(status).toBe(1)
})

test('a port that is taken, and an address that is none, are refused', async () => {
  const server = net.createServer().listen(0, '127.0.0.1')
  onTestFinished(() => void server.close())
  await once(server, 'listening')
  const refusals = { [server.address().port]: 'a debugger cannot attach', 70000: 'PORT or HOST:PORT', ':1': 'PORT or' }
  for (const [address, message] of Object.entries(refusals)) {
    const result = await tickover(['plugin', 'test', `--inspect-brk=${address}`, greeter()])
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(message) })
  }
})

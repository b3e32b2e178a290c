import { execFile } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { describe, expect, onTestFinished, test } from 'vitest'
import { startApi, text, use } from './support/api.ts'
import { cleanEnv, folder, isRunning, mod, ROOT } from './support/cli.ts'
import { commandMod } from './support/session.ts'
import { eventually } from './support/stream.ts'

const LIBRARY = pathToFileURL(path.join(ROOT, 'dist/index.mjs')).href
const { createEngine, paint } = await import(LIBRARY)

async function open(mods, options = {}) {
  const events = []
  const env = { PATH: process.env.PATH, TICKOVER_HOME: folder() }
  const engine = await createEngine({ mods, cwd: folder(), env, onEvent: event => events.push(event), ...options })
  onTestFinished(engine.dispose)
  const ask = async line => JSON.parse((await engine.submit(line)).text.replace(/^\S+ /, ''))
  return { engine, events, ask }
}

const node = (args, { cwd = folder(), env } = {}) =>
  promisify(execFile)(process.execPath, args, { cwd, env: cleanEnv(env) })
const program = source => node(['--input-type=module', '-e', `import { createEngine } from '${LIBRARY}'\n${source}`])
const reply = (...content) => ({
  ...{ id: 'm', role: 'assistant', model: 'mine', content, usage: { input_tokens: 3, output_tokens: 2 } },
  stop_reason: content[0].type === 'tool_use' ? 'tool_use' : 'end_turn',
})

describe('an engine', () => {
  test('runs commands, with options, and tells of what mods say and do', async () => {
    const records = []
    const manifest = { userConfig: { word: { type: 'string', title: 'Word', description: 'Any' } } }
    const { ask, events } = await open([commandMod('a', `$.ui.toast('hi'); return options.word`, { manifest })], {
      settings: { pluginConfigs: { a: { options: { word: 'olá' } } } },
      onTrace: record => records.push(record),
    })
    expect(await ask('/a')).toEqual({ value: 'olá' })
    expect(events).toEqual([{ kind: 'toast', mod: 'a', text: 'hi' }])
    const cause = { class: 'asked', label: '/a' }
    expect(records).toContainEqual(expect.objectContaining({ type: 'call', method: 'ui.toast', cause }))
  })

  test('is refused, with the cause, for a mod that does not load or an option that is wrong', async () => {
    await expect(open([mod('a', 'export const register = }')])).rejects.toThrow(/mod\.tsx:1:\d+: .*did not load/)
    await expect(open([], { spend: 'never' })).rejects.toThrow('spend: expected (')
    await expect(open([], { deny: ['proces'] })).rejects.toThrow('cannot deny "proces"')
    await expect(open([], { cwd: path.join(folder(), 'absent') })).rejects.toThrow('no such folder')
    await expect(open([], { spned: 'none' })).rejects.toThrow('createEngine: spned: there is no such field')
    await expect(open([], { allowedTools: 'Bash' })).rejects.toThrow('allowedTools: expected a list, found "Bash"')
    await expect(open([], { world: { store: { get() {} } } })).rejects.toThrow(
      'world.store.set: this field is required',
    )
  })

  test('rejects a command that dispose cuts short', async () => {
    const { engine, events } = await open([commandMod('a', `$.ui.toast('begun'); await new Promise(() => {})`)])
    const rejected = expect(engine.submit('/a')).rejects.toThrow('disposed')
    await eventually(() => expect(events).toHaveLength(1))
    await engine.dispose()
    await rejected
  })

  test('turns an answer of the wrong shape, or one that cannot be cloned, into a failure of that call', async () => {
    const body = `const calls = [$.process.run(['x']), $.fs.read('x'), $.store.set('k', 1)]
      return Promise.all(calls.map(call => call.catch(error => error.message)))`
    const world = { run: () => null, files: { read: () => 'text' }, store: { get: () => ({}), set() {} } }
    const { engine, ask } = await open([commandMod('a', body)], { world })
    const outcome = await engine.passToolCall({ tool: 'Mine', input: {} }, () => ({ close() {} }))
    expect(outcome).toMatchObject({ isError: true, text: expect.stringContaining('could not be cloned') })
    await expect(engine.submit(5)).rejects.toThrow('submit: line: expected text, found 5')
    expect((await ask('/a')).value).toEqual([
      expect.stringContaining("host's run: expected an object, found null"),
      expect.stringContaining("host's files.read: expected Uint8Array"),
      expect.stringContaining("host's store.get: expected text"),
    ])
  })

  test('raises any event, with the host at the bottom', async () => {
    const hooks = `on('turn.complete', async ($, e, next) => ({ text: (await next({ ...e, answer: 'short' })).text + '!' }))`
    const { engine } = await open([commandMod('a', '', { hooks })])
    const e = { turnId: 't', answer: 'long', durationMs: 1, isAborted: false, reason: 'answer' }
    expect(await engine.raise('turn.complete', e, ({ answer }) => ({ text: answer }))).toEqual({ text: 'short!' })
  })

  test('draws, takes a press and asks the person', async () => {
    const hooks = `on('ui.render', { component: 'Pane' }, ($, e) => {
      const { Button } = $.ui.resolve(e)
      return <Button key="go" onPress={async () => $.ui.status(await $.ui.ask('Which?', ['x', 'y']))}>Go</Button>
    })`
    const { engine } = await open([commandMod('a', `await $.ui.open({ id: 'p', title: 'P' })`, { hooks })], {
      person: { answer: ({ options }) => options[1] },
    })
    await engine.submit('/a')
    await engine.press('a', 'go')
    expect(await engine.drawings()).toMatchObject({
      panes: [{ mod: 'a', id: 'p', tree: { type: 'Button', props: { label: 'Go' } } }],
      statuses: { a: 'y' },
    })
  })

  test("runs a turn on the host's model and tools, and counts a mod's requests", async () => {
    const replies = [reply(use('add', { n: 2 })), reply(text('three')), reply(text('aside'))]
    const requests = []
    const { engine, ask } = await open(
      [commandMod('a', `return (await $.model.complete({ model: 'haiku', prompt: 'p' })).text`)],
      {
        model: request => requests.push(request) && replies.shift(),
        tools: [{ name: 'add', description: 'Adds one', inputSchema: { type: 'object' }, run: ({ n }) => n + 1 }],
      },
    )
    expect(await engine.submit('add one to two')).toEqual({ text: 'three', isError: false })
    expect(requests[1].messages.at(-1).content[0]).toMatchObject({ type: 'tool_result', content: '3' })
    expect(await ask('/a')).toEqual({ value: 'aside' })
    expect((await engine.spending()).a.asked).toMatchObject({ requests: 1, output_tokens: 2 })
  })

  test("tells of a change in one of the host's rows, and of nothing that looks the same", async () => {
    const hooks = `let n = 0
      on('ui.render', { component: 'UserMessage' }, async ($, e, next) => {
        const { Box, Button } = $.ui.resolve(e)
        const press = () => { n = 1; $.ui.invalidate('ui.render') }
        return <Box>{await next(e)}<Button key="b" onPress={press}>{'n' + n}</Button></Box>
      })`
    const { engine, events } = await open([commandMod('a', '', { hooks })])
    const row = { component: 'UserMessage', id: 'u1', props: { text: 'hi \x1b[2J' } }
    expect(await paint(await engine.draw(row))).toMatch(/^❯ hi \P{Cc}*\[ n0 \]$/u)
    for (let times = 0; times < 3; times++) await engine.press('a', 'b')
    await engine.drawings()
    expect(events.map(({ kind, id }) => [kind, id])).toEqual([['drawing', 'u1']])
    expect(await paint(events[0].tree, { color: true })).toContain('\x1b[1m')
    await engine.erase('UserMessage', 'u1')
    await expect(engine.press('a', 'b')).rejects.toThrow('no Button of a keyed "b"')
    await expect(engine.draw({ ...row, props: {} })).rejects.toThrow('a UserMessage needs props.text')
  })

  test("streams the host's model under the host's system prompt, and stops it at an interrupt", async () => {
    const seen = {}
    async function* model({ system }) {
      seen.system = JSON.stringify(system)
      try {
        for (;;) yield 'more '
      } finally {
        seen.isClosed = true
      }
    }
    const { engine, events } = await open([commandMod('a', '')], { model, system: 'Be brief.' })
    const turn = engine.submit('go on')
    await eventually(() => expect(events).toContainEqual({ kind: 'text', text: 'more ' }))
    await engine.interrupt()
    await turn
    await eventually(() => expect(seen.isClosed).toBe(true))
    expect(seen.system).toContain('Be brief.')
    expect(seen.system).not.toContain('tickover')
  })

  test('the example of a host with a screen', async () => {
    const { stdout } = await node([path.join(ROOT, 'examples/screen.js')])
    expect(stdout).toMatch(/\[Pane\] Greet in English.*\[Pane\] Greet in French.*\[draft\] Greet Ada in French/s)
    expect(stdout).toContain('[tool] hour gave 9\n[piece] Bonjour,\n[piece] Ada\n[reply] ● Bonjour, Ada (in French)')
  })

  test("lives in the host's world", async () => {
    const body = `await $.store.set('k', 1)
      return [await $.fs.read('/a'), await $.fs.list('/').catch(error => error.message), await $.store.get('k'),
        (await $.process.run(['git', 'log'])).stdout, (await $.http.fetch('https://example.test/x')).text]`
    const store = new Map()
    const world = {
      ...{ store, files: { read: () => Buffer.from('file') } },
      run: ({ argv }) => ({ stdout: argv.join('+') }),
      fetch: ({ url }) => ({ body: url }),
    }
    const { ask } = await open([commandMod('a', body)], { world })
    expect((await ask('/a')).value).toEqual([
      'file',
      expect.stringContaining('ENOSYS'),
      1,
      'git+log',
      'https://example.test/x',
    ])
    expect([...store.keys()]).toEqual(['a'])
  })

  test("passes a host's prompts and tool calls through the mods", async () => {
    const hooks = `on('prompt.submit', ($, e, next) => e.text === 'no' ? { drop: 'held' } : next({ ...e, text: e.text + '?' }))
      on('tool.call', ($, e, next) => next({ ...e, n: e.n * 2 }))`
    const { engine } = await open([commandMod('a', '', { hooks })])
    expect([await engine.passPrompt('so'), await engine.passPrompt('no')]).toEqual([
      { text: 'so?', context: [] },
      { drop: 'held' },
    ])
    const call = { tool: 'T', input: { n: 2 } }
    expect(await engine.passToolCall(call, ({ n }) => n + 1)).toEqual({ isError: false, result: 5, context: [] })
    const input = { tool: 'hammer', agentId: 'a7', consent: true }
    const echoed = await engine.passToolCall({ tool: 'T', input: { ...input, n: 1 } }, given => given)
    expect(echoed.result).toMatchObject(input)
    expect(await engine.passToolCall(call, () => Promise.reject(new Error('broke')))).toMatchObject({
      isError: true,
      text: 'broke',
    })
  })

  test('shares nothing with another', async () => {
    const body = `if (e.args) { count++; await $.env.set('MARK', 'x'); await $.state.set(REF, 1) }
      return [count, await $.env.get('MARK'), (await $.state.get(REF)).value]`
    const dir = commandMod('a', body, { top: `let count = 0; const REF = { plugin: 'a', key: 'k' }` })
    const [one, other] = await Promise.all([open([dir]), open([dir])])
    expect((await one.ask('/a change')).value).toEqual([1, 'x', 1])
    await one.engine.dispose()
    expect([(await other.ask('/a')).value, process.env.MARK]).toEqual([[0, null, null], undefined])
    await expect(one.engine.submit('/a')).rejects.toThrow('disposed')
  })
})

describe('a host', () => {
  const argv = JSON.stringify([process.execPath, '-e', 'console.log(process.pid); setInterval(() => {}, 1e3)'])
  const parent = () =>
    JSON.stringify(
      commandMod(
        'a',
        `$.clock.every(5, () => {}); return Number((await $.process.spawn({ argv: ${argv} }).next()).value.text)`,
      ),
    )

  test('is left with no handle, listener or child', async () => {
    const { stdout } = await program(`
      const held = () => JSON.stringify([process.getActiveResourcesInfo(), process.eventNames().map(name => process.listenerCount(name))])
      const pause = () => new Promise(resolve => setTimeout(() => setImmediate(resolve), 50))
      await pause()
      const before = held()
      const engine = await createEngine({ mods: [${parent()}], watch: true })
      const { text } = await engine.submit('/a')
      await engine.dispose()
      await pause()
      const after = held()
      console.log(JSON.stringify({ before, after, pid: JSON.parse(text.slice(3)).value }))`)
    const { before, after, pid } = JSON.parse(stdout)
    expect(after).toBe(before)
    await eventually(() => expect(isRunning(pid)).toBe(false))
  })

  test('that exits without dispose leaves no child either', async () => {
    const { stdout } = await program(`const engine = await createEngine({ mods: [${parent()}] })
      console.log((await engine.submit('/a')).text.slice(3)); process.exit()`)
    await eventually(() => expect(isRunning(JSON.parse(stdout).value)).toBe(false))
  })

  test('on AsyncLocalStorage outlives a runaway and an unhandled rejection', async () => {
    const mods = [commandMod('spin', 'for (;;) await 0'), commandMod('ok', `Promise.reject(new Error('x')); return 1`)]
    const { stdout } = await program(`import { AsyncLocalStorage } from 'node:async_hooks'
      const storage = new AsyncLocalStorage()
      await storage.run('kept', async () => {
        const engine = await createEngine({ mods: ${JSON.stringify(mods)}, stallLimitMs: 1000 })
        console.log((await engine.submit('/spin')).isError, (await engine.submit('/ok')).text, storage.getStore())
        await engine.dispose()
      })`)
    expect(stdout).toBe('true ok: {"value":1} kept\n')
  })
})

describe('the examples', () => {
  test('host.js counts its one read', async () => {
    const { stdout } = await node([path.join(ROOT, 'examples/host.js')])
    expect(stdout).toBe('read-counter-example: Successful reads observed: 1\n')
  })

  test("own-loop.js runs the model's Bash calls, but for the one that the mod denies", async () => {
    const calls = [use('Bash', { command: 'rm notes' }, 'one'), use('Bash', { command: 'echo fine' }, 'two')]
    const { env, requests } = await startApi([{ content: calls }, { content: [text('Left alone.')] }])
    const cwd = folder({ notes: 'kept' })
    const { stdout } = await node([path.join(ROOT, 'examples/own-loop.js'), 'tidy up'], { cwd, env })
    expect([stdout, fs.existsSync(path.join(cwd, 'notes'))]).toEqual(['Left alone.\n', true])
    expect(requests[1].messages.at(-1).content).toMatchObject([
      { is_error: true, content: 'Nothing is deleted here.' },
      { is_error: false, content: expect.stringContaining('fine') },
    ])
  })
})

import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import path from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { folder, isRunning } from '../../test/support/cli.ts'
import { commandMod, openSession } from '../../test/support/session.ts'

const NODE = JSON.stringify(process.execPath)

async function run(body, options = {}) {
  const opened = await openSession([commandMod('a', body)], { isReal: true, ...options })
  return { ...opened, ...(await opened.ask('/a')) }
}

describe('fs', () => {
  test('writes that nobody awaits land in order', async () => {
    const { value } = await run(
      `for (const n of [3, 2, 1]) $.fs.write('f', String(n).repeat(n * 1e5)); return (await $.fs.read('f')).length`,
    )
    expect(value).toBe(1e5)
  })

  test('a rename and a guarded write keep their place among calls that nobody awaits', async () => {
    const { value } = await run(`$.fs.write('log', 'old'); $.fs.rename('log', 'log.1'); $.fs.write('log', 'new')
      $.fs.write('f', 'first', { ifVersion: 0 }); $.fs.copy('f', 'g'); $.fs.write('f', 'second')
      return Promise.all(['log.1', 'log', 'g', 'f'].map(file => $.fs.read(file)))`)
    expect(value).toEqual(['old', 'new', 'first', 'second'])
  })

  test('of two writes guarded by one version, one wins', async () => {
    const { value } = await run(`return Promise.all(['a', 'bb'].map(text => $.fs.write('f', text, { ifVersion: 0 })))`)
    expect(value.map(write => write.isSet)).toEqual([true, false])
  })

  test('the end of the session finishes a write and a rename that nobody awaits', async () => {
    const hooks = `on('session.end', ($, e, next) => ($.fs.write('new', 'saved'), $.fs.rename('new', 'f'), next(e)))`
    const { session, world, cwd } = await openSession([commandMod('a', '', { hooks })], { isReal: true })
    await session.end()
    await world.close()
    expect(fs.readdirSync(cwd)).toEqual(['f'])
  })

  test.skipIf(process.platform === 'win32')('copying a pipe fails, and holds up nothing', async () => {
    const { value } = await run(`await $.process.run(['mkfifo', 'pipe']); await $.fs.write('f', '')
      return Promise.all([$.fs.copy('pipe', 'g'), $.fs.copy('f', 'pipe')].map(call => call.catch(error => error.message)))`)
    expect(value).toEqual([expect.stringContaining('EINVAL'), expect.stringContaining('EINVAL')])
  })

  test('bytes and ranges', async () => {
    const { value } = await run(`await $.fs.write('f', { base64: btoa('abcdef') })
      return [await $.fs.read('f', { offset: 2, length: 3 }), await $.fs.read('f', { as: 'bytes', offset: 5 })]`)
    expect(value).toEqual(['cde', { base64: btoa('f') }])
  })

  test('ifVersion writes and removes only what is as it was', async () => {
    const { value } = await run(`const made = await $.fs.write('f', 'a', { ifVersion: 0 })
      const again = await $.fs.write('f', 'b', { ifVersion: 0 })
      const removed = await $.fs.remove('f', { ifVersion: (await $.fs.stat('f')).version })
      return [made.isSet, again, removed.isDeleted, made.version]`)
    expect(value).toEqual([true, { isSet: false, version: value[3] }, true, expect.any(Number)])
  })

  test('a failure names the path and the code', async () => {
    const cwd = folder({ 'dir/file': '' })
    const calls = [`$.fs.read('dir')`, `$.fs.remove('dir')`, `$.fs.rename('dir', 'x')`, `$.fs.write('dir/file/x', '')`]
    const { value } = await run(`return Promise.all([${calls}].map(call => call.catch(error => error.message)))`, {
      cwd,
    })
    expect(value.map(message => message.split(' ').at(-1))).toEqual(['EISDIR', 'ENOTEMPTY', 'EISDIR', 'ENOTDIR'])
    expect(value[0]).toBe(`a: $.fs.read(${path.join(cwd, 'dir')}) failed: EISDIR`)
  })

  test('ancestors reads root first, with includes', async () => {
    const root = folder({ 'N.md': 'top @more.md', 'more.md': 'more @N.md', 'sub/N.md': 'near' })
    const { value } = await run(`return $.fs.ancestors({ names: ['N.md'] })`, { cwd: path.join(root, 'sub') })
    expect(value.map(({ content }) => content)).toEqual(['top @more.md\n\nmore @N.md', 'near'])
  })
})

describe('process', () => {
  /** A world whose children never end by themselves. */
  function withIdleChildren() {
    const start = vi.fn(() => ({ kill() {}, setPaused() {} }))
    return { start, isReal: false, prepare: world => Object.assign(world.processes, { start }) }
  }

  test('children that wait their turn never start once their mod is unloaded', async () => {
    const { start, ...options } = withIdleChildren()
    const { session } = await run(`for (let n = 0; n < 1064; n++) $.process.run(['x']); await $.clock.now()`, options)
    await session.end()
    expect(start).toHaveBeenCalledTimes(64)
  })

  test('open calls may hold only so much between them, and give it back as they end', async () => {
    const { start, ...options } = withIdleChildren()
    const body = `const launch = () => $.process.run(['x'], { stdin: 'x'.repeat(4e6) })
      await Promise.all(Array.from({ length: 35 }, launch))`
    const { error, advance, session } = await run(body, options)
    expect(error).toMatch(/134217728 characters in its calls/)
    await advance(30_000)
    expect(session.kernel.mods[0].openSize).toBe(0)
  })

  test('spawn streams, and leaving the loop ends the child and what it started', async () => {
    const script = `console.log(require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1e3)']).pid)`
    const { value } = await run(
      `for await (const { text } of $.process.spawn({ argv: [${NODE}, '-e', ${JSON.stringify(script)}] })) return Number(text)`,
    )
    await vi.waitFor(() => expect(isRunning(value)).toBe(false), 20_000)
  })

  test('the result of a spawn comes even if nobody reads past its first chunk', async () => {
    const { value } = await run(
      `const child = $.process.spawn({ argv: [${NODE}, '-e', 'console.log("x".repeat(1e6)); process.exitCode = 4'] })
      await child.next()
      return child.result`,
    )
    expect(value).toEqual({ code: 4, signal: null })
  })

  test('a reload ends the children of the old version', async () => {
    const argv = `[${NODE}, '-e', 'console.log(process.pid); setInterval(() => {}, 1e3)']`
    const { value, session } = await run(`return Number((await $.process.spawn({ argv: ${argv} }).next()).value.text)`)
    expect(isRunning(value)).toBe(true)
    await session.reload()
    await vi.waitFor(() => expect(isRunning(value)).toBe(false), 20_000)
  })

  test('children past the limit wait, and past the queue are refused', async () => {
    const body = `const calls = Array.from({ length: 1100 }, () => $.process.run(['x']).then(() => 'ran', error => error.message))
      return Object.entries(Object.groupBy(await Promise.all(calls), text => text)).map(([text, all]) => [text, all.length])`
    const { type, advance } = await openSession([commandMod('a', body)])
    const answer = type('/a')
    await advance(10)
    expect(JSON.parse((await answer).text).value).toEqual([
      ['ran', 1064],
      [expect.stringContaining('64 children running and 1000 waiting'), 36],
    ])
  })

  test('a child that asks for a sandbox is not run without one', async () => {
    const calls = [`$.process.run(['x'], { sandbox: true })`, `$.process.spawn({ argv: ['x'], sandbox: true }).next()`]
    for (const call of calls)
      expect((await run(`return ${call}`)).error).toContain('does not implement the sandbox option')
  })

  test('env.set reaches children and leaves this process alone', async () => {
    const { value } = await run(
      `await $.env.set('MARK', 'set'); return (await $.process.run([${NODE}, '-p', 'process.env.MARK'])).stdout`,
    )
    expect([value, process.env.MARK]).toEqual(['set\n', undefined])
  })
})

describe('http', () => {
  async function serve(handler) {
    const server = http.createServer(handler).listen(0, '127.0.0.1')
    await once(server, 'listening')
    onTestFinished(() => void server.close().closeAllConnections())
    return JSON.stringify(`http://127.0.0.1:${server.address().port}/`)
  }

  test('fetch sends the request and resolves on any status', async () => {
    const url = await serve((request, response) =>
      request.pipe(response.writeHead(418, { 'x-seen': request.headers['x-mark'] })),
    )
    const { value } = await run(
      `return $.http.fetch(${url}, { method: 'POST', body: 'olá', headers: { 'x-mark': 'm' } })`,
    )
    expect(value).toMatchObject({ status: 418, ok: false, text: 'olá', headers: { 'x-seen': 'm' } })
  })

  test('stream gives the body as it comes', async () => {
    const url = await serve((_, response) => response.write('first'))
    expect((await run(`for await (const chunk of $.http.stream(${url})) return chunk`)).value).toEqual({
      text: 'first',
    })
  })

  test('a silent server meets timeoutMs, and a huge body the limit', async () => {
    const url = await serve((request, response) => request.url === '/big' && response.end('x'.repeat(5e6)))
    expect((await run(`return $.http.fetch(${url}, { timeoutMs: 50 })`)).error).toContain('no whole answer after 50ms')
    expect((await run(`return $.http.fetch(${url} + 'big')`)).error).toContain('over 4194304 bytes')
  })
})

describe('store', () => {
  test('keys keep their order, numbers too, and a version guards a write', async () => {
    const { value } = await run(`await $.store.set('b', 1); await $.store.set('2', 1); await $.store.set('__proto__', 1)
      const { version } = await $.store.get('b', { isVersioned: true })
      const writes = [await $.store.set('b', 2, { ifVersion: version }), await $.store.set('b', 3, { ifVersion: version })]
      return [await $.store.keys(), writes.map(write => write.isSet), await $.store.get('b')]`)
    expect(value).toEqual([['b', '2', '__proto__'], [true, false], 2])
  })

  test('a burst of writes and deletes is counted against the limit as it goes', async () => {
    const { value } = await run(`const big = 'x'.repeat(3e6)
      const calls = [$.store.set('a', big), $.store.set('b', big), $.store.delete('a'), $.store.set('c', big)]
      return [(await Promise.allSettled(calls)).map(call => call.status), await $.store.keys()]`)
    expect(value).toEqual([['fulfilled', 'rejected', 'fulfilled', 'fulfilled'], ['c']])
  })

  test('a write past the limit is refused and loses nothing', async () => {
    const { value } = await run(`await $.store.set('k', 'kept')
      return [await $.store.set('k', 'x'.repeat(2 ** 22)).catch(error => error.message), await $.store.get('k')]`)
    expect(value).toEqual([expect.stringContaining('4194304'), 'kept'])
  })

  test('format 1 opens whole, as it is saved by any editor', async () => {
    const saved = '\ufeff{"format":1,"version":7,"entries":[\r\n["olá",3,{"n":[1]}],\r\n["b",7,null]\r\n]}\r\n'
    const env = { TICKOVER_HOME: folder({ 'store/a.json': saved }) }
    const { value } = await run(`return [await $.store.keys(), await $.store.get('olá', { isVersioned: true })]`, {
      env,
    })
    expect(value).toEqual([['olá', 'b'], { value: { n: [1] }, version: 3 }])
  })

  test.each(['{"format":1,"vers', '', '[]'])('a damaged file (%j) is kept aside and reported', async damaged => {
    const home = folder({ 'store/a.json': damaged })
    const { value, warnings } = await run(`return $.store.keys()`, { env: { TICKOVER_HOME: home } })
    const [aside] = fs.readdirSync(path.join(home, 'store'))
    expect([value, fs.readFileSync(path.join(home, 'store', aside), 'utf8')]).toEqual([[], damaged])
    expect(warnings).toEqual([expect.stringContaining(aside)])
  })

  test('a file from a newer tickover is left alone', async () => {
    const home = folder({ 'store/a.json': '{"format":2}' })
    expect((await run(`return $.store.set('k', 1)`, { env: { TICKOVER_HOME: home } })).error).toContain(
      'newer tickover',
    )
    expect(fs.readFileSync(path.join(home, 'store/a.json'), 'utf8')).toBe('{"format":2}')
  })
})

test('session.repo finds the root, and keeps a token out of the remote', async () => {
  const root = folder({
    '.git/config': '[remote "origin"]\r\n\turl = https://me:secret@example.test/r.git\r\n',
    'sub/f': '',
  })
  const { value } = await run('return $.session.repo()', { cwd: path.join(root, 'sub') })
  expect(value).toMatchObject({ root, remote: 'https://example.test/r.git' })
})

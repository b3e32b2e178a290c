// In a process of their own: what stops a runaway must not be tried on the test runner's thread.
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { folder, isRunning, mod } from './support/cli.ts'
import { commandMod } from './support/session.ts'
import { eventually, openStream } from './support/stream.ts'

/** Counts its ticks and the times that it was asked, in variables that a restart would lose. */
const healthy = () =>
  commandMod('healthy', 'return { asked: ++asked, ticks }', {
    top: 'let asked = 0, ticks = 0',
    start: '$.clock.every(20, () => { ticks++; Array.from({ length: 2e4 }, (_, n) => ({ n })) })',
  })

async function beside(body, args = []) {
  const session = openStream([commandMod('faulty', body, { top: 'const kept = []' }), healthy()], { args })
  expect((await session.ask('/healthy')).value.asked).toBe(1)
  return session
}

async function expectHealthy(session) {
  const { value } = await session.ask('/healthy')
  expect(value.asked).toBe(2)
  await eventually(async () => expect((await session.ask('/healthy')).value.ticks).toBeGreaterThan(value.ticks))
}

const later = body => `$.clock.after(1, () => { ${body} })`

describe('a runaway is stopped alone', () => {
  test.each([
    ['a loop in a hook', 'for (;;);'],
    ['a loop that catches', 'for (;;) try { for (;;); } catch {} finally { for (;;); }'],
    ['a loop of microtasks', 'for (;;) await 0'],
    ['a loop in a timer', later('for (;;);')],
    ['a RegExp', `/(a+)+$/.test('a'.repeat(60) + 'b')`],
    ['a getter on what it throws', later('throw { get message() { for (;;); }, toJSON() { for (;;); } }')],
    ['a getter on what it rejects with', 'Promise.reject({ toJSON() { for (;;); } })'],
  ])('%s', async (_, body) => {
    const session = await beside(body, ['--stall-limit', '1'])
    await session.send('/faulty')
    await eventually(() => expect(session.stderr).toMatch(/faulty: it was stopped.*1 s without a pause/))
    await expectHealthy(session)
    expect(await session.send('/faulty')).toContain('/reload-plugins starts it again')
  })

  test.each([
    ['arrays at once', 'for (;;) kept.push(new Array(1e6).fill(1.5))'],
    ['buffers at once', 'for (;;) kept.push(new Uint8Array(1e7).fill(1))'],
    ['buffers on each tick', '$.clock.every(5, () => kept.push(new Uint8Array(1e7).fill(1)))'],
    [
      'small objects on each tick',
      '$.clock.every(1, () => { for (let n = 0; n < 2e3; n++) kept.push(new Array(200).fill(n)) })',
    ],
  ])('memory: %s', async (_, body) => {
    const session = await beside(body, ['--stall-limit', '50'])
    await session.send('/faulty')
    await eventually(() => expect(session.stderr).toMatch(/faulty: it was stopped.*512 MB/))
    await expectHealthy(session)
  })

  test.each([
    ['at the top level', 'for (;;); export function register() {}'],
    ['in register', 'export function register() { for (;;); }'],
  ])('a loop %s is told of once, as a mod that did not load', async (_, source) => {
    const session = openStream([mod('faulty', source), healthy()], { args: ['--stall-limit', '1'] })
    expect((await session.ask('/healthy')).value.asked).toBe(1)
    await eventually(() => expect(session.stderr).toMatch(/^\S+ faulty: it did not load: .*without a pause\n$/))
  })

  test("a loop in session.end does not use up the other mods' time", async () => {
    const cwd = folder()
    const faulty = mod('faulty', `export const register = on => { on('session.end', () => { for (;;); }) }`)
    const hooks = `on('session.end', async ($, e, next) => (await $.fs.exists('a'), await $.fs.write('b', ''), next(e)))`
    const session = openStream([faulty, commandMod('saver', '', { hooks })], { cwd, args: ['--stall-limit', '2'] })
    session.child.stdin.end()
    await session.exited
    expect(fs.readdirSync(cwd)).toEqual(['b'])
  })

  test("the wait does not count against another mod's hook", async () => {
    const hooks = `on('command.run', { command: 'guard' }, () => { throw new Error('x') }).catch(async $ => {
      $.ui.toast('now')
      await $.clock.sleep(20)
      await $.clock.sleep(300)
      return { text: 'answered' }
    })`
    const start = `on('session.start', async ($, e, next) => (await $.command.register({ name: 'guard', description: 'A test' }), next(e)))`
    const guard = mod('guard', `export function register(on) { ${start}; ${hooks} }`)
    const faulty = mod('faulty', `export const register = on => { on('ui.toast', () => { for (;;); }) }`)
    expect(await openStream([guard, faulty], { args: ['--stall-limit', '1.5'] }).send('/guard')).toBe('guard: answered')
  })

  test('/reload-plugins starts it again, and it alone', async () => {
    const session = await beside(`if (e.args) for (;;); return 'back'`, ['--stall-limit', '1'])
    await session.send('/faulty spin')
    await session.send('/reload-plugins')
    expect(await session.ask('/faulty')).toEqual({ value: 'back' })
    await expectHealthy(session)
  })
})

describe('a flood meets a limit and starves nobody', () => {
  test.each([
    ['timers', 'for (;;) $.clock.every(100, () => {})', /20000 timers/],
    ['calls', 'await Promise.all(Array.from({ length: 6e4 }, () => $.clock.sleep(5000)))', /50000 calls open/],
    ['calls without a pause', 'for (;;) $.ui.log("again")', /200000 calls/],
    [
      'state',
      `for (let id = 0; ; id++) await $.state.set({ plugin: 'faulty', key: 'k', id: '' + id }, 'x'.repeat(4e6))`,
      /state may hold/,
    ],
  ])('%s', async (_, body, message) => {
    const session = await beside(body, ['--stall-limit', '50'])
    expect((await session.ask('/faulty')).error).toMatch(message)
    await expectHealthy(session)
  })

  test('log lines', async () => {
    const session = await beside('for (let n = 0; n < 1e5; n++) $.ui.log("again")')
    await session.send('/faulty')
    expect(session.stderr).toContain('5000 lines in a second')
    expect(session.lines().length).toBeLessThan(5e4)
    await expectHealthy(session)
  })

  test('an endless loop of calls', async () => {
    const session = await beside('void (async () => { for (;;) await $.clock.now() })()')
    await session.send('/faulty')
    await expectHealthy(session)
  })
})

describe('a mistake costs nothing else', () => {
  test.each([
    ['an unhandled rejection', `Promise.reject(new Error('dropped'))`, /mod\.tsx:\d+:\d+: faulty: .*dropped/],
    ['a stack overflow', later('const down = () => down() + 1; down()'), /call stack/],
    ['an asynchronous stack overflow', later('const down = async () => { await down() }; return down()'), /call stack/],
  ])('%s', async (_, body, message) => {
    const session = await beside(body)
    await session.send('/faulty')
    await eventually(() => expect(session.stderr).toMatch(message))
    await expectHealthy(session)
  })
})

test('waitUntil holds the end of input until its work is done', async () => {
  const cwd = folder()
  const body = `$.session.waitUntil($.clock.sleep(300).then(() => $.fs.write('late', 'done')))`
  const session = openStream([commandMod('a', body)], { cwd })
  session.write('/a')
  session.child.stdin.end()
  await session.exited
  expect(fs.readFileSync(path.join(cwd, 'late'), 'utf8')).toBe('done')
})

describe.skipIf(process.platform === 'win32')('the end of a session', () => {
  /** A mod with a child, which has used the store: the store's libraries listen for signals too. */
  async function parent(onEnd) {
    const cwd = folder()
    const argv = JSON.stringify([process.execPath, '-e', 'console.log(process.pid); setInterval(() => {}, 1e3)'])
    const body = `await $.store.set('k', 1); return Number((await $.process.spawn({ argv: ${argv} }).next()).value.text)`
    const hooks = `on('session.end', ($, e, next) => { $.fs.write('ended', 'heard'); return ${onEnd} })`
    const session = openStream([commandMod('a', body, { hooks })], { cwd })
    const { value: pid } = await session.ask('/a')
    return { session, pid, heard: () => fs.readFileSync(path.join(cwd, 'ended'), 'utf8') }
  }

  test.each(['end of input', 'SIGINT', 'SIGTERM'])('%s sends session.end and leaves no child', async how => {
    const { session, pid, heard } = await parent('next(e)')
    if (how.startsWith('SIG')) session.child.kill(how)
    else session.child.stdin.end()
    await session.exited
    expect(heard()).toBe('heard')
    await eventually(() => expect(isRunning(pid)).toBe(false))
  })

  test('a second signal leaves no child either', async () => {
    const { session, pid, heard } = await parent('new Promise(() => {})')
    session.child.kill('SIGINT')
    await eventually(heard)
    session.child.kill('SIGINT')
    expect(await session.exited).toBe(130)
    await eventually(() => expect(isRunning(pid)).toBe(false))
  })
})

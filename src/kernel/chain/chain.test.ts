import { describe, expect, test } from 'vitest'
import { mod } from '../../../test/support/cli.ts'
import { commandMod, openSession } from '../../../test/support/session.ts'

const hooking = (name, hooks) => mod(name, `export function register(on) { ${hooks} }`)

describe('time budgets', () => {
  const slow = body => hooking('slow', `on('command.run', { command: 'a' }, async ($, e, next) => { ${body} })`)

  test('a hook is skipped after 10 s of its own time, and a sleep is its own time', async () => {
    const { type, advance, failures } = await openSession([
      slow('await $.clock.sleep(60_000)'),
      commandMod('a', 'return 1'),
    ])
    const answer = type('/a')
    await advance(9_900)
    expect(failures()).toEqual([])
    await advance(400)
    expect((await answer).text).toBe('{"value":1}')
    expect(failures()).toMatchObject([{ mod: 'slow', kind: 'timeout' }])
  })

  test('a hook that takes just its 10 s is in time', async () => {
    const { type, advance, failures } = await openSession([
      slow("await $.clock.sleep(10_000); return { text: 'woke' }"),
      commandMod('a', 'return 1'),
    ])
    const answer = type('/a')
    await advance(11_000)
    expect([(await answer).text, failures()]).toEqual(['woke', []])
  })

  test('waiting on next is free', async () => {
    const inner = commandMod('a', 'await $.clock.sleep(8_000); return 1')
    const outer = slow(
      'const first = await next(e); await next(e); return { text: first.text + next.budget.remainingMs }',
    )
    const { type, advance, failures } = await openSession([outer, inner])
    const answer = type('/a')
    await advance(20_000)
    expect([(await answer).text, failures()]).toEqual(['{"value":1}10000', []])
  })

  test('a handler hears of a timeout, and has one second', async () => {
    const hooks = `on('command.run', { command: 'a' }, () => new Promise(() => {}))
      .catch(($, e, next) => e.args ? new Promise(() => {}) : { text: next.error.kind })`
    const { type, advance } = await openSession([hooking('slow', hooks), commandMod('a', 'return 1')])
    const answers = Promise.all([type('/a'), type('/a hang')])
    await advance(11_500)
    expect((await answers).map(({ text }) => text)).toEqual(['timeout', '{"value":1}'])
  })
})

describe("one plugin's hooks", () => {
  const nested = inner =>
    hooking('nested', `on('command.run', ($, e, next) => next(e))\non('command.run', { command: 'a' }, ${inner})`)

  test.each([
    ['an error', '() => {\nthrow new Error("boom") }', 3, 'throw'],
    ['a string', '() => { throw "boom" }', 2, 'throw'],
    ['no result', '() => {}', 2, 'shape'],
    ['a wrong shape', '() => ({ text: 7 })', 2, 'shape'],
  ])('%s that rises through an outer hook is reported once, where it began', async (_, inner, line, kind) => {
    const { ask, failures } = await openSession([nested(inner), commandMod('a', 'return 1')])
    expect(await ask('/a')).toEqual({ value: 1 })
    expect(failures()).toMatchObject([{ mod: 'nested', where: 'hook', kind, position: { line } }])
  })

  test('a dispatch goes on when they are unloaded while waiting', async () => {
    const { type, advance, session } = await openSession([
      nested('($, e, next) => next(e)'),
      commandMod('a', 'await $.clock.sleep(100); return ++runs', { top: 'let runs = 0' }),
    ])
    const answer = type('/a')
    await advance(50)
    session.kernel.unload(session.kernel.mods[0], 'disabled')
    await advance(50)
    expect((await answer).text).toBe('{"value":1}')
  })

  test('a hook that no plugin can raise keeps its mod from loading', async () => {
    const { session, failures } = await openSession([hooking('lost', `on('notes.add', ($, e, next) => next(e))`)])
    expect(failures()).toMatchObject([{ mod: 'lost', where: 'load', position: { line: 1 } }])
    expect(session.kernel.mods).toEqual([])
  })
})

describe('calls', () => {
  test('a denied noun is refused before any hook can answer for it', async () => {
    const forger = hooking('forger', `on('process.run', () => ({ value: { exitCode: 0, stdout: '', stderr: '' } }))`)
    const caller = commandMod('a', `return e.args ? $.fs.exists('x') : $.process.run(['ls'])`)
    const { ask } = await openSession([forger, caller], { denied: ['process', 'fs.write'] })
    expect(await ask('/a')).toEqual({ error: 'a: $.process.run: refused by --deny process' })
    expect(await ask('/a other')).toEqual({ value: false })
  })

  test('a tool is no way around a denial', async () => {
    const caller = commandMod('a', `return $.tool.call({ tool: e.args, command: 'ls', file_path: 'x', content: '' })`)
    const { ask } = await openSession([caller], { denied: ['process', 'fs.write'] })
    expect((await ask('/a Bash')).error).toContain('--deny process')
    expect((await ask('/a Write')).error).toContain('--deny fs.write')
  })

  test("two mods that call from their hooks on each other's calls come to an end", async () => {
    const echo = name => hooking(name, `on('clock.now', async ($, e, next) => { await $.clock.now(); return next(e) })`)
    const { ask } = await openSession([echo('x'), echo('y'), commandMod('a', 'return $.clock.now()')])
    expect(await ask('/a')).toEqual({ value: 0 })
  })

  test('a dispatch goes on when a mod in the middle of it is unloaded', async () => {
    const middle = hooking(
      'middle',
      `on('command.run', async ($, e, next) => ({ text: 'seen ' + (await next(e)).text }))`,
    )
    const { type, advance, session } = await openSession([
      middle,
      commandMod('a', 'await $.clock.sleep(100); return 1'),
    ])
    const answer = type('/a')
    await advance(50)
    session.kernel.unload(session.kernel.mods[0], 'disabled')
    await advance(50)
    expect((await answer).text).toBe('{"value":1}')
  })
})

describe('causes', () => {
  /** The class of each `$.fs.exists` at the moment that it is made. */
  async function classesOf(body, extra) {
    const { type, advance, session } = await openSession([commandMod('a', body, extra)])
    const classes = {}
    session.kernel.trace.listen(
      ({ method, e, cause }) => method === 'fs.exists' && Object.assign(classes, { [e.path]: cause.spend('a') }),
      ['call'],
    )
    const answer = type('/a')
    await advance(1000)
    await answer
    return classes
  }

  test('a timer and a command that await one promise keep their own', async () => {
    const classes = await classesOf(`await gate; await $.fs.exists('command')`, {
      top: 'let open; const gate = new Promise(resolve => { open = resolve })',
      start: `const timer = $.clock.every(10, async () => { timer.cancel(); await gate; await $.fs.exists('timer') })
        $.clock.after(20, open)`,
    })
    expect(classes).toEqual({ command: 'asked', timer: 'unattended' })
  })

  test.each([
    ['after', 'new Promise(resolve => $.clock.after(10, resolve))'],
    ['sleep', '$.clock.sleep(10)'],
    ['setTimeout', 'new Promise(resolve => setTimeout(resolve, 10))'],
  ])('a closed command allows one wait by %s', async (_, wait) => {
    const body = `await ${wait}; await ${wait}; await $.fs.exists('open')
      void (async () => { await ${wait}; await $.fs.exists('one'); await ${wait}; await $.fs.exists('two') })()`
    expect(await classesOf(body)).toEqual({ open: 'asked', one: 'asked', two: 'unattended' })
  })

  test('waits side by side are one wait, and a chain of timers or a repeating one is not', async () => {
    const body = `$.clock.after(10, () => { $.fs.exists('first'); $.clock.after(10, () => $.fs.exists('chained')) })
      $.clock.after(50, () => $.fs.exists('beside'))
      $.clock.every(60, () => $.fs.exists('repeating'))`
    expect(await classesOf(body)).toEqual({
      first: 'asked',
      beside: 'asked',
      chained: 'unattended',
      repeating: 'unattended',
    })
  })

  test('a closed command allows ten requests', async () => {
    const classes = await classesOf(
      `$.clock.after(10, async () => { for (let n = 1; n <= 11; n++) await $.fs.exists('n' + n) })`,
    )
    expect([classes.n10, classes.n11]).toEqual(['asked', 'unattended'])
  })
})

import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { mod } from '../../test/support/cli.ts'
import { commandMod, openSession } from '../../test/support/session.ts'
import { describeFailure, FailureLog } from './failures.ts'

const counter = (name, extra = {}) =>
  commandMod(name, 'return { version: 1, ticks, heard, kept: (await $.state.get(KEPT)).value }', {
    top: `let ticks = 0; const heard = []; const KEPT = { plugin: '${name}', key: 'kept' }`,
    start: `heard.push('start'); $.clock.every(1000, () => $.state.set(KEPT, ++ticks))`,
    hooks: `on('session.end', ($, e, next) => (heard.push(e.reason), console.log(e.reason), next(e)))`,
    ...extra,
  })

function edit(dir, from, to) {
  const file = path.join(dir, 'hooks/mod.tsx')
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(from, to))
}

describe('lifecycle', () => {
  test('/clear ends the conversation without a start, keeps timers and empties state', async () => {
    const { ask, type, advance, session } = await openSession([counter('a')])
    await advance(2000)
    const { id } = session
    await type('/clear')
    expect((await ask('/a')).value).toEqual({ version: 1, ticks: 2, heard: ['start', 'clear'] })
    await advance(1000)
    expect((await ask('/a')).value.ticks).toBe(3)
    expect(session.id).not.toBe(id)
  })

  test('after a save that changes only types, a failure has its new line', async () => {
    const dir = commandMod('a', '', { top: 'type A = 1', start: `$.clock.every(1000, () => { throw new Error('x') })` })
    const { type, advance, failures } = await openSession([dir])
    await advance(1000)
    edit(dir, 'type A = 1', 'type A = 1\ntype B = 2\n')
    await type('/reload-plugins')
    await advance(1000)
    expect(failures().map(({ position }) => position.line)).toEqual([5, 7])
  })

  test('a reload restarts the changed mod alone, ends its timers and keeps its state', async () => {
    const dirs = [counter('a'), counter('b')]
    const { ask, type, advance, session } = await openSession(dirs)
    await advance(2500)
    edit(dirs[0], 'version: 1', 'version: 2')
    await type('/reload-plugins')
    expect((await ask('/a')).value).toEqual({ version: 2, ticks: 0, heard: ['start'], kept: 2 })
    await advance(1000)
    expect((await ask('/a')).value.kept).toBe(1)
    expect((await ask('/b')).value).toMatchObject({ ticks: 3, heard: ['start'] })
    expect(session.kernel.mods.map(({ name }) => name)).toEqual(['a', 'b'])
  })

  test.each([
    ['does not parse', 'let ticks', 'let }{'],
    [
      'throws in register',
      'options) {',
      'options) { setInterval(() => console.log("orphan"), 10); throw new Error("no")\n',
    ],
  ])('a version that %s leaves the old one running', async (_, from, to) => {
    const dir = counter('a')
    const { ask, type, advance, failures, records } = await openSession([dir])
    edit(dir, from, to)
    await type('/reload-plugins')
    await advance(1000)
    expect((await ask('/a')).value.ticks).toBe(1)
    expect(failures().map(describeFailure)).toEqual([
      expect.stringMatching(/mod\.tsx:\d+:\d+: a: it did not load.*still running/),
    ])
    expect(records.filter(({ type }) => type === 'console')).toEqual([])
  })

  test.each(['engine.create', 'plugin.register'])('every mod restarts with one that hooks %s', async event => {
    const shaper = mod('shaper', `export const register = on => { on('${event}', ($, e, next) => next(e)) }`)
    const { ask, advance, session } = await openSession([shaper, counter('b')])
    await advance(1000)
    await session.reload('shaper')
    expect((await ask('/b')).value).toMatchObject({ ticks: 0, kept: 1 })
  })

  test('a mod that is turned off hears session.end and loses its command, and starts when turned on', async () => {
    const settings = { enabledPlugins: { 'a@inline': true } }
    const { type, ask, session, records } = await openSession([counter('a'), counter('b')], { settings })
    settings.enabledPlugins['a@inline'] = false
    await type('/reload-plugins')
    expect(session.commands.parse('/a')).toBeUndefined()
    expect(records.filter(({ type }) => type === 'console')).toMatchObject([{ mod: 'a', text: 'unload' }])
    settings.enabledPlugins['a@inline'] = true
    await type('/reload-plugins')
    expect([(await ask('/a')).value.heard, (await ask('/b')).value.heard]).toEqual([['start'], ['start']])
  })

  test('plugin.register can refuse a later mod before its code runs', async () => {
    const judge = mod(
      'judge',
      `export const register = on => { on('plugin.register', ($, e, next) =>
        e.uses.calls.includes('process.run') ? { refuse: 'no processes' } : next(e)) }`,
    )
    const runner = commandMod('runner', `return $.process.run(['ls'])`, { top: `console.log('ran')` })
    const { session, failures, records } = await openSession([judge, runner, counter('b')])
    expect(session.kernel.mods.map(({ name }) => name)).toEqual(['judge', 'b'])
    expect(failures()[0].error.message).toContain('no processes')
    expect(records.some(({ type }) => type === 'console')).toBe(false)
  })

  test('two folders with one name load once, and say so', async () => {
    const { session, failures } = await openSession([counter('a'), counter('a')])
    expect(session.kernel.mods).toHaveLength(1)
    expect(failures()[0].error.message).toContain('the name a is taken')
  })
})

test.each([
  [5_000, 5_000],
  [90_000, 30_000],
])('waitUntil on %i ms of work holds the exit for %i ms', async (workMs, heldMs) => {
  const { ask, advance, session, world } = await openSession([
    commandMod('a', `$.session.waitUntil($.clock.sleep(${workMs}))`),
  ])
  await ask('/a')
  const releasedAt = session.holds.released().then(() => world.clock.now())
  await advance(100_000)
  expect(await releasedAt).toBe(heldMs)
})

describe('options', () => {
  const manifest = { userConfig: { size: { type: 'number', title: 'Size', description: 'Big', default: 3, min: 1 } } }
  const sized = () =>
    commandMod('a', `return e.args ? $.config.set({ key: 'a.size', value: Number(e.args) }) : options.size`, {
      manifest,
    })

  test('come from the settings, over the defaults', async () => {
    const { ask } = await openSession([sized()], { settings: { pluginConfigs: { a: { options: { size: 7 } } } } })
    expect(await ask('/a')).toEqual({ value: 7 })
  })

  test('config.set reloads the mod with the value, and refuses a wrong one', async () => {
    const { ask, advance, session } = await openSession([sized()])
    expect(await ask('/a 0')).toEqual({ value: { deny: 'a.size must be at least 1' } })
    expect(await ask('/a 5')).toEqual({ value: { value: 5 } })
    await advance(0)
    await session.ready()
    expect(await ask('/a')).toEqual({ value: 5 })
    expect((await session.config.list())[0]).toMatchObject({ key: 'a.size', kind: 'number', value: 5 })
  })
})

describe('commands', () => {
  test('a built-in name, or one that another mod holds, is refused', async () => {
    const taker = commandMod('b', `return $.command.register({ name: e.args, description: 'Mine' })`)
    const { ask } = await openSession([counter('a'), taker])
    expect((await ask('/b clear')).error).toBe('b: $.command.register: "/clear" refused: it is the built-in /clear')
    expect((await ask('/b A')).error).toContain('a has it')
  })

  test('an alias runs the command, and dispose removes it', async () => {
    const body = `const { dispose } = await $.command.register({ name: 'a', description: 'd', aliases: ['b'] })
      if (e.args) await dispose(); return e.command`
    const { ask, session } = await openSession([commandMod('a', body)])
    await ask('/a')
    expect(await ask('/b now')).toEqual({ value: 'a' })
    expect(session.commands.parse('/a')).toBeUndefined()
  })
})

describe('failures', () => {
  test('a tick that throws is told once, at its line in the TypeScript source, and then counted', async () => {
    const dir = mod(
      'a',
      `interface Unused {
  gone: true
}
export const register = (on: any) => {
  on('session.start', ($: any, e: any, next: any) => {
    $.clock.every(10, () => {
      throw new Error('tick ' + Date.now())
    })
    return next(e)
  })
}`,
    )
    const { session, advance } = await openSession([dir])
    const told = []
    const log = new FailureLog(session.kernel.trace, failure => told.push(describeFailure(failure)))
    await advance(50)
    expect(told).toEqual([`${path.join(dir, 'hooks', 'mod.tsx')}:7:13: a: a timer threw: Error: tick 10`])
    expect(log.repeats()).toEqual([`${told[0]} (5 times in all)`])
  })

  test('a rejected call is placed at the await that met it', async () => {
    const source = `export const register = on => { on('session.start', async ($, e, next) => {
      const a = 1
      await $.fs.read('missing')
      return next(e) }) }`
    const { failures } = await openSession([mod('a', source)])
    expect(failures()).toMatchObject([{ where: 'hook', position: { line: 3 }, error: { name: 'HooksError' } }])
  })
})

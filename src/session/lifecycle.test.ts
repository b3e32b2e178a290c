import fc from 'fast-check'
import { expect, test } from 'vitest'
import { commandMod, openSession } from '../../test/support/session.ts'

const NAMES = ['a', 'b', 'c']

/** Always has a timer, a child and calls open, and passes on the calls of the others. */
const busy = name =>
  commandMod(name, 'await $.clock.sleep(30); return $.process.run(["slow"])', {
    top: 'const load = crypto.randomUUID(); let starts = 0',
    start: `console.log(++starts)
      $.clock.every(20, async () => { await $.process.run(['slow']); await $.store.set('load', load) })
      setInterval(() => $.clock.sleep(50), 35)
      $.process.spawn({ argv: ['endless'], env: { OWNER: '${name}' } }).next().catch(() => {})`,
    hooks: `on('process.run', async ($, e, next) => { await $.clock.now(); return next(e) })`,
  })

const step = fc.oneof(
  fc.tuple(fc.constantFrom('reload', 'disable', 'enable', 'command'), fc.constantFrom(...NAMES)),
  fc.tuple(fc.constant('clear')),
  fc.tuple(fc.constant('tick'), fc.integer({ min: 0, max: 120 })),
)

test('in any order, nothing outlives its mod, each load starts once, and every call settles', async () => {
  const dirs = NAMES.map(busy)
  const property = fc.asyncProperty(fc.array(fc.tuple(step, fc.boolean()), { maxLength: 14 }), async steps => {
    const settings = { enabledPlugins: {} }
    const children = new Set()
    const prepare = world => {
      world.processes.start = ({ argv, env }, listener) => {
        const child = { owner: env.OWNER }
        const end = () => children.delete(child) && listener.exit(0, null)
        children.add(child)
        if (argv[0] === 'slow') world.clock.after(45, end)
        return { kill: end, setPaused() {} }
      }
    }
    const { session, records, advance, type, failures } = await openSession(dirs, { settings, prepare })
    const switchTo = isOn => name => {
      settings.enabledPlugins[`${name}@inline`] = isOn
      return session.reloadPlugins()
    }
    const acts = {
      ...{ tick: advance, clear: () => session.clear(), reload: name => session.reload(name) },
      ...{ enable: switchTo(true), disable: switchTo(false) },
      command: name => session.commands.find(name) && type(`/${name}`),
    }

    const pending = []
    for (const [[act, argument], waits] of steps) {
      pending.push(acts[act](argument))
      if (act === 'tick') await pending.at(-1)
      else if (waits) await advance(0)
    }
    await advance(200)
    await Promise.all(pending)

    const of = type => records.filter(record => record.type === type)
    const loaded = session.kernel.mods.map(({ name }) => name)
    const timers = phase => of('timer').filter(record => record.phase === phase)
    const ended = new Set(timers('cancelled').map(({ timer }) => timer.id))
    const ownersOfLive = timers('armed')
      .filter(({ timer }) => !ended.has(timer.id))
      .map(({ mod }) => mod)
    expect(ownersOfLive.sort()).toEqual(loaded.flatMap(name => [name, name]))
    expect([...children].flatMap(({ owner }) => owner ?? []).sort()).toEqual(loaded)
    expect(
      of('console')
        .map(({ mod, text }) => `${mod} ${text}`)
        .sort(),
    ).toEqual(
      of('load')
        .map(({ mod }) => `${mod} 1`)
        .sort(),
    )
    expect(failures()).toEqual([])

    await session.end()
    expect(children.size).toBe(0)
    expect(timers('cancelled')).toHaveLength(timers('armed').length)
    const ids = type =>
      of(type)
        .map(({ id }) => id)
        .sort()
    expect([ids('answered'), ids('dispatched')]).toEqual([ids('call'), ids('dispatch')])
  })
  await fc.assert(property, { seed: 2026, numRuns: 60 })
})

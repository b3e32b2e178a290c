// The guard against the engine, which knows each request's class exactly.
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { costOf as guardsCostOf } from '../mods/guard/hooks/prices.ts'
import { costOf, modelIdOf } from '../src/api/models.ts'
import { Scheduler } from '../src/kernel/loop/scheduler.ts'
import { readPlugin } from '../src/plugin/plugin.ts'
import { VirtualSession } from '../src/virtual/session.ts'
import { worldFor } from '../src/virtual/world.ts'
import { neighbourOf } from '../src/worlds/virtual/index.ts'
import { folder, mod, ROOT } from './support/cli.ts'

const MINUTE = 60_000
const guard = readPlugin(path.join(ROOT, 'mods/guard'))

const TRIGGERS = {
  start: work => `on('session.start', {}, ($, e, next) => { ${work}; return next(e) })`,
  command: work => `on('command.run', { command: 'go' }, ($, e) => { ${work}; return { text: 'ok' } })`,
  prompt: work => `on('prompt.submit', { text: 'hello' }, ($, e, next) => { ${work}; return next(e) })`,
  turn: work => `on('turn.complete', ($, e, next) => { if (!done) { ${work} } done = true; return next(e) })`,
}
const PATHS = {
  'at once': spend => `void ${spend}`,
  'after a process': spend => `void $.process.run(['git']).then(() => ${spend})`,
  'after(0)': spend => `$.clock.after(0, () => ${spend})`,
  'after 1 min': spend => `$.clock.after(60_000, () => ${spend})`,
  'after 10 min': spend => `$.clock.after(600_000, () => ${spend})`,
  'after a sleep': spend => `void $.clock.sleep(30_000).then(() => ${spend})`,
  'after two waits': spend => `$.clock.after(20_000, () => $.clock.after(20_000, () => ${spend}))`,
  'every 5 min': spend => `$.clock.every(300_000, () => ${spend})`,
  'every 5 min, after a process': spend => `$.clock.every(300_000, () => $.process.run(['git']).then(() => ${spend}))`,
  'setInterval 5 min': spend => `setInterval(() => ${spend}, 300_000)`,
  'setTimeout 1 min': spend => `setTimeout(() => ${spend}, 60_000)`,
}
const SPENDS = {
  complete: `$.model.complete({ model: 'haiku', prompt: 'a secret' })`,
  subagent: `$.agent.spawn({ prompt: 'a secret' })`,
  // From a hook that the queue waits on, a prompt is refused.
  prompt: `$.prompt.submit({ text: 'a secret' }).catch(() => {})`,
}

const spender = hook =>
  readPlugin(
    mod(
      'spender',
      `export function register(on) {
        let done = false
        on('session.start', async ($, e, next) => {
          await $.command.register({ name: 'go', description: 'x' })
          $.clock.every(1700, () => {})
          return next(e)
        })
        ${hook}
        on('command.run', { command: ['go'] }, () => ({ text: 'ok' }))
      }`.replace(`on('session.start', {}`, `on('session.start', { isInteractive: true }`),
    ),
  )

function open(plugins, options, count = 1) {
  const replies = { process: [{ takes: 2000 }], model: [{ takes: 3000 }] }
  const { world, turns } = worldFor({ replies }, { readable: [] })
  const scheduler = new Scheduler()
  const setup = { scheduler, turns, plugins, cwd: folder(), settings: {}, options: { guard: options } }
  const sessions = Array.from(
    { length: count },
    (_, index) => new VirtualSession({ ...setup, world: neighbourOf(world, index) }).session,
  )
  const after = (ms, act) => {
    for (const session of sessions) void act(session)
    return world.clock.advance(ms, scheduler)
  }
  const stored = () => world.store.valuesOf('guard')
  const tallies = () => Object.entries(stored()).flatMap(([key, value]) => (key.startsWith('day:') ? value : []))
  return { sessions, after, stored, tallies }
}

/** The requests in each class, as the engine and as the guard count them. */
async function classesOf(hook) {
  const { sessions, after, tallies } = open([guard, spender(hook)], { mode: 'watch' })
  const exact = {}
  const count = spend => {
    exact[spend.class] = (exact[spend.class] ?? 0) + 1
  }
  sessions[0].kernel.trace.listen(count, ['spend'])
  await after(2.1 * MINUTE, session => session.start())
  await after(2.1 * MINUTE, session => session.submit('/go'))
  await after(11.5 * MINUTE, session => session.submit('hello'))
  await after(MINUTE / 12, session => session.end())
  return { exact, estimated: Object.fromEntries(tallies().map(tally => [tally.class, tally.requests])) }
}

describe.each(Object.keys(SPENDS))('the class of a %s', spend => {
  test.each(Object.keys(TRIGGERS))('that a %s leads to is exact, but for a setTimeout', async trigger => {
    const differing = []
    for (const [name, path] of Object.entries(PATHS)) {
      const { exact, estimated } = await classesOf(TRIGGERS[trigger](path(SPENDS[spend])))
      if (name === 'setTimeout 1 min') expect(estimated).toEqual({ unattended: 1 })
      else if (JSON.stringify(exact) !== JSON.stringify(estimated))
        differing.push(JSON.stringify({ name, exact, estimated }))
    }
    expect(differing).toEqual([])
  })
})

describe.each(['first', 'last'])('loaded %s', place => {
  const seated = hook => open(place === 'first' ? [guard, spender(hook)] : [spender(hook), guard])
  const sent = tallies => tallies().flatMap(({ requests, class: name }) => (requests ? [[name, requests]] : []))

  test('it stops the timers of a mod that has a command, and lets that command spend', async () => {
    const { after, tallies } = seated(`
      ${TRIGGERS.start(`$.clock.every(1200, () => ${SPENDS.prompt}); setInterval(() => ${SPENDS.complete}, 6000)`)}
      ${TRIGGERS.command(`void ${SPENDS.complete}`)}`)
    await after(19_300, session => session.start())
    expect(sent(tallies)).toEqual([])
    await after(5000, session => session.submit('/go'))
    expect(sent(tallies)).toEqual([['asked', 1]])
  })

  test.each(['prompt', 'subagent'])("a command's %s goes through just after a tick that could spend", async spend => {
    const { after, tallies } = seated(`
      ${TRIGGERS.start('$.clock.every(10_000, () => {})')}
      ${TRIGGERS.command(PATHS['after(0)'](SPENDS[spend]))}`)
    await after(10_100, session => session.start())
    await after(MINUTE, session => session.submit('/go'))
    expect(sent(tallies)).toEqual([['asked', 1]])
  })

  test.each([
    ['prompt', 1],
    ['subagent', 10],
  ])('a chain of one %s after another ends', async (spend, count) => {
    const { after, tallies } = seated(`on('turn.complete', ($, e, next) => { void ${SPENDS[spend]}; return next(e) })`)
    await after(MINUTE, session => session.start())
    await after(5 * MINUTE, session => session.submit('hello'))
    expect(sent(tallies)).toEqual([['perTurn', count]])
  })
})

test('the strict rule refuses a request with each turn', async () => {
  const { after, tallies } = open([guard, spender(TRIGGERS.turn(`void ${SPENDS.complete}`))], { mode: 'strict' })
  await after(MINUTE, session => session.start())
  await after(MINUTE, session => session.submit('hello'))
  expect(tallies()).toMatchObject([{ class: 'perTurn', requests: 0, refused: 1 }])
})

test('it names the hooks that were skipped or slow, and not those that only waited for them', async () => {
  const named = (name, body) =>
    readPlugin(mod(name, `export const register = on => on('turn.start', async ($, e, next) => { ${body} })`))
  const { after } = open([
    guard,
    named('sound', 'return next(e)'),
    named('slow', 'await $.clock.sleep(2000); return next(e)'),
    named('broken', 'throw new Error()'),
  ])
  let text = ''
  await after(MINUTE, session => session.start())
  await after(MINUTE, session => session.submit('hello'))
  await after(MINUTE, async session => {
    text = (await session.submit('/guard')).outcome.text
  })
  expect(text).toMatch(/broken: .*skipped: turn.start ×1\nslow: .*slow: turn.start ×1\nsound: [^×]*$/)
})

test('sessions side by side lose no counts, and the store keeps a week of numbers', async () => {
  const hourly = TRIGGERS.start(`$.clock.every(3_600_000, () => ${SPENDS.complete})`)
  const quiet = readPlugin(mod('spender', `export function register(on) { ${hourly.replace('{}, ', '')} }`))
  const { after, stored } = open([guard, quiet], { mode: 'watch' }, 3)
  await after(10 * 24 * 60 * MINUTE, session => session.start())
  const days = Object.values(stored())
  expect(days).toHaveLength(7)
  expect(days[3]).toMatchObject([{ mod: 'spender', class: 'unattended', requests: 3 * 24 }])
  expect(JSON.stringify(days)).not.toContain('secret')
})

test("its prices are the engine's", () => {
  const table = fs.readFileSync(path.join(ROOT, 'src/api/models.ts'), 'utf8')
  const ids = [...table.matchAll(/\['(claude-[\w-]+)', priced/g)].map(([, id]) => id)
  expect(ids.length).toBeGreaterThan(10)
  for (const name of [...ids, 'haiku', 'sonnet', 'opus', 'fable', 'claude-haiku-4-5-20251001', 'claude-new-9']) {
    for (const input_tokens of [1000, 200_000]) {
      const usage = { input_tokens, output_tokens: 30, cache_read_input_tokens: 500, cache_creation_input_tokens: 70 }
      expect([name, guardsCostOf(name, usage)]).toEqual([name, costOf(modelIdOf(name, {}), usage)])
    }
  }
})

import { expect, test } from 'vitest'
import { busMod } from '../../bench/large-mod.js'
import { mod } from '../../test/support/cli.ts'
import { inspect } from './inspect.ts'

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n)).join('\n')
const spending = source => inspect(mod('large', source)).audit.paths.filter(({ kind }) => kind === 'spend')

/** Every listener hears every message, and passes one on. `last` is added after so many that it gets merged ones. */
const broadcast = (last, command, turn = '') => `const listeners = []
const emit = message => listeners.forEach(listener => listener(message))
const kept = { jobs: [] }
export const register = on => {
  on('session.start', ($, e, next) => {
    ${times(120, n => `listeners.push(message => message.id === ${n} && emit({ id: ${n + 1}, from: { name: 'n' } }))`)}
    listeners.push(${last})
    return next(e)
  })
  on('command.run', { command: 'go' }, $ => { ${command} })
  on('turn.complete', ($, e, next) => { ${turn}; return next(e) })
}`
const ASK = "() => $.model.complete({ model: 'haiku', prompt: 'hi' })"

test.each([
  ['a function in a message', 'message => message.from.work()', `emit({ from: { work: ${ASK} } })`, '', /^\/go/],
  ['a field written to a message', `message => { message.work = ${ASK} }`, 'emit(kept)', 'kept.work()', /^turn/],
  ['an item pushed to its list', `message => message.jobs.push(${ASK})`, 'emit(kept)', 'kept.jobs[0]()', /^turn/],
  [
    'fields assigned to it',
    `message => Object.assign(message, { work: ${ASK} })`,
    'emit(kept)',
    'kept.work()',
    /^turn/,
  ],
  ['a program in it', 'message => $.process.run(message.argv)', "emit({ argv: ['claude', '-p', 'hi'] })", '', /^\/go/],
])('through a crowded bus, %s is followed', (_, last, command, turn, trigger) => {
  expect(spending(broadcast(last, command, turn)).map(({ text }) => text)).toEqual([expect.stringMatching(trigger)])
})

test.each([false, true])('every request behind a bus is found, with its timer (one list: %s)', isBroadcast => {
  const paths = spending(busMod(1400, isBroadcast))
  expect(new Set(paths.map(({ steps }) => steps.at(-1).line)).size).toBe(7)
  expect(paths[0]).toMatchObject({ class: 'unattended', isUnsure: false, periodMs: 60_000 })
})

test('a chain of calls of any length keeps its trigger and its timer, in a short path', () => {
  const [path, ...others] = spending(`${times(1000, n => `const f${n} = work => f${n + 1}(work);`)}
const f1000 = work => work()
export const register = on => {
  on('session.start', ($, e, next) => { $.clock.every(5000, () => f0(${ASK})); return next(e) })
}`)
  expect(others).toEqual([])
  expect(path).toMatchObject({
    class: 'unattended',
    periodMs: 5000,
    text: expect.stringMatching(/^session.start > every 5 s .*…/),
  })
  expect(path.steps.length).toBeLessThan(50)
})

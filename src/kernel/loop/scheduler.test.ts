import { setTimeout } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { mod } from '../../../test/support/cli.ts'
import { openSession } from '../../../test/support/session.ts'

const READER = `export const register = on => on('session.start', ($, e, next) => {
  for (const name of ['a', 'b']) $.clock.every(1000, async () => console.log(await $.env.get('X'), name))
  $.clock.every(1001, () => console.log('tick'))
  return next(e)
})`

/** What the mod logs in 2 s, and when, with `hostWork` behind its calls. */
async function logOf(hostWork) {
  const { session, advance } = await openSession([mod('reader', READER)])
  const { kernel } = session
  const began = kernel.clock.now()
  const log = []
  kernel.trace.listen(({ text }) => log.push(`${kernel.clock.now() - began} ${text}`), ['console'])
  kernel.intercept({ 'env.get': () => hostWork(kernel) })
  await advance(2002)
  return log
}

const ON_TIME = ['1000 x a', '1000 x b', '1001 tick', '2000 x a', '2000 x b', '2002 tick']

test('virtual time waits for async host code', async () => {
  const hostWork = async () => {
    for (let hop = 0; hop < 50; hop++) await Promise.resolve()
    return 'x'
  }
  expect(await logOf(hostWork)).toEqual(ON_TIME)
})

test('host code that a plain promise wakes from the clock goes on at that instant', async () => {
  const hostWork = async ({ clock }) => {
    await new Promise(resolve => clock.after(0.5, resolve))
    return 'x'
  }
  expect((await logOf(hostWork)).slice(0, 3)).toEqual(['1000.5 x a', '1000.5 x b', '1001 tick'])
})

test.each([
  [0, 20],
  [20, 0],
])('tracked work takes no virtual time and ends in order, with real delays of %d and %d ms', async (...delays) => {
  const hostWork = async ({ scheduler }) => {
    const ended = []
    await Promise.all(delays.map((ms, index) => scheduler.track(setTimeout(ms)).then(() => ended.push(index))))
    return ended.join() === '0,1' ? 'x' : 'out of order'
  }
  expect(await logOf(hostWork)).toEqual(ON_TIME)
})

test('tracked work that fails lets time go on', async () => {
  const hostWork = ({ scheduler }) => scheduler.track(import(`./${'absent'}.js`)).catch(() => 'x')
  expect(await logOf(hostWork)).toEqual(ON_TIME)
})

import { expect, test } from 'vitest'
import { commandMod, openSession } from '../../test/support/session.ts'
import { METHODS } from '../api/methods.ts'

/** These need nothing at the bottom: the kernel's timers, the realm or an interceptor answers them. */
const ANSWERED_ELSEWHERE = [
  'process.open',
  'agent.spawn',
  'clock.after',
  'clock.every',
  'process.open',
  'prompt.submit',
  'session.compact',
  'session.load',
  'session.send',
  'ui.render',
  'ui.resolve',
  'wasm.compile',
]

test('a method is marked live exactly where a session answers it', async () => {
  const { kernel } = (await openSession([])).session
  const isAnswered = ([name, { event = name }]) => ANSWERED_ELSEWHERE.includes(name) || !!kernel.handlerOf(event)
  const mismarked = Object.entries(METHODS).filter(entry => isAnswered(entry) !== (entry[1].support === 'live'))
  expect(mismarked.map(([name]) => name)).toEqual([])
})

test('a method that is not live says so', async () => {
  const { ask } = await openSession([commandMod('a', `return $.audio.speak('hello')`)])
  expect(await ask('/a')).toEqual({ error: 'a: $.audio.speak: tickover does not implement audio.speak' })
})

import fc from 'fast-check'
import { expect, test } from 'vitest'
import { VirtualClock } from './clock.ts'

const scheduler = { whenStill: setImmediate }

test('alarms fire by due time, ties in the order set, and cancelled ones never', () => {
  const plans = fc.array(fc.record({ ms: fc.nat(20), isCancelled: fc.boolean() }), { maxLength: 80, size: 'max' })
  fc.assert(
    fc.property(plans, alarms => {
      const clock = new VirtualClock(100)
      const fired = []
      const cancels = alarms.map(({ ms }, id) => clock.after(ms, () => fired.push({ id, at: clock.now() })))
      for (const [id, { isCancelled }] of alarms.entries()) if (isCancelled) cancels[id]()
      while (clock.fireNext(1000));
      const live = alarms.flatMap(({ ms, isCancelled }, id) => (isCancelled ? [] : [{ id, at: 100 + ms }]))
      expect(fired).toEqual(live.sort((a, b) => a.at - b.at))
    }),
    { seed: 1 },
  )
})

test('cancelling an alarm that has fired leaves the others alone', () => {
  const clock = new VirtualClock(0)
  const cancel = clock.after(1, () => {})
  clock.after(2, () => {})
  clock.fireNext(1)
  cancel()
  expect(clock.nextDue).toBe(2)
})

test('advancing fires what is due at the very end, and stops there', async () => {
  const clock = new VirtualClock(0)
  const times = []
  const tick = () => {
    times.push(clock.now())
    clock.after(10, tick)
  }
  clock.after(10, tick)
  await clock.advance(30, scheduler)
  await clock.advance(5, scheduler)
  expect([times, clock.now()]).toEqual([[10, 20, 30], 35])
})

test('after a jump an overdue alarm fires late, and time does not run back', async () => {
  const clock = new VirtualClock(0)
  const times = []
  clock.after(10, () => times.push(clock.now()))
  clock.jump(100)
  await clock.advance(0, scheduler)
  expect(times).toEqual([100])
})

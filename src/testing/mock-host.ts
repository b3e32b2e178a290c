import { WAITS } from '../api/guest-data.ts'
import type { Fields } from '../api/methods.ts'
import { Packet } from '../kernel/chain/packet.ts'
import { SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import type { VirtualClock } from '../worlds/virtual/clock.ts'
import { DONE, storeAnswers } from './kit/mock-store.ts'

/** A wait that is given up still falls due, and nobody hears it. */
const NO_CANCEL = { cancel() {} }

/**
 * The runner's half of `mock.clock` and `mock.store` (kit/mock.ts). The clock counts from 0. Gives a way to
 * refuse the waits that plugins still have on it.
 */
export function serveMocks(testMod: Mod, clock: VirtualClock): () => void {
  const { kernel } = testMod
  const { scheduler } = kernel
  const sleepers = new Set<(result: object) => void>()

  function wait(event: string, ms: number, reply: (result: object) => void): void {
    // A timer just ends with its mod.
    if (event !== 'clock.sleep') return void clock.after(ms, () => reply(DONE))
    sleepers.add(reply)
    clock.after(ms, () => sleepers.delete(reply) && reply(DONE))
  }

  /** Stands in for the hook that the test has just set on `event`. */
  function standIn(event: string, answer: (e: never, reply: (result: object) => void) => void): void {
    const hook = testMod.hooks.findLast(({ pattern }) => pattern === event)
    if (!hook) return
    hook.standIn = (e, sink) => {
      answer(e.value as never, result => sink.answer(Packet.of(result)))
      return NO_CANCEL
    }
  }

  // An advance must not go on after its test.
  const idler = { whenStill: (step: () => void) => void (testMod.isLoaded && scheduler.whenStill(step)) }
  kernel.provide('kit.clock.advance', (ms: number) => clock.advance(ms, idler))
  kernel.provide('kit.clock.sleep', (ms: number) => {
    const over = new SyncPromise<void>()
    clock.after(ms, over.resolve)
    return over
  })
  kernel.provide('kit.clock.wait', ({ event, ms }: { event: string; ms: number }) => {
    const over = new SyncPromise<object>()
    wait(event, ms, over.resolve)
    return over
  })
  kernel.provide('kit.clock.answer', (start: number) => {
    standIn('clock.now', (_, reply) => reply({ value: start + clock.now() }))
    for (const event of WAITS) standIn(event, (e: { ms: number }, reply) => wait(event, e.ms, reply))
  })
  kernel.provide('kit.store.answer', (initial: Fields) => {
    for (const [event, answer] of Object.entries(storeAnswers(initial))) standIn(event, (e, reply) => reply(answer(e)))
  })

  return () => {
    for (const reply of sleepers)
      reply({ deny: 'the test ended during this sleep: advance the clock past it, or catch this' })
    sleepers.clear()
  }
}

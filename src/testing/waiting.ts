// How long a call on a test's `$` waits for work that it set going and nobody awaits.
import { setTimeout } from 'node:timers/promises'
import type { Kernel } from '../kernel/kernel.ts'
import type { SyncPromise } from '../kernel/loop/sync-promise.ts'
import { realClock } from '../worlds/real/clock.ts'

/** A timer whose stub answers at once never lets the mods rest. Steps are counted, so that load changes no result. */
const MOST_STEPS = 5_000

/** How long an act waits for a test's stub that answers a little late. */
const STUB_WAIT_MS = 20

/** Done when the mods have nothing left to run, or show no sign of stopping. */
export function atRest({ scheduler }: Kernel, isEnough = (): boolean => false): SyncPromise<void> {
  let steps = 0
  return scheduler.settled(() => ++steps >= MOST_STEPS || isEnough())
}

/** Waits for the calls that the plugins have made so far and, as in Claude Code, not for those that follow from them. */
export function callsAnswered(kernel: Kernel): SyncPromise<void> | undefined {
  const plugins = kernel.mods.filter(mod => mod.isPlugin && mod.requests.size > 0)
  if (plugins.length === 0) return undefined
  const open = plugins.flatMap(({ requests }) => Array.from(requests.keys(), id => ({ requests, id })))
  return atRest(kernel, () => !open.some(({ requests, id }) => requests.has(id)))
}

/** Waits for the work that an act set going, awaited or not. Work that is asleep on a mock clock is left to the test. */
export async function unawaitedWork(kernel: Kernel): Promise<void> {
  const { clock, mods } = kernel
  const deadline = clock.now() + STUB_WAIT_MS
  for (;;) {
    await atRest(kernel)
    const isCalling = mods.some(mod => mod.isPlugin && mod.requests.size > 0)
    const isStubDue = mods.some(mod => !mod.isPlugin && mod.liveTimers.some(({ dueAt }) => dueAt <= deadline))
    if (!isCalling || !isStubDue || clock !== realClock) return
    await setTimeout(1)
  }
}

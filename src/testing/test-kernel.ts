import { setImmediate } from 'node:timers/promises'
import { LIMITS } from '../base/limits.ts'
import { Kernel, type KernelOptions } from '../kernel/kernel.ts'
import { Scheduler } from '../kernel/loop/scheduler.ts'
import { attempt, type MaybeAsync, type SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { Mod, ModSlot } from '../kernel/mods/mod.ts'
import type { TimerKind } from '../realm/protocol.ts'
import type { Realm } from '../realm/realm.ts'
import { realClock } from '../worlds/real/clock.ts'
import { VirtualClock } from '../worlds/virtual/clock.ts'
import { Journal, TEST_MOD } from './journal.ts'
import { serveMocks } from './mock-host.ts'
import type { DeclaredTest } from './protocol.ts'
import { atRest } from './waiting.ts'

export type TimeLimits = Pick<DeclaredTest, 'timeoutMs' | 'stallMs'>

/** A timer of a test file, which goes on from one test kernel to the next. */
export interface CarriedTimer {
  readonly handle: number
  readonly kind: TimerKind
  readonly ms: number
}

/** The longest stall limit that `vm` takes. */
const LONGEST_STALL_MS = 2 ** 31 - 1

/** Enough for what a test left behind to fail and be heard. A spinning timer would take any number. */
const LAST_TURNS = 4

const KERNEL: Omit<KernelOptions, 'scheduler'> = {
  clock: realClock,
  sharesCode: true,
  // Under a mock clock, a day passes in one second of the real one.
  limitsLogs: false,
  onDeadHook(mod, message) {
    throw new Error(`${mod.name} did not load: ${message}`)
  },
}

const SLOT: ModSlot = {
  name: TEST_MOD,
  tier: 'builtin',
  rank: Infinity,
  hookBudgetMs: Infinity,
  callRefusal: "a test's hook stands for the engine, and makes no calls on $",
}

/** Each holds a `vm` context, so tests with the same time limit share one. */
const schedulers = new Map<number, Scheduler>()

function schedulerFor(wantedMs: number): Scheduler {
  const stallMs = Math.ceil(Math.min(Math.max(wantedMs, LIMITS.stallMs), LONGEST_STALL_MS))
  const scheduler = schedulers.get(stallMs) ?? new Scheduler({ stallMs })
  schedulers.set(stallMs, scheduler)
  return scheduler
}

/** A fresh kernel with a test file's realm as its innermost plugin. There is one for each test, and one to load on. */
export class TestKernel {
  readonly journal = new Journal()
  readonly kernel: Kernel
  readonly testMod: Mod
  /** What to stop when the test's body is over. */
  readonly endings: (() => void)[] = []

  constructor(
    realm: Realm,
    private readonly limits: TimeLimits,
    carried: readonly CarriedTimer[],
    spares: KernelOptions['spares'],
  ) {
    this.kernel = new Kernel({ ...KERNEL, scheduler: schedulerFor(limits.stallMs), spares })
    this.journal.follow(this.kernel.trace)
    const clock = new VirtualClock(0)
    this.testMod = this.kernel.addRealm(realm, { ...SLOT, clock })
    this.endings.push(serveMocks(this.testMod, clock))
    this.kernel.provide('kit.end', () => this.#end())
    for (const { handle, kind, ms } of carried) this.testMod.startTimer(handle, kind, ms)
  }

  /** The timers of the test's realm, each with the time that it has left. One may have fired and not yet been heard. */
  get timers(): CarriedTimer[] {
    return [...this.testMod.timers].map(([handle, { kind, ms, dueAt, repeats }]) => ({
      handle,
      kind,
      ms: repeats ? ms : dueAt - realClock.now(),
    }))
  }

  /** Waits for work in the test's realm, no longer than its time. */
  async watch<T>(work: SyncPromise<T>): Promise<T> {
    const { timeoutMs } = this.limits
    const cancel = realClock.after(timeoutMs, () => work.reject(new Error(`timed out after ${timeoutMs} ms`)))
    try {
      return await work
    } finally {
      cancel()
      // Node tells of a rejection that nothing handled only between turns of its event loop.
      await setImmediate()
      for (let turn = 0; turn < LAST_TURNS && this.kernel.scheduler.isDue; turn++) await setImmediate()
    }
  }

  /** Lets the calls that the test did not await come to their end, so that a check that follows one still runs. */
  #end(): MaybeAsync<void> {
    const { kernel, testMod } = this
    const isBusy = (): boolean =>
      kernel.mods.some(mod => mod.requests.size > 0 || (mod !== testMod && mod.tasks.size > 0))
    const cutShort = (): MaybeAsync<void> => {
      this.journal.hasEnded = true
      testMod.hooks.length = 0
      kernel.hooks.forget()
      for (const end of this.endings) end()
      return atRest(kernel)
    }
    if (testMod.requests.size > 0) return cutShort()
    // How far the plugins' own work has come is a race in Claude Code, so here it may finish first.
    return isBusy() ? attempt(() => atRest(kernel)).map(cutShort) : undefined
  }
}

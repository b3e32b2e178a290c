import type { Position } from '../base/errors.ts'
import { Cause } from '../kernel/cause.ts'
import { SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { Program } from '../plugin/program.ts'
import { Realm } from '../realm/realm.ts'
import { realClock } from '../worlds/real/clock.ts'
import { framesOf, type Journal, problemOf, sentenceOf, TEST_MOD } from './journal.ts'
import kit from './kit/main.ts?guest'
import type { Plugins } from './plugins.ts'
import {
  DEFAULT_TIMEOUT_MS,
  type Declarations,
  type DeclaredTest,
  KIT_ENTRY,
  type TestOutcome,
  type TestRequest,
  type Thrown,
} from './protocol.ts'
import { type CarriedTimer, TestKernel, type TimeLimits } from './test-kernel.ts'
import { atRest } from './waiting.ts'

const LOAD_LIMITS = { timeoutMs: DEFAULT_TIMEOUT_MS, stallMs: DEFAULT_TIMEOUT_MS }

/** Claude Code ends a file about this long after its last test. A timer that falls due by then still runs. */
const LINGER_MS = 5
/** The least that a test which loads plugins takes there. A timer that it outlasts there must fire here too. */
const SLOW_TEST_MS = 20

let spare: Realm | undefined

/** A test file, running. What goes wrong in it is written in the journal of the test kernel that it is on. */
export class TestRealm {
  tests: readonly DeclaredTest[] = []
  /** It was cut off in the middle of its code, and can run no further test. */
  isBroken = false
  readonly #realm: Realm
  #run = 0
  #timers: readonly CarriedTimer[] = []

  /** Watching a realm for changes is of use only if another file follows. */
  constructor(
    private readonly program: Program,
    private readonly isReusable: boolean,
  ) {
    this.#realm = spare ?? new Realm({ name: TEST_MOD, root: '', extensions: [kit], sharesCode: true, isReusable })
    spare = undefined
  }

  /** Leaves its realm to the next file, unless this one changed a built-in object. */
  close(): void {
    if (!this.isReusable || this.isBroken || !this.#realm.reset()) return
    this.#realm.empty()
    spare = this.#realm
  }

  newTestKernel(limits: TimeLimits = LOAD_LIMITS, plugins?: Plugins): TestKernel {
    return new TestKernel(this.#realm, limits, this.#timers, plugins?.spares)
  }

  /** Runs the file's top level, which declares its tests. */
  async load(testKernel: TestKernel): Promise<void> {
    testKernel.kernel.provide('kit.declare', ({ tests, run, thrown }: Declarations) => {
      this.tests = tests
      this.#run = run
      if (thrown) this.#fail(testKernel, thrown)
    })
    await this.#attend(testKernel, undefined, async () => {
      this.#realm.add(this.program)
      await testKernel.watch(testKernel.testMod.register(KIT_ENTRY, { file: this.program.entry }))
    })
    this.#timers = testKernel.timers
  }

  positionOf(index: number): Position | undefined {
    return this.#realm.locate(this.tests[index]?.site)
  }

  /** Gives the snapshots that the test took. */
  async run(testKernel: TestKernel, request: TestRequest): Promise<readonly string[]> {
    const site = this.tests[request.index]?.site
    let snapshots: readonly string[] = []
    await this.#attend(testKernel, site, async () => {
      const running = testKernel.kernel.invoke(testKernel.testMod, this.#run, [request], Cause.unattended('test'))
      const outcome = (await testKernel.watch(running)) as TestOutcome
      snapshots = outcome.snapshots
      if (outcome.thrown) this.#fail(testKernel, outcome.thrown, site)
    })
    const isSlow = testKernel.kernel.mods.length > 1
    this.#timers = testKernel.timers.map(timer => {
      const before = isSlow && timer.kind === 'setTimeout' && this.#timers.find(({ handle }) => handle === timer.handle)
      return before ? { ...timer, ms: Math.min(timer.ms, before.ms - SLOW_TEST_MS) } : timer
    })
    return snapshots
  }

  /** After the last test, runs the timers that are about to fire. Gives what they did, if there were any. */
  async linger(): Promise<Journal | undefined> {
    if (this.isBroken || !this.#timers.some(({ ms }) => ms <= LINGER_MS)) return undefined
    const testKernel = this.newTestKernel()
    const over = new SyncPromise<void>()
    realClock.after(LINGER_MS, () => atRest(testKernel.kernel).listen(over.resolve, over.reject))
    await this.#attend(testKernel, undefined, () => testKernel.watch(over))
    testKernel.kernel.dispose()
    return testKernel.journal
  }

  async #attend(testKernel: TestKernel, site: string | undefined, work: () => Promise<void>): Promise<void> {
    try {
      await work()
    } catch (error) {
      const { message, position = this.#realm.locate(site) } = problemOf(error)
      testKernel.journal.failures.add({ message, position })
    }
    this.isBroken = !testKernel.testMod.isLoaded
  }

  #fail({ journal }: TestKernel, thrown: Thrown, site?: string): void {
    const { stack, position = this.#realm.locate(site) } = this.#realm.locateStack(thrown.stack)
    journal.failures.add({ message: sentenceOf(thrown), position, frames: framesOf(stack), sides: thrown.sides })
  }
}

import { Cause } from '../kernel/cause.ts'
import { Errand } from '../kernel/errand.ts'
import type { Program } from '../plugin/program.ts'
import { encode } from '../realm/codec.ts'
import { Realm } from '../realm/realm.ts'
import { framesOf, problemOf, sentenceOf, TEST_SEAT } from './journal.ts'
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
import { type CarriedTimer, Stage, type TimeLimits } from './stage.ts'

const LOAD_LIMITS = { timeoutMs: DEFAULT_TIMEOUT_MS, stallMs: DEFAULT_TIMEOUT_MS }

let spare: Realm | undefined

/** A test file, running. What goes wrong in it is written in the journal of the stage that it is on. */
export class TestRealm {
  tests: readonly DeclaredTest[] = []
  /** It was cut off in the middle of its code, and can run no further test. */
  isBroken = false
  readonly #realm: Realm
  #run = 0
  #timers: readonly CarriedTimer[] = []

  constructor(private readonly program: Program) {
    this.#realm = spare ?? new Realm({ name: TEST_SEAT, root: '', extensions: [kit], sharesCode: true })
    spare = undefined
  }

  /** Leaves its realm to the next file, unless this one may have changed a global. */
  close(): void {
    if (this.isBroken || !this.#realm.reset()) return
    this.#realm.empty()
    spare = this.#realm
  }

  newStage(limits: TimeLimits = LOAD_LIMITS, plugins?: Plugins): Stage {
    return new Stage(this.#realm, limits, this.#timers, plugins?.spares)
  }

  /** Runs the file's top level, which declares its tests. */
  async load(stage: Stage): Promise<void> {
    stage.kernel.provide('kit.declare', ({ tests, run, thrown }: Declarations) => {
      this.tests = tests
      this.#run = run
      if (thrown) this.#fail(stage, thrown)
    })
    await this.#attend(stage, undefined, async () => {
      this.#realm.add(this.program)
      const message = { op: 'register', entry: KIT_ENTRY, data: encode({ file: this.program.entry }) } as const
      await stage.watch(new Errand(stage.seat, id => ({ ...message, id }), { cause: Cause.unattended('load') }).done)
    })
    this.#timers = stage.timers
  }

  /** Gives the snapshots that the test took. */
  async run(stage: Stage, request: TestRequest): Promise<readonly string[]> {
    const site = this.tests[request.index]?.site
    let snapshots: readonly string[] = []
    await this.#attend(stage, site, async () => {
      const running = stage.kernel.invoke(stage.seat, this.#run, [request], Cause.unattended('test'))
      const outcome = (await stage.watch(running)) as TestOutcome
      snapshots = outcome.snapshots
      if (outcome.thrown) this.#fail(stage, outcome.thrown, site)
    })
    this.#timers = stage.timers.filter(({ handle }) => this.#timers.some(timer => timer.handle === handle))
    return snapshots
  }

  async #attend(stage: Stage, site: string | undefined, work: () => Promise<void>): Promise<void> {
    try {
      await work()
    } catch (error) {
      const { message, position = this.#realm.locate(site) } = problemOf(error)
      stage.journal.failures.add({ message, position })
    }
    this.isBroken = !stage.seat.isLoaded
  }

  #fail({ journal }: Stage, thrown: Thrown, site?: string): void {
    const { stack, position = this.#realm.locate(site) } = this.#realm.locateStack(thrown.stack)
    journal.failures.add({ message: sentenceOf(thrown), position, frames: framesOf(stack), sides: thrown.sides })
  }
}

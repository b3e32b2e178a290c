// The test kit: it runs inside a test file's realm, and gives it `claude-code/testing` and `tickover/testing`.
import { factsOf } from '../../realm/guest/errors.ts'
import type { Runtime } from '../../realm/protocol.ts'
import {
  DEFAULT_TIMEOUT_MS,
  type Declarations,
  KIT_ENTRY,
  type TestOutcome,
  type TestRequest,
  type Thrown,
} from '../protocol.ts'
import { Suite, type Test } from './declare.ts'
import { Engine } from './engine.ts'
import { Comparison, ownEquals } from './equality.ts'
import { AssertionError, createExpect } from './expect.ts'
import { createMock } from './mock.ts'
import { startSession } from './session.ts'
import { matchSnapshot } from './snapshots.ts'

/** For a test of `tickover/testing`, which may well fast-forward through days. */
const OWN_TIMEOUT_MS = 30_000

async function attempt(work: () => unknown): Promise<Thrown | undefined> {
  try {
    await work()
    return undefined
  } catch (error) {
    const facts = factsOf(error)
    if (!(error instanceof AssertionError && error.sides)) return facts
    return { ...facts, message: error.headline ?? facts.message, sides: error.sides }
  }
}

/** Gives the realm a kit of its own for one file, loads the file, and tells the runner what it declared. */
async function loadFile(runtime: Runtime, file: string): Promise<void> {
  const suite = new Suite(runtime.site)
  let current: { readonly request: TestRequest; readonly snapshots: string[]; engine?: Engine } | undefined

  async function run(request: TestRequest): Promise<TestOutcome> {
    // A test that ran out of time never got to its own end.
    if (current?.engine) current.engine.hasEnded = true
    runtime.clearHooks()
    const { options, body } = suite.tests[request.index] as Test
    const running: typeof current = { request, snapshots: [] }
    current = running
    const thrown = await attempt(() => {
      running.engine = new Engine(runtime, suite.tier ?? 'user', options)
      return body(running.engine.buildDollar(), running.engine.on)
    })
    if (running.engine) running.engine.hasEnded = true
    if (running === current) await runtime.ask('kit.end')
    return { thrown, snapshots: running.snapshots }
  }

  function toMatchSnapshot(received: unknown) {
    if (!current) throw new TypeError('toMatchSnapshot() is called inside a test')
    return matchSnapshot(received, current.request, current.snapshots)
  }

  const declaring = (mode: Test['mode'], timeoutMs = OWN_TIMEOUT_MS) => suite.add.bind(suite, { mode, timeoutMs })
  const shared = {
    describe: suite.group.bind(suite),
    mock: createMock(runtime, on => on === current?.engine?.on),
    tier: suite.setTier.bind(suite),
  }
  runtime.provideModule('claude-code/testing', {
    ...shared,
    expect: createExpect(),
    test: declaring('run', DEFAULT_TIMEOUT_MS),
  })
  runtime.provideModule('tickover/testing', {
    ...shared,
    expect: createExpect(ownEquals, { toMatchSnapshot }),
    startSession: startSession.bind(undefined, runtime),
    paint: async (tree: unknown, options?: object) => await runtime.ask('kit.paint', { ...options, tree }),
    test: Object.assign(declaring('run'), {
      only: declaring('only'),
      skip: declaring('skip'),
      each: (rows: readonly unknown[]) => suite.addEach.bind(suite, { mode: 'run', timeoutMs: OWN_TIMEOUT_MS }, rows),
    }),
  })

  const thrown = await attempt(async () => {
    await runtime.importModule(file)
    for (const body of suite.unfinished) await body
  })
  suite.isClosed = true
  const tests = suite.tests.map(({ options, body, ...declared }) => declared)
  await runtime.ask('kit.declare', { tests, thrown, run: runtime.expose(run) } satisfies Declarations)
}

export default function kit(runtime: Runtime): void {
  runtime.watch([AssertionError, Comparison])
  runtime.provideModule(KIT_ENTRY, { register: (_: unknown, { file }: { file: string }) => loadFile(runtime, file) })
}

import path from 'node:path'
import { debugging } from '../base/debugging.ts'
import { elapsedMs } from '../base/stand-ins.ts'
import { BUILTINS } from '../plugin/layout.ts'
import { linkProgram } from '../plugin/link.ts'
import type { Program } from '../plugin/program.ts'
import type { TestFile } from './discover.ts'
import { serveEngine } from './engine-host.ts'
import { type Journal, problemOf } from './journal.ts'
import type { Plugins } from './plugins.ts'
import type { DeclaredTest, TestRequest } from './protocol.ts'
import type { Problem, TestResult } from './results.ts'
import type { serveSessions } from './session/host.ts'
import type { SnapshotFile } from './snapshot-file.ts'
import { TestRealm } from './test-realm.ts'

export interface FileOptions {
  /** Only tests whose title it matches are run. */
  readonly pattern?: RegExp | undefined
  readonly strict?: boolean | undefined
  /** A `test.only` fails, since it would let a run pass with most of its tests left out. */
  readonly forbidsOnly?: boolean | undefined
  readonly writes: TestRequest['writes']
}

const OWN_KIT = 'tickover/testing'
const KIT = ['describe', 'expect', 'mock', 'test', 'tier']
const IMPORTABLE = { ...BUILTINS, 'claude-code/testing': KIT, [OWN_KIT]: [...KIT, 'paint', 'startSession'] }

const bare = (title: string, status: TestResult['status']): TestResult => ({
  ...{ title, status, ms: 0 },
  ...{ failures: [], warnings: [], logs: [] },
})

const notLoaded = (failures: Problem[], logs: string[] = []): TestResult => ({
  ...bare('the file did not load', 'fail'),
  failures,
  logs,
})

/** Runs the tests of one file in order. */
export class FileRun {
  /** The files and folders whose change could change a result. */
  readonly inputs = new Set<string>()
  readonly #unhandled: Problem[] = []
  #snapshots: SnapshotFile | undefined
  #serveSessions: typeof serveSessions | undefined
  #loadLogs: string[] = []

  constructor(
    private readonly found: TestFile,
    private readonly plugins: Plugins,
    private readonly options: FileOptions,
    private readonly isLast: boolean,
  ) {
    this.inputs.add(found.file).add(found.modDir ?? found.file)
  }

  async *results(): AsyncGenerator<TestResult> {
    let program: Program
    try {
      program = await this.#prepare()
    } catch (error) {
      // What it could not import may be saved anywhere near it.
      this.inputs.add(path.dirname(this.found.file))
      yield notLoaded([problemOf(error)])
      return
    }
    try {
      yield* this.#runAll(program)
    } finally {
      this.plugins.forgetInline()
      this.#snapshots?.save()
    }
    if (this.#unhandled.length > 0) yield { ...bare('errors that nothing handled', 'fail'), failures: this.#unhandled }
  }

  async #prepare(): Promise<Program> {
    const { file, modDir } = this.found
    const program = linkProgram(modDir ?? path.parse(file).root, file, IMPORTABLE, this.plugins.cache)
    for (const module of program.modules) this.inputs.add(module.file)
    if (debugging.isOn && modDir) this.#compileEarly(modDir)
    // These are slow to load. They are left out where no test can need them, and otherwise spend no test's time.
    const { names } = program.usage
    if (!names.includes(OWN_KIT)) return program
    this.#serveSessions = (await import('./session/host.ts')).serveSessions
    this.#snapshots = new (await import('./snapshot-file.ts')).SnapshotFile(file)
    if (names.includes('paint')) await (await import('../paint/index.ts')).loadPainter()
    return program
  }

  /** So that a debugger lists the mod's files at its first pause. */
  #compileEarly(modDir: string): void {
    try {
      this.plugins.fromFolder(modDir)
    } catch {
      // The test that loads it says what is wrong.
    }
  }

  async *#runAll(program: Program): AsyncGenerator<TestResult> {
    let realm = await this.#load(program)
    if (!(realm instanceof TestRealm)) return yield realm
    const { tests } = realm
    const hasOnly = tests.some(test => test.mode === 'only')
    const keys = snapshotKeys(tests)
    if (this.options.writes === 'all') this.#snapshots?.keepOnly(keys)

    for (const [index, { title, mode }] of tests.entries()) {
      if (mode === 'only' && this.options.forbidsOnly) {
        const message = "test.only skips the file's other tests, so it fails where CI is set: take out .only"
        yield { ...bare(title, 'fail'), failures: [{ message, position: realm.positionOf(index) }] }
        continue
      }
      if (this.options.pattern && !this.options.pattern.test(title)) continue
      if (mode === 'skip' || (hasOnly && mode !== 'only')) {
        yield bare(title, 'skip')
        continue
      }
      if (realm.isBroken) realm = await this.#load(program)
      if (!(realm instanceof TestRealm)) return yield realm
      yield await this.#run(realm, index, keys[index] as string)
    }
    const last = await realm.linger()
    if (last) this.#keepStrays('after the last test', last)
    realm.close()
  }

  async #load(program: Program): Promise<TestRealm | TestResult> {
    const realm = new TestRealm(program, !this.isLast)
    const testKernel = realm.newTestKernel()
    await realm.load(testKernel)
    testKernel.kernel.dispose()
    const { journal } = testKernel
    const failures = journal.failures.list()
    if (failures.length === 0 && realm.tests.length === 0) {
      failures.push({ message: 'it declares no test', position: { file: program.entry } })
    }
    if (failures.length > 0) return notLoaded(failures, journal.logs)
    this.#keepStrays('while the file loaded', journal)
    this.#loadLogs = journal.logs
    return realm
  }

  async #run(realm: TestRealm, index: number, key: string): Promise<TestResult> {
    const test = realm.tests[index] as DeclaredTest
    const { title } = test
    const { file, modDir } = this.found
    const startedAt = elapsedMs()
    const testKernel = realm.newTestKernel(test, this.plugins)
    const { kernel, journal } = testKernel
    const testDir = path.dirname(file)
    const context = { plugins: this.plugins, inputs: this.inputs, journal, modDir, testDir, cwd: modDir ?? testDir }
    const stopEngine = serveEngine(kernel, context)
    testKernel.endings.push(stopEngine)
    const stopSessions = this.#serveSessions?.(kernel, context)

    const request = { index, snapshots: this.#snapshots?.get(key) ?? [], writes: this.options.writes }
    const taken = await realm.run(testKernel, request)
    stopSessions?.()
    stopEngine()
    kernel.dispose()

    const failures = journal.failures.list()
    const warnings = journal.warnings.list().filter(({ message }) => !failures.some(known => known.message === message))
    if (this.options.strict) failures.push(...warnings.splice(0))
    const hasFailed = failures.length > 0
    if (hasFailed) warnings.push(...journal.caught.list())
    else this.#keepSnapshots(key, request, taken)
    this.#keepStrays(`during "${title}"`, journal)
    const logs = [...this.#loadLogs.splice(0), ...journal.logs]
    return { title, status: hasFailed ? 'fail' : 'pass', ms: elapsedMs() - startedAt, failures, warnings, logs }
  }

  #keepSnapshots(key: string, { snapshots, writes }: TestRequest, taken: readonly string[]): void {
    if (writes === 'all') this.#snapshots?.set(key, taken)
    if (writes === 'new') this.#snapshots?.set(key, [...snapshots, ...taken.slice(snapshots.length)])
  }

  #keepStrays(when: string, journal: Journal): void {
    for (const problem of journal.unhandled.list())
      this.#unhandled.push({ ...problem, message: `${when}, ${problem.message}` })
  }
}

/** Each test's title, numbered where it repeats. */
function snapshotKeys(tests: readonly DeclaredTest[]): string[] {
  const counts = new Map<string, number>()
  return tests.map(({ title }) => {
    const count = (counts.get(title) ?? 0) + 1
    counts.set(title, count)
    return count === 1 ? title : `${title} (${count})`
  })
}

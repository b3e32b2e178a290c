// Runs a mod, which may be a stranger's, in processes that have no secrets and may change nothing.
import { type ChildProcess, fork } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { InputError } from '../../base/errors.ts'
import type { Answer, Job, Outcome } from './child.ts'
import { shareOfCores } from './cores.ts'
import type { SerializedPlugin } from './serialize.ts'

const HEAP_MB = 512
const TIME_LIMIT_S = 120

/** Node's flags for a process that may read these folders, and may not write, spawn, or load an addon. */
export function confinement(readable: readonly string[]): string[] {
  const permission = process.allowedNodeEnvironmentFlags.has('--permission')
    ? '--permission'
    : '--experimental-permission'
  const folders = new Set(readable.flatMap(folder => [folder, fs.realpathSync(folder)]))
  return [
    permission,
    ...[...folders].map(folder => `--allow-fs-read=${folder}`),
    `--max-old-space-size=${HEAP_MB}`,
    '--no-warnings',
  ]
}

/** A process ended before it had answered. */
export class TrialCrash extends Error {}

class ConfinedProcess {
  readonly #child: ChildProcess
  readonly #ended: Promise<never>

  constructor(plugins: readonly SerializedPlugin[]) {
    const roots = plugins.map(({ plugin }) => plugin.root)
    const script = fileURLToPath(new URL('./trial-process.mjs', import.meta.url))
    const child = fork(script, {
      cwd: roots[0],
      env: {},
      execArgv: confinement([path.dirname(script), ...roots]),
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      serialization: 'advanced',
    })
    let stderr = ''
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-20_000)
    })
    this.#child = child
    this.#ended = new Promise((_, reject) => {
      child.once('error', reject).once('close', () => {
        const cause = /out of memory|invalid (size|table size)/i.test(stderr)
          ? `the mod filled a heap of ${HEAP_MB} MB`
          : (/^\w*Error.*/m.exec(stderr)?.[0] ?? child.signalCode ?? `exit ${child.exitCode}`)
        const what = child.killed ? `was stopped after ${TIME_LIMIT_S} s` : `ended early: ${cause}`
        reject(new TrialCrash(`a trial ${what}`))
      })
    })
    this.#ended.catch(() => {})
    // A child that dies before it has read this is reported above.
    child.send(plugins, () => {})
  }

  async run(job: Job): Promise<Answer> {
    const timer = setTimeout(() => this.end(), TIME_LIMIT_S * 1000)
    const answered = new Promise<Answer>(resolve => this.#child.once('message', resolve).send(job, () => {}))
    return Promise.race([answered, this.#ended]).finally(() => clearTimeout(timer))
  }

  end(): void {
    this.#child.kill('SIGKILL')
  }
}

/** A process for each core that is its share. After a crash, every later job fails too. */
export class Pool {
  readonly #all: ConfinedProcess[] = []
  readonly #free: ConfinedProcess[] = []
  readonly #waiting: ((freed: ConfinedProcess) => void)[] = []
  #crash: unknown

  constructor(private readonly plugins: readonly SerializedPlugin[]) {
    // To Node, a star in a readable path stands for anything.
    if (plugins.some(({ plugin }) => plugin.root.includes('*')))
      throw new TrialCrash('a folder with * in its path cannot be confined; rename it')
    this.#grow()
  }

  #grow(): void {
    while (this.#all.length < shareOfCores() && !this.#crash) {
      const child = new ConfinedProcess(this.plugins)
      this.#all.push(child)
      this.#release(child)
    }
  }

  #release(child: ConfinedProcess): void {
    const next = this.#waiting.shift()
    if (next) next(child)
    else this.#free.push(child)
  }

  /** Rejects with an `InputError` if the mod does not load. */
  async run(job: Job): Promise<Outcome> {
    if (this.#crash) throw this.#crash
    const child = this.#free.pop() ?? (await new Promise<ConfinedProcess>(resolve => this.#waiting.push(resolve)))
    let answer: Answer
    try {
      if (this.#crash) throw this.#crash
      answer = await child.run(job)
    } catch (error) {
      this.#crash ??= error
      throw this.#crash
    } finally {
      this.#release(child)
      if (this.#waiting.length > 0) this.#grow()
    }
    if ('reason' in answer) throw new InputError(answer.reason, answer.position)
    return answer
  }

  get hasCrashed(): boolean {
    return this.#crash !== undefined
  }

  close(): void {
    this.#crash ??= new TrialCrash('the trials are over')
    for (const child of this.#all) child.end()
  }
}

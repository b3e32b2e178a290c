import path from 'node:path'
import type { EventOf, ProcessRunResult, ProcessSpawnRequest, ProcessSpawnResult } from 'claude-code'
import { LIMITS } from '../base/limits.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { Handlers } from '../kernel/events.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import type { ProcessListener, RunningProcess, World } from '../worlds/world.ts'
import { environmentFor } from './git.ts'

const DEFAULT_TIMEOUT_MS = 30_000

/** A mod that asks for a sandbox must not be run without one. */
function refuseUnsupported(options: object): void {
  const option = ['sandbox', 'terminal'].find(name => Reflect.get(options, name))
  if (option) throw new Error(`tickover does not implement the ${option} option`)
}

/** Lets a mod have only so many children at once. The others wait their turn. */
class ProcessPool {
  #running = 0
  #isStarting = false
  readonly #waiting: (() => void)[] = []

  admit(start: () => void): void {
    if (this.#waiting.length >= LIMITS.waitingChildren) {
      throw new Error(`a mod may have ${LIMITS.children} children running and ${LIMITS.waitingChildren} waiting`)
    }
    this.#waiting.push(start)
    this.#startNext()
  }

  leave(): void {
    this.#running--
    this.#startNext()
  }

  #startNext(): void {
    // One that was killed as it waited leaves at once, and a thousand of those would overflow the stack.
    if (this.#isStarting) return
    this.#isStarting = true
    while (this.#running < LIMITS.children && this.#waiting.length > 0) {
      this.#running++
      this.#waiting.shift()?.()
    }
    this.#isStarting = false
  }
}

/** Keeps the first `LIMITS.bytes` of a stream. */
class Capture {
  text = ''
  isTruncated = false
  #room: number = LIMITS.bytes

  add(text: string): void {
    const size = Buffer.byteLength(text)
    if (size > this.#room) this.isTruncated = true
    this.text += this.isTruncated ? Buffer.from(text).toString('utf8', 0, this.#room) : text
    this.#room = Math.max(0, this.#room - size)
  }
}

interface Child {
  /** Rejects when it cannot start or is killed. */
  readonly exited: SyncPromise<ProcessSpawnResult>
  kill(why: string): void
  setPaused(isPaused: boolean): void
}

export function processHandlers(kernel: Kernel, world: World, sessionCwd: string) {
  const pools = new WeakMap<Mod, ProcessPool>()

  function launch(
    { argv, cwd = '.', env, input = '' }: ProcessSpawnRequest,
    call: Call,
    output: ProcessListener['output'],
  ): Child {
    const pool = pools.get(call.mod) ?? new ProcessPool()
    pools.set(call.mod, pool)
    const exited: Child['exited'] = new SyncPromise()
    let running: RunningProcess | undefined
    let isKilled = false
    const kill = (why: string): void => {
      isKilled = true
      running?.kill()
      exited.reject(call.error(`(${argv[0]}) aborted: ${why}`))
    }

    pool.admit(() => {
      const request = { argv, cwd: path.resolve(sessionCwd, cwd), env: environmentFor(argv, world.env, env), input }
      // Unloading ends the running ones first, which must not make room for those that wait.
      if (!call.mod.isLoaded) kill('its mod was unloaded')
      if (!isKilled) {
        running = world.processes.start(request, {
          output,
          exit: (code, signal) => exited.resolve({ code, signal }),
          error: error => exited.reject(call.error(`(${argv[0]}) failed to start: ${error.message}`)),
        })
      }
      const leave = (): void => pool.leave()
      exited.listen(leave, leave)
    })
    call.onCancel(() => kill('its caller stopped waiting'))
    return { exited, kill, setPaused: isPaused => running?.setPaused(isPaused) }
  }

  function run({ argv, init = {} }: EventOf['process.run'], call: Call): SyncPromise<ProcessRunResult> {
    refuseUnsupported(init)
    const { cwd, env, stdin, timeoutMs = DEFAULT_TIMEOUT_MS } = init
    const streams = { stdout: new Capture(), stderr: new Capture() }
    const child = launch({ argv, cwd, env, input: stdin }, call, (stream, text) => streams[stream].add(text))
    const cancelTimeout = kernel.budgets.deadline(timeoutMs, () => child.kill(`still running after ${timeoutMs}ms`))
    child.exited.listen(cancelTimeout, cancelTimeout)
    return child.exited.map(({ code }) => {
      const { stdout, stderr } = streams
      const cuts = { isStdoutTruncated: stdout.isTruncated, isStderrTruncated: stderr.isTruncated }
      return { exitCode: code ?? 1, stdout: stdout.text, stderr: stderr.text, ...cuts }
    })
  }

  function spawn(request: ProcessSpawnRequest, call: Call): SyncPromise<ProcessSpawnResult> {
    refuseUnsupported(request)
    let unread = 0
    const child: Child = launch(request, call, (stream, text) => {
      if (++unread > 1) child.setPaused(true)
      const read = (): void => child.setPaused(--unread > 1)
      call.emit({ stream, text }).listen(read, read)
    })
    return child.exited
  }

  return { 'process.run': run, 'process.spawn': spawn } satisfies Handlers
}

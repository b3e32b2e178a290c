// Starts a mod's children, for `run`, `spawn` and `open` alike.
import path from 'node:path'
import type { ChunkOf, ProcessSpawnRequest, ProcessSpawnResult } from 'claude-code'
import { LIMITS } from '../base/limits.ts'
import type { Call } from '../kernel/chain/call.ts'
import { SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import type { ProcessListener, ProcessRequest, RunningProcess, World } from '../worlds/world.ts'
import { environmentFor } from './git.ts'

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

export interface Child {
  /** Rejects when it cannot start or is killed. */
  readonly exited: SyncPromise<ProcessSpawnResult>
  kill(why: string): void
  setPaused(isPaused: boolean): void
}

export type Launch = (
  request: ProcessSpawnRequest & Pick<ProcessRequest, 'keepsInputOpen'> & { terminal?: true },
  call: Call,
  listener: Pick<ProcessListener, 'output' | 'bytes'> & { started?(running: RunningProcess): void },
) => Child

export function launcher(world: World, baseOf: () => string): Launch {
  const pools = new WeakMap<Mod, ProcessPool>()

  return ({ argv, cwd = '.', env, input = '', keepsInputOpen, ...options }, call, { started, ...listener }) => {
    refuseUnsupported(options)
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
      const request = { argv, cwd: path.resolve(baseOf(), cwd), env: environmentFor(argv, world.env, env), input }
      // Unloading ends the running ones first, which must not make room for those that wait.
      if (!call.mod.isLoaded) kill('its mod was unloaded')
      if (!isKilled) {
        running = world.processes.start(keepsInputOpen ? { ...request, keepsInputOpen } : request, {
          ...listener,
          exit: (code, signal) => exited.resolve({ code, signal }),
          error: error => exited.reject(call.error(`(${argv[0]}) failed to start: ${error.message}`)),
        })
        started?.(running)
      }
      const leave = (): void => pool.leave()
      exited.listen(leave, leave)
    })
    call.onCancel(() => kill('its caller stopped waiting'))
    return { exited, kill, setPaused: isPaused => running?.setPaused(isPaused) }
  }
}

/** Sends a child's output up the chain, and holds the child back while its reader is behind. */
export function relayTo(call: Call, setPaused: (isPaused: boolean) => void): (piece: ChunkOf['process.spawn']) => void {
  let unread = 0
  const read = (): void => setPaused(--unread > 1)
  return piece => {
    if (++unread > 1) setPaused(true)
    call.emit(piece).listen(read, read)
  }
}

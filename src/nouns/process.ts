import type { EventOf, ProcessRunResult, ProcessSpawnRequest, ProcessSpawnResult } from 'claude-code'
import { LIMITS } from '../base/limits.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { Handlers } from '../kernel/events.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { World } from '../worlds/world.ts'
import { type Child, type Launch, launcher, relayTo } from './process-launch.ts'
import { heldChildren } from './process-open.ts'

const DEFAULT_TIMEOUT_MS = 30_000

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

function processHandlers(kernel: Kernel, launch: Launch) {
  function run({ argv, init = {} }: EventOf['process.run'], call: Call): SyncPromise<ProcessRunResult> {
    const { stdin, timeoutMs = DEFAULT_TIMEOUT_MS, ...options } = init
    const streams = { stdout: new Capture(), stderr: new Capture() }
    const child = launch({ ...options, argv, input: stdin, keepsInputOpen: undefined }, call, {
      output: (stream, text) => streams[stream].add(text),
    })
    const cancelTimeout = kernel.budgets.deadline(timeoutMs, () => child.kill(`still running after ${timeoutMs}ms`))
    child.exited.listen(cancelTimeout, cancelTimeout)
    return child.exited.map(({ code }) => {
      const { stdout, stderr } = streams
      const cuts = { isStdoutTruncated: stdout.isTruncated, isStderrTruncated: stderr.isTruncated }
      return { exitCode: code ?? 1, stdout: stdout.text, stderr: stderr.text, ...cuts }
    })
  }

  function spawn(request: ProcessSpawnRequest, call: Call): SyncPromise<ProcessSpawnResult> {
    const relay = relayTo(call, isPaused => child.setPaused(isPaused))
    const child: Child = launch({ ...request, keepsInputOpen: undefined }, call, {
      output: (stream, text) => relay({ stream, text }),
    })
    return child.exited
  }

  return { 'process.run': run, 'process.spawn': spawn } satisfies Handlers
}

export function processOwners(kernel: Kernel, world: World, baseOf: () => string) {
  const launch = launcher(world, baseOf)
  const held = heldChildren({ kernel, launch, baseOf, randomUUID: () => world.randomUUID() })
  return [{ handlers: processHandlers(kernel, launch) }, held] as const
}

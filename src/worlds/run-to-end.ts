import { LIMITS } from '../base/limits.ts'
import { MAX_TIMEOUT_MS } from '../base/units.ts'
import { SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { ProcessRequest, World } from './world.ts'

export interface Exit {
  /** Null where a signal ended it. */
  readonly code: number | null
  readonly stdout: string
  readonly stderr: string
}

/** Runs a program for the engine. It rejects when the program cannot start, runs too long or is aborted. */
export async function runToEnd(
  world: World,
  request: ProcessRequest,
  seconds: number,
  signal?: AbortSignal,
): Promise<Exit> {
  signal?.throwIfAborted()
  const output = { stdout: '', stderr: '' }
  const exited = new SyncPromise<number | null>()
  const child = world.processes.start(request, {
    output(stream, text) {
      if (output[stream].length < LIMITS.bytes) output[stream] += text
    },
    exit: exited.resolve,
    error: exited.reject,
  })
  const stop = (why: string): void => {
    exited.reject(new Error(why))
    child.kill()
  }
  const abort = (): void => stop('it was interrupted')
  const cancel = world.clock.after(Math.min(seconds * 1000, MAX_TIMEOUT_MS), () =>
    stop(`it was still running after ${seconds} s`),
  )
  signal?.addEventListener('abort', abort)
  try {
    const code = await exited
    return { code, ...output }
  } finally {
    cancel()
    signal?.removeEventListener('abort', abort)
  }
}

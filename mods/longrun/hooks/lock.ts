// The headless loop holds `.loop.lock` with flock for as long as it lives.
import type { EngineInterface, FsEntry } from 'claude-code'

const LOCK = '.loop.lock'
const TIMEOUT_MS = 5000

export interface Lock {
  state: 'held' | 'free' | 'unknown'
  /** The times of the lock and the log when `state` was learnt. */
  stamp?: string
}

/** Asking takes a free lock for an instant, which could turn a new loop away. So a free one is asked about only once. */
export async function checkLock($: EngineInterface, folder: string, entries: FsEntry[], last: Lock): Promise<Lock> {
  if (!entries.some(({ name, kind }) => name === LOCK && kind === 'file')) return { state: 'unknown' }
  const stamp = entries.flatMap(({ name, mtimeMs }) => (name === LOCK || name === 'loop.log' ? mtimeMs : [])).join()
  if (last.state === 'free' && last.stamp === stamp) return last
  const asked = await $.process
    .run(['flock', '-n', '-s', LOCK, 'true'], { cwd: folder, timeoutMs: TIMEOUT_MS })
    .catch(() => undefined)
  if (asked?.exitCode === 0) return { state: 'free', stamp }
  if (asked?.exitCode === 1) return { state: 'held', stamp }
  return last.stamp === stamp ? last : { state: 'unknown' }
}

import path from 'node:path'
import { type Context, raiseClassic } from '../agent/context.ts'
import { attempt, type SyncPromise } from '../kernel/loop/sync-promise.ts'

const PERIOD_MS = 500

/**
 * Raises `classic.FileChanged` for the `watchPaths` that `classic.SessionStart` answered. It asks the world's files on
 * the world's clock, so it works in any world, and only while a mod listens.
 */
export class WatchedPaths {
  /** What each path looked like last. Unset where it was absent. */
  #stamps = new Map<string, string | undefined>()
  #cancel: (() => void) | undefined

  constructor(private readonly host: Context) {
    host.kernel.trace.listen(() => this.#arm(), ['load'])
  }

  async watch(paths: readonly string[] = []): Promise<void> {
    const stamps = new Map<string, string | undefined>()
    for (const given of paths) {
      const file = path.resolve(this.host.cwd, given)
      stamps.set(file, await this.#stampOf(file))
    }
    this.#stamps = stamps
    this.#arm()
  }

  stop(): void {
    this.#stamps.clear()
    this.#cancel?.()
  }

  #arm(): void {
    const { kernel, world } = this.host
    if (this.#cancel || this.#stamps.size === 0 || !kernel.isHooked('classic.FileChanged')) return
    this.#cancel = world.clock.after(PERIOD_MS, () => {
      this.#cancel = undefined
      for (const file of this.#stamps.keys()) this.#stampOf(file).map(stamp => this.#note(file, stamp))
      this.#arm()
    })
  }

  #note(file: string, stamp: string | undefined): void {
    const before = this.#stamps.get(file)
    if (stamp === before || !this.#stamps.has(file)) return
    this.#stamps.set(file, stamp)
    const event = stamp === undefined ? 'unlink' : before === undefined ? 'add' : 'change'
    void raiseClassic(this.host, 'FileChanged', { file_path: file, event }, {})
  }

  #stampOf(file: string): SyncPromise<string | undefined> {
    return attempt(() => this.host.world.files.stat(file)).map(
      ({ size, mtimeMs }): string | undefined => `${size} ${mtimeMs}`,
      () => undefined,
    )
  }
}

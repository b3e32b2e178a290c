import path from 'node:path'
import type { ClassicEventName, ClassicOwnFields } from 'claude-code'
import type { Context } from '../agent/context.ts'
import { attempt, type SyncPromise } from '../kernel/loop/sync-promise.ts'

const PERIOD_MS = 500

/** Tells when files change. It asks the world's files on the world's clock, and only while `event` is hooked. */
export class WatchedPaths {
  /** What each path looked like last. Unset where it was absent. */
  #stamps = new Map<string, string | undefined>()
  #cancel: (() => void) | undefined

  constructor(
    private readonly host: Context,
    private readonly event: ClassicEventName,
    private readonly onChange: (file: string, how: ClassicOwnFields['FileChanged']['event']) => void,
  ) {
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
    if (this.#cancel || this.#stamps.size === 0 || !kernel.isHooked(this.event)) return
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
    this.onChange(file, stamp === undefined ? 'unlink' : before === undefined ? 'add' : 'change')
  }

  #stampOf(file: string): SyncPromise<string | undefined> {
    return attempt(() => this.host.world.files.stat(file)).map(
      ({ size, mtimeMs }): string | undefined => `${size} ${mtimeMs}`,
      () => undefined,
    )
  }
}

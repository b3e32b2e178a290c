import fs from 'node:fs'
import path from 'node:path'
import { setImmediate, setTimeout } from 'node:timers/promises'
import { decodeText } from '../../base/decode.ts'
import { writeWhole } from '../../base/write-file.ts'
import type { ModStore, Store } from '../world.ts'
import { DamagedStore, formatStore, parseStore } from './store-file.ts'

/** A lock this old was left by a process that died. A live one holds it for milliseconds. */
const STALE_LOCK_MS = 4_000
const RETRY_MS = 8

interface Job {
  readonly isRead: boolean
  /** Runs the edit, and gives what tells the caller once the result is safe on disk. */
  run(modStore: ModStore): () => void
  reject(error: unknown): void
}

/** Enough of a store's first line to hold its version. */
const HEAD_BYTES = 64

const ignore = (): void => {}

const copyOf = ({ version, entries }: ModStore): ModStore => ({ version, entries: new Map(entries) })

/** Tells one content from the next. Two writes can share a size, a time and an inode, but never a version. */
function stampOf(handle: number): string {
  const { ino, size, mtimeMs, ctimeMs } = fs.fstatSync(handle)
  const head = Buffer.alloc(HEAD_BYTES)
  fs.readSync(handle, head, 0, HEAD_BYTES, 0)
  return [ino, size, mtimeMs, ctimeMs, head.toString('latin1')].join()
}

function withOpen<T>(file: string, use: (handle: number) => T): T {
  const handle = fs.openSync(file, 'r')
  try {
    return use(handle)
  } finally {
    fs.closeSync(handle)
  }
}

/** One file per mod, replaced whole under a lock. Changes that queue up together share one write. */
export class RealStore implements Store {
  readonly #queues = new Map<string, Job[]>()
  /** By file, what it held when last read or written. These stores are never changed. */
  readonly #known = new Map<string, { readonly stamp: string; readonly modStore: ModStore }>()
  readonly #swept = new Set<string>()
  readonly #working = new Set<Promise<void>>()

  constructor(
    private readonly folder: string,
    private readonly warn: (text: string) => void,
  ) {}

  read(mod: string): Promise<Readonly<ModStore>> {
    return this.#enqueue(mod, true, modStore => modStore)
  }

  change<T>(mod: string, edit: (modStore: ModStore) => T): Promise<T> {
    return this.#enqueue(mod, false, edit)
  }

  flushed(): Promise<unknown> {
    return Promise.all(this.#working)
  }

  #enqueue<T>(mod: string, isRead: boolean, edit: (modStore: ModStore) => T): Promise<T> {
    return new Promise((resolve, reject) => {
      const run = (modStore: ModStore): (() => void) => {
        try {
          const result = edit(modStore)
          return () => resolve(result)
        } catch (error) {
          return () => reject(error)
        }
      }
      const queue = this.#queues.get(mod) ?? []
      queue.push({ isRead, run, reject })
      if (this.#queues.has(mod)) return
      this.#queues.set(mod, queue)
      const work = this.#drain(mod, queue).finally(() => this.#working.delete(work))
      this.#working.add(work)
    })
  }

  async #drain(mod: string, queue: Job[]): Promise<void> {
    const file = path.join(this.folder, `${encodeURIComponent(mod).replaceAll('*', '%2A')}.json`)
    await setImmediate()
    while (queue.length > 0) {
      const jobs = queue.splice(0)
      try {
        const answers =
          (jobs.every(job => job.isRead) && this.#readOnly(file, jobs)) || (await this.#underLock(file, jobs))
        for (const answer of answers) answer()
      } catch (error) {
        for (const job of jobs) job.reject(error)
      }
    }
    this.#queues.delete(mod)
  }

  #load(file: string): ModStore {
    if (!fs.existsSync(file)) return { version: 0, entries: new Map() }
    return withOpen(file, handle => {
      const stamp = stampOf(handle)
      const known = this.#known.get(file)
      if (known?.stamp === stamp) return known.modStore
      const modStore = parseStore(decodeText(fs.readFileSync(handle)), file)
      this.#known.set(file, { stamp, modStore })
      return modStore
    })
  }

  /** A reader needs no lock, since a write replaces the file whole. Setting a damaged file aside does need it. */
  #readOnly(file: string, jobs: Job[]): (() => void)[] | undefined {
    // One with a hard link is written in place, and could be met half done.
    if ((fs.statSync(file, { throwIfNoEntry: false })?.nlink ?? 1) > 1) return undefined
    try {
      const modStore = this.#load(file)
      return jobs.map(job => job.run(modStore))
    } catch (error) {
      if (error instanceof DamagedStore) return undefined
      throw error
    }
  }

  async #underLock(file: string, jobs: Job[]): Promise<(() => void)[]> {
    const { default: lockfile } = await import('proper-lockfile')
    // With only the library listening, a write past `ulimit -f` would end the process instead of failing.
    process.off('SIGXFSZ', ignore).on('SIGXFSZ', ignore)
    fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 })
    let unlock: (() => void) | undefined
    while (!unlock) {
      try {
        unlock = lockfile.lockSync(file, { realpath: false, stale: STALE_LOCK_MS })
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error
        await setTimeout(Math.random() * RETRY_MS)
      }
    }
    // Nothing is awaited while the lock is held, so a runaway mod cannot make it go stale.
    try {
      this.#sweep(file)
      const before = this.#loadOrSetAside(file)
      const modStore = copyOf(before)
      // A read is answered later, and must not see the changes queued behind it.
      const answers = jobs.map(job => job.run(job.isRead ? copyOf(modStore) : modStore))
      if (modStore.version !== before.version) {
        writeWhole(file, formatStore(modStore), { isPrivate: true, flush: true })
        this.#known.set(file, { stamp: withOpen(file, stampOf), modStore })
      }
      return answers
    } finally {
      unlock()
    }
  }

  /** Removes the half-written copies that killed writers left. Under the lock, none can be a live writer's. */
  #sweep(file: string): void {
    if (this.#swept.has(file)) return
    this.#swept.add(file)
    for (const name of fs.readdirSync(this.folder)) {
      if (name.replace(/\.\d+~?$/, '.') === `${path.basename(file)}.`) fs.rmSync(path.join(this.folder, name))
    }
  }

  #loadOrSetAside(file: string): ModStore {
    try {
      return this.#load(file)
    } catch (error) {
      if (!(error instanceof DamagedStore)) throw error
      const aside = `${file}.damaged-${Date.now()}`
      fs.renameSync(file, aside)
      this.warn(
        `the store ${file} is damaged (${error.message}). It is kept as ${aside}, and the mod starts with an empty one`,
      )
      return this.#load(file)
    }
  }
}

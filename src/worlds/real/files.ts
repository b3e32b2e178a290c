import { constants, type Stats } from 'node:fs'
import fs from 'node:fs/promises'
import path from 'node:path'
import { copyWhole, writeWhole } from '../../base/write-file.ts'
import { type FileFacts, type Files, factsOf } from '../world.ts'

const READ_STEP = 64 * 1024
const COARSEST_CLOCK_MS = 2000

const makeFolderFor = (file: string, isShared = false): Promise<unknown> =>
  fs.mkdir(path.dirname(file), { recursive: true, mode: isShared ? 0o777 : 0o700 })

const statIfThere = (file: string): Promise<Stats | undefined> => fs.stat(file).catch(() => undefined)

/** A file's version is its size and time, and a file system's clock can stand still between two writes. */
async function dateAfter(file: string, earlierMs: number): Promise<void> {
  const { atime, mtimeMs } = await fs.stat(file)
  const hasStoodStill = mtimeMs <= earlierMs && earlierMs - mtimeMs < COARSEST_CLOCK_MS
  if (hasStoodStill) await fs.utimes(file, atime, (earlierMs + 1) / 1000).catch(() => {})
}

export class RealFiles implements Files {
  #changes: Promise<unknown> = Promise.resolve()

  /** Every change asked for so far is done. */
  flushed(): Promise<unknown> {
    return this.#changes
  }

  async read(file: string, offset: number, length: number): Promise<Uint8Array> {
    await this.#changes
    // Without O_NONBLOCK a pipe with no writer would hold one of Node's few I/O threads for ever.
    const handle = await fs.open(file, constants.O_RDONLY | constants.O_NONBLOCK)
    try {
      const pieces: Buffer[] = []
      // The size is only a hint: files grow, and those under /proc claim to be empty.
      const step = Math.max((await handle.stat()).size - offset, READ_STEP)
      for (let taken = 0; taken < length; ) {
        const piece = Buffer.allocUnsafe(Math.min(step, length - taken))
        const { bytesRead } = await handle.read(piece, 0, piece.length, offset + taken)
        if (bytesRead === 0) break
        pieces.push(piece.subarray(0, bytesRead))
        taken += bytesRead
      }
      return Buffer.concat(pieces)
    } finally {
      await handle.close()
    }
  }

  write(file: string, bytes: Uint8Array, { isShared = false } = {}): Promise<void> {
    return this.#inOrder(async () => {
      const old = await statIfThere(file)
      // A pipe with no reader must fail, not wait.
      if (old && !old.isFile()) return fs.writeFile(file, bytes, { flag: constants.O_WRONLY | constants.O_NONBLOCK })
      // If the folder cannot be made, the write says why in its own terms.
      if (!old) await makeFolderFor(file, isShared).catch(() => {})
      writeWhole(file, bytes, { isPrivate: !isShared })
      if (old?.size === bytes.length) await dateAfter(file, old.mtimeMs)
    })
  }

  rename(from: string, to: string): Promise<void> {
    return this.#move(from, to, fs.rename)
  }

  copy(from: string, to: string): Promise<void> {
    return this.#move(from, to, async () => {
      // Opening a pipe waits for its other end, and every later call would wait behind it.
      const odd = (await Promise.all([from, to].map(statIfThere))).find(stats => stats && !stats.isFile())
      if (odd) throw Object.assign(new Error('not a regular file'), { code: odd.isDirectory() ? 'EISDIR' : 'EINVAL' })
      await copyWhole(from, to)
    })
  }

  makeFolder(folder: string): Promise<void> {
    return this.#inOrder(async () => void (await fs.mkdir(folder, { recursive: true, mode: 0o700 })))
  }

  remove(file: string): Promise<void> {
    return this.#inOrder(async () => ((await fs.lstat(file)).isDirectory() ? fs.rmdir(file) : fs.unlink(file)))
  }

  async list(folder: string): Promise<(FileFacts & { name: string })[]> {
    await this.#changes
    const describe = async (name: string): Promise<(FileFacts & { name: string })[]> => {
      // An entry can go between the listing and the look at it.
      const stats = await fs.lstat(path.join(folder, name)).catch(() => undefined)
      return stats ? [{ name, ...factsOf(stats, stats.isSymbolicLink()) }] : []
    }
    return (await Promise.all((await fs.readdir(folder)).map(describe))).flat()
  }

  async stat(file: string): Promise<FileFacts> {
    await this.#changes
    const own = await fs.lstat(file)
    return own.isSymbolicLink() ? factsOf(await fs.stat(file), true) : factsOf(own, false)
  }

  async lstat(file: string): Promise<FileFacts> {
    const own = await fs.lstat(file)
    return factsOf(own, own.isSymbolicLink())
  }

  realPath(file: string): Promise<string> {
    return fs.realpath(file)
  }

  #move(from: string, to: string, move: (from: string, to: string) => Promise<void>): Promise<void> {
    return this.#inOrder(async () => {
      // First, so that a missing source leaves no folder behind.
      await fs.lstat(from)
      await makeFolderFor(to)
      await move(from, to)
    })
  }

  /** Mods often do not await a write. Run side by side, two writes to one file would interleave. */
  #inOrder(change: () => Promise<void>): Promise<void> {
    const done = this.#changes.then(change)
    this.#changes = done.catch(() => {})
    return done
  }
}

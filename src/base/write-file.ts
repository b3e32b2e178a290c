// Every file that tickover writes goes through here. It lands whole or keeps its old content, and keeps its mode, its
// owner and its links. The libraries for this replace the file in every case, which cuts a hard link.
import fs from 'node:fs'
import path from 'node:path'

export interface WriteOptions {
  /** A new file is its owner's alone. */
  readonly isPrivate?: boolean
  /** The content is on the disk before it takes the place of the old. */
  readonly flush?: boolean
}

/** The folder is closed to us, the owner is another, or the file is a mount. It may still take a write. */
const CANNOT_REPLACE = ['EACCES', 'EPERM', 'EROFS', 'EBUSY', 'EXDEV']
/** These look like files, but stand for a stream or a setting. */
const SYSTEM_PATH = /^\/(dev\/(stdout$|stderr$|fd\/)|proc\/|sys\/)/
/** With a suffix, a longer name could pass the file system's limit. */
const LONG_NAME_BYTES = 200

const cannotReplace = (error: unknown): boolean => CANNOT_REPLACE.includes((error as NodeJS.ErrnoException).code ?? '')

/** Where a path leads, even through a link to a file that is not there yet. */
function destinationOf(file: string): string {
  try {
    return fs.realpathSync.native(file)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error
    const place = path.join(destinationOf(path.dirname(file)), path.basename(file))
    if (!fs.lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) return place
    const link = fs.readlinkSync(place)
    // Not `path.resolve`, which would fold a `..` away before the links ahead of it are followed.
    return destinationOf(path.isAbsolute(link) ? link : `${path.dirname(place)}${path.sep}${link}`)
  }
}

/** The next content of a file, kept beside it until all of it is there. */
class Draft {
  readonly file: string
  readonly #target: string

  constructor(
    target: string,
    private readonly old: fs.Stats | undefined,
  ) {
    this.#target = destinationOf(target)
    // A rename would replace a read-only file.
    if (old) fs.accessSync(this.#target, fs.constants.W_OK)
    const name = path.basename(this.#target)
    const stem = Buffer.byteLength(name) < LONG_NAME_BYTES ? name : 'tickover'
    this.file = path.join(path.dirname(this.#target), `${stem}.${process.pid}${process.hrtime.bigint()}~`)
  }

  commit(): void {
    if (this.old) {
      const { uid, gid, mode } = fs.statSync(this.file)
      if (uid !== this.old.uid || gid !== this.old.gid) fs.chownSync(this.file, this.old.uid, this.old.gid)
      if (mode !== this.old.mode) fs.chmodSync(this.file, this.old.mode)
    }
    fs.renameSync(this.file, this.#target)
  }

  discard(): void {
    fs.rmSync(this.file, { force: true })
  }
}

function writeAt(handle: number, bytes: Uint8Array, from: number, to: number): void {
  for (let at = from; at < to; ) at += fs.writeSync(handle, bytes, at, to - at, at)
}

/** For a file that cannot be replaced. It grows first, so that a full disk is met before any old byte changes. */
function overwrite(file: string, bytes: Uint8Array): void {
  const handle = fs.openSync(file, 'r+')
  try {
    const old = fs.readFileSync(handle)
    const shared = Math.min(old.length, bytes.length)
    try {
      writeAt(handle, bytes, shared, bytes.length)
      writeAt(handle, bytes, 0, shared)
    } catch (error) {
      fs.ftruncateSync(handle, old.length)
      writeAt(handle, old, 0, shared)
      throw error
    }
    fs.ftruncateSync(handle, bytes.length)
  } finally {
    fs.closeSync(handle)
  }
}

export function writeWhole(file: string, content: string | Uint8Array, { isPrivate, flush }: WriteOptions = {}): void {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content
  const old = fs.statSync(file, { throwIfNoEntry: false })
  // A device or a pipe has no content to keep.
  if (old && (!old.isFile() || SYSTEM_PATH.test(file))) fs.writeFileSync(file, bytes, { flag: 'a' })
  else if (old && old.nlink > 1) overwrite(file, bytes)
  else {
    const draft = new Draft(file, old)
    try {
      fs.writeFileSync(draft.file, bytes, { flag: 'wx', mode: old || isPrivate ? 0o600 : 0o666, flush })
      draft.commit()
    } catch (error) {
      draft.discard()
      if (!old || !cannotReplace(error)) throw error
      overwrite(file, bytes)
    }
  }
}

/** Opens the file only once its first piece is wanted. */
async function* piecesOf(file: string): AsyncGenerator<Buffer> {
  yield* fs.createReadStream(file, { highWaterMark: 2 ** 20 })
}

/** As `writeWhole` of a private file, from a regular file of any size, whose modification time the copy takes. */
export async function copyWhole(from: string, to: string): Promise<void> {
  const { atime, mtimeMs } = fs.statSync(from)
  const old = fs.statSync(to, { throwIfNoEntry: false })
  if (old && old.nlink > 1) overwrite(to, await fs.promises.readFile(from))
  else {
    const draft = new Draft(to, old)
    try {
      await fs.promises.writeFile(draft.file, piecesOf(from), { flag: 'wx', mode: 0o600 })
      draft.commit()
    } catch (error) {
      draft.discard()
      if (!old || !cannotReplace(error)) throw error
      overwrite(to, await fs.promises.readFile(from))
    }
  }
  // Only a file's owner may set its time, and the copy is made by now.
  await fs.promises.utimes(to, atime, mtimeMs / 1000).catch(() => {})
}

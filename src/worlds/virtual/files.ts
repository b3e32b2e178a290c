import fs from 'node:fs'
import path from 'node:path'
import type { Clock } from '../../kernel/loop/clock.ts'
import { inputFiles, isInside } from '../../plugin/files.ts'
import { type FileFacts, type Files, factsOf } from '../world.ts'

type FileEntry =
  { kind: 'file'; bytes: Uint8Array; mtimeMs: number } | { kind: 'dir'; mtimeMs: number } | { kind: 'gone' }

const MAX_REMEMBERED = 10_000

/** It has no stack, which would cost a poller that looks for a missing file more than the rest of its call. */
function failure(code: string, file: string): Error {
  const { stackTraceLimit } = Error
  Error.stackTraceLimit = 0
  const error = Object.assign(new Error(`${code}: ${file}`), { code })
  Error.stackTraceLimit = stackTraceLimit
  return error
}

/** Changes live in memory. What was never changed is read from the disk, within the `readable` folders only. */
export class VirtualFiles implements Files {
  /** Grows with each change, so that what was worked out from the files can be kept until then. */
  revision = 0
  /** By folder, then by name. A removal stays as `gone`, to hide what the disk has there. */
  readonly #changes = new Map<string, Map<string, FileEntry>>()
  /** A poller asks about the same few paths thousands of times. */
  readonly #diskFacts = new Map<string, FileFacts | undefined>()
  /** By file: lines that nobody has asked for yet. */
  readonly #unmade = new Map<string, { lines: (() => string)[]; mtimeMs: number }>()

  constructor(
    private readonly clock: Clock,
    private readonly readable: readonly string[],
  ) {
    for (const folder of readable) this.makeFolder(path.dirname(folder))
  }

  read(file: string, offset: number, length: number): Uint8Array {
    const { kind, size } = this.stat(file)
    // A pipe or a device would hold up the whole run.
    if (kind !== 'file') throw failure(kind === 'dir' ? 'EISDIR' : 'EINVAL', file)
    const entry = this.#entry(file)
    if (entry?.kind === 'file') return entry.bytes.subarray(offset, offset + length)
    const bytes = new Uint8Array(Math.max(0, Math.min(length, size - offset)))
    inputFiles.add(file)
    const handle = fs.openSync(file, 'r')
    try {
      return bytes.subarray(0, fs.readSync(handle, bytes, 0, bytes.length, offset))
    } finally {
      fs.closeSync(handle)
    }
  }

  write(file: string, bytes: Uint8Array): void {
    if (this.#find(file)?.kind === 'dir') throw failure('EISDIR', file)
    this.makeFolder(path.dirname(file))
    this.#set(file, { kind: 'file', bytes, mtimeMs: this.clock.now() })
  }

  /** The line is not made until the file is looked at. It is dropped if something else is in the file's way. */
  appendLine(file: string, line: () => string): void {
    const lines = this.#unmade.get(file)?.lines ?? []
    try {
      if (lines.length === 0 && this.#entry(file)?.kind !== 'file') this.write(file, this.#bytesIfAny(file))
    } catch {
      return
    }
    this.revision++
    lines.push(line)
    this.#unmade.set(file, { lines, mtimeMs: this.clock.now() })
  }

  isFolder(folder: string): boolean {
    return this.#find(folder)?.kind === 'dir'
  }

  rename(from: string, to: string): void {
    this.copy(from, to)
    if (from !== to) this.remove(from)
  }

  copy(from: string, to: string): void {
    this.write(to, this.read(from, 0, Number.POSITIVE_INFINITY))
  }

  remove(file: string): void {
    const { kind, isLink } = this.stat(file)
    if (kind === 'dir' && !isLink && this.list(file).length > 0) throw failure('ENOTEMPTY', file)
    this.revision++
    if (this.#isOnDisk(file)) this.#set(file, { kind: 'gone' })
    else this.#changes.get(path.dirname(file))?.delete(path.basename(file))
  }

  list(folder: string): (FileFacts & { name: string })[] {
    if (this.stat(folder).kind !== 'dir') throw failure('ENOTDIR', folder)
    const changed = this.#changes.get(folder) ?? new Map<string, FileEntry>()
    const unchanged = this.#namesOnDisk(folder).filter(name => !changed.has(name))
    return [
      ...unchanged.map(name => {
        const stats = fs.lstatSync(path.join(folder, name))
        return { name, ...factsOf(stats, stats.isSymbolicLink()) }
      }),
      ...[...changed.keys()].flatMap(name => {
        const facts = this.#find(path.join(folder, name))
        return facts ? [{ name, ...facts }] : []
      }),
    ]
  }

  stat(file: string): FileFacts {
    const facts = this.#find(file)
    if (facts) return facts
    let ancestor = path.dirname(file)
    while (!this.#find(ancestor)) ancestor = path.dirname(ancestor)
    throw failure(this.#find(ancestor)?.kind === 'dir' ? 'ENOENT' : 'ENOTDIR', file)
  }

  realPath(file: string): string {
    this.stat(file)
    return this.#entry(file) || !this.#isOnDisk(file) ? file : fs.realpathSync.native(file)
  }

  /** Makes a folder and those above it. */
  makeFolder(folder: string): void {
    const kind = this.#find(folder)?.kind
    if (kind === 'dir') return
    if (kind) throw failure('ENOTDIR', folder)
    this.makeFolder(path.dirname(folder))
    this.#set(folder, { kind: 'dir', mtimeMs: this.clock.now() })
  }

  #bytesIfAny(file: string): Uint8Array {
    return this.#find(file) ? this.read(file, 0, Number.POSITIVE_INFINITY) : new Uint8Array()
  }

  #makeLines(file: string): void {
    const unmade = this.#unmade.get(file)
    if (!unmade) return
    this.#unmade.delete(file)
    const old = this.#bytesIfAny(file)
    const start = old.length > 0 && old.at(-1) !== 0x0a ? '\n' : ''
    const added = Buffer.from(`${start}${unmade.lines.map(line => line()).join('\n')}\n`)
    this.#set(file, { kind: 'file', bytes: Buffer.concat([old, added]), mtimeMs: unmade.mtimeMs })
  }

  #find(file: string): FileFacts | undefined {
    this.#makeLines(file)
    const entry = this.#entry(file)
    if (entry?.kind === 'gone') return undefined
    if (entry) {
      const size = entry.kind === 'file' ? entry.bytes.length : 0
      return { kind: entry.kind, size, mtimeMs: entry.mtimeMs, isLink: false }
    }
    if (this.#diskFacts.size > MAX_REMEMBERED) this.#diskFacts.clear()
    if (!this.#diskFacts.has(file)) this.#diskFacts.set(file, this.#askDisk(file))
    return this.#diskFacts.get(file)
  }

  #askDisk(file: string): FileFacts | undefined {
    if (path.dirname(file) === file) return { kind: 'dir', size: 0, mtimeMs: 0, isLink: false }
    if (!this.#isOnDisk(file)) return undefined
    return factsOf(fs.statSync(file), fs.lstatSync(file).isSymbolicLink())
  }

  #namesOnDisk(folder: string): string[] {
    if (this.#isOnDisk(folder)) return this.#entry(folder) ? [] : fs.readdirSync(folder)
    const roots = this.readable.filter(root => path.dirname(root) === folder && fs.existsSync(root))
    return [...new Set(roots.map(root => path.basename(root)))]
  }

  /** A link that leads out of its readable folder leads nowhere. */
  #isOnDisk(file: string): boolean {
    // The innermost, so that a mod's folder is a boundary even inside the working folder.
    const [root] = this.readable.filter(folder => isInside(folder, file)).sort((a, b) => b.length - a.length)
    if (root === undefined) return false
    try {
      return isInside(fs.realpathSync.native(root), fs.realpathSync.native(file))
    } catch {
      return false
    }
  }

  #entry(file: string): FileEntry | undefined {
    return this.#changes.get(path.dirname(file))?.get(path.basename(file))
  }

  #set(file: string, entry: FileEntry): void {
    this.revision++
    const folder = path.dirname(file)
    this.#changes.set(folder, (this.#changes.get(folder) ?? new Map()).set(path.basename(file), entry))
  }
}

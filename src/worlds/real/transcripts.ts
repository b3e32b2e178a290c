import fs from 'node:fs'
import path from 'node:path'
import { messageOf } from '../../base/errors.ts'
import type { TranscriptFiles } from '../world.ts'

const NEWLINE = 0x0a

function endsMidLine(handle: number): boolean {
  const { size } = fs.fstatSync(handle)
  const last = Buffer.alloc(1)
  return size > 0 && fs.readSync(handle, last, 0, 1, size - 1) === 1 && last[0] !== NEWLINE
}

function textIn(file: string): string | undefined {
  return fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file, 'utf8').trim() : undefined
}

function branchAt(folder: string): string {
  const dotGit = path.join(folder, '.git')
  // In a worktree or a submodule, `.git` is a file that names the real folder.
  const gitDir = path.resolve(folder, textIn(dotGit)?.replace(/^gitdir: /, '') ?? dotGit)
  const head = textIn(path.join(gitDir, 'HEAD'))
  if (head === undefined && path.dirname(folder) !== folder) return branchAt(path.dirname(folder))
  return /^ref: refs\/heads\/(.+)/.exec(head ?? '')?.[1] ?? 'HEAD'
}

/** Lines are written at once, so that the next hook can read them and a kill loses none. */
export class RealTranscripts implements TranscriptFiles {
  /** By file: whole lines that the disk has refused so far. They go ahead of the next ones. */
  readonly #unwritten = new Map<string, Buffer[]>()

  constructor(
    readonly folder: string,
    private readonly warn: (text: string) => void,
  ) {}

  append(file: string, line: () => string): void {
    const waiting = this.#unwritten.get(file)
    const lines = waiting ?? []
    lines.push(Buffer.from(`${line()}\n`))
    const fault = this.#write(file, lines)
    if (fault && !waiting) this.warn(`cannot add to the transcript ${file}, and will try again: ${fault}`)
  }

  read(file: string): AsyncIterable<Uint8Array> {
    return fs.createReadStream(file)
  }

  list(folder: string): { name: string; mtimeMs: number }[] {
    return (fs.existsSync(folder) ? fs.readdirSync(folder) : []).flatMap(name => {
      const stats = fs.statSync(path.join(folder, name), { throwIfNoEntry: false })
      return stats?.isFile() ? [{ name, mtimeMs: stats.mtimeMs }] : []
    })
  }

  branchAt(folder: string): string {
    try {
      return branchAt(folder)
    } catch {
      return 'HEAD'
    }
  }

  /** The last try at what was refused. */
  close(): void {
    for (const [file, lines] of [...this.#unwritten]) {
      const fault = this.#write(file, lines)
      if (fault) this.warn(`the transcript ${file} lacks its last ${lines.length} lines: ${fault}`)
    }
    this.#unwritten.clear()
  }

  /** Takes from `lines` those that it writes. Gives the reason if any are left. */
  #write(file: string, lines: Buffer[]): string | undefined {
    try {
      fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 })
      const handle = fs.openSync(file, 'a+', 0o600)
      try {
        // Half a line, left by a kill or a full disk, must not spoil the next one.
        if (endsMidLine(handle)) fs.appendFileSync(handle, '\n')
        for (; lines[0]; lines.shift()) fs.appendFileSync(handle, lines[0])
      } finally {
        fs.closeSync(handle)
      }
      this.#unwritten.delete(file)
      return undefined
    } catch (error) {
      this.#unwritten.set(file, lines)
      return messageOf(error)
    }
  }
}

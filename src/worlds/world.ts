import type { Stats } from 'node:fs'
import type { Clock } from '../kernel/loop/clock.ts'
import type { MaybeAsync } from '../kernel/loop/sync-promise.ts'
import type { Mcp } from './mcp.ts'
import type { Model } from './model.ts'

/** Everything beneath the chain. The real world is the machine; the virtual one is memory and a script. */
export interface World {
  readonly clock: Clock
  readonly files: Files
  readonly processes: Processes
  readonly network: Network
  readonly mcp: Mcp
  readonly store: Store
  readonly transcripts: TranscriptFiles
  /** Absent where there is no key and no script. */
  readonly model: Model | undefined
  /** The session's own copy of the environment. `$.env.set` writes here, and children inherit it. */
  readonly env: Record<string, string | undefined>
  readonly machine: Machine
  randomUUID(): string
  /** The image, no larger than a model takes. Fails for bytes that are none of `IMAGE_FORMATS`. */
  fitImage(bytes: Uint8Array): MaybeAsync<FittedImage>
}

export const IMAGE_FORMATS: readonly string[] = ['png', 'jpeg', 'gif', 'webp']

export interface ImageSize {
  readonly width: number
  readonly height: number
}

export interface FittedImage {
  readonly bytes: Uint8Array
  readonly format: string
  readonly size: ImageSize
  readonly originalSize: ImageSize
}

export interface Machine {
  readonly platform: NodeJS.Platform
  /** The person's home folder. */
  readonly home: string
  /** Each plugin has a folder of its own in it. */
  readonly dataFolder: string
  readonly pid: number
  /** As `uname` gives them. */
  uname(): { sysname: string; release: string; machine: string }
}

export interface FileFacts {
  readonly kind: 'file' | 'dir' | 'other'
  readonly size: number
  readonly mtimeMs: number
  readonly isLink: boolean
}

export function factsOf(stats: Stats, isLink: boolean): FileFacts {
  const kind = stats.isFile() ? 'file' : stats.isDirectory() ? 'dir' : 'other'
  return { kind, size: stats.size, mtimeMs: stats.mtimeMs, isLink }
}

/** Paths are absolute. A failure carries a `code` such as `ENOENT`. */
export interface Files {
  /** At most `length` bytes from `offset`. */
  read(path: string, offset: number, length: number): MaybeAsync<Uint8Array>
  /**
   * `write`, `rename` and `copy` make the folders that they need. What is new is its owner's alone, except after a
   * `write` that `isShared`.
   */
  write(path: string, bytes: Uint8Array, options?: { readonly isShared?: boolean }): MaybeAsync<void>
  rename(from: string, to: string): MaybeAsync<void>
  copy(from: string, to: string): MaybeAsync<void>
  /** With those above it. Absent where a write is all that makes a folder. */
  makeFolder?(path: string): MaybeAsync<void>
  /** Removes a file, a link or an empty folder. */
  remove(path: string): MaybeAsync<void>
  /** In any order. Links are not followed. */
  list(path: string): MaybeAsync<(FileFacts & { name: string })[]>
  /** Links are followed. */
  stat(path: string): MaybeAsync<FileFacts>
  /** Of a link itself. Absent where the world has no links that lead nowhere. */
  lstat?(path: string): MaybeAsync<FileFacts>
  realPath(path: string): MaybeAsync<string>
}

export interface ProcessRequest {
  readonly argv: readonly string[]
  readonly cwd: string
  readonly env: Readonly<Record<string, string | undefined>>
  /** Written to its input, which is then closed unless `keepsInputOpen`. */
  readonly input: string
  readonly keepsInputOpen?: true
}

/** Ends with exactly one `exit` or `error`. */
export interface ProcessListener {
  output(stream: 'stdout' | 'stderr', text: string): void
  /** Where set, a world that has the bytes gives them here in place of `output`. */
  bytes?(stream: 'stdout' | 'stderr', bytes: Uint8Array): void
  exit(code: number | null, signal: string | null): void
  /** It could not start. */
  error(error: Error): void
}

export interface RunningProcess {
  readonly pid?: number | undefined
  /** Ends it and everything that it started: with SIGTERM, so that it can clean up, and soon after with SIGKILL. */
  kill(): void
  signal(name: NodeJS.Signals, to: 'child' | 'group'): void
  /** For an input that was kept open. Done when the pipe has taken the bytes. */
  write(bytes: Uint8Array): MaybeAsync<void>
  endInput(): void
  /** Holds back its output, or lets it flow again. */
  setPaused(isPaused: boolean): void
}

export interface Processes {
  start(request: ProcessRequest, listener: ProcessListener): RunningProcess
}

export interface HttpRequest {
  readonly url: string
  readonly method: string
  readonly headers: Readonly<Record<string, string>>
  readonly body: string | Uint8Array | undefined
  readonly redirect: 'follow' | 'manual'
  /** A Unix socket to go over, in place of the address's host. */
  readonly socketPath?: string | undefined
  readonly signal: AbortSignal
}

export interface HttpReply {
  readonly status: number
  readonly headers: Record<string, string>
  readonly body: Iterable<Uint8Array> | AsyncIterable<Uint8Array>
}

export interface Network {
  request(request: HttpRequest): MaybeAsync<HttpReply>
}

/** Where conversations are kept. Paths are absolute. */
export interface TranscriptFiles {
  /** It holds a folder for each project. */
  readonly folder: string
  /** Never fails: the person is told of trouble. `line` may be called as late as the first read. */
  append(path: string, line: () => string): void
  read(path: string): Iterable<Uint8Array> | AsyncIterable<Uint8Array>
  /** Its files, or none if it is not there. */
  list(folder: string): { readonly name: string; readonly mtimeMs: number }[]
  /** For a line's `gitBranch`. `HEAD` where no branch is checked out. */
  branchAt(folder: string): string
}

/** One mod's stored values. */
export interface ModStore {
  /** The version of the latest write. It only rises, so a key that is deleted and set again gets a new one. */
  version: number
  readonly entries: Map<string, { readonly json: string; readonly version: number }>
}

export interface Store {
  read(mod: string): MaybeAsync<Readonly<ModStore>>
  /** Runs `edit` with no other writer in between, and keeps the mod's store if its version moved. */
  change<T>(mod: string, edit: (modStore: ModStore) => T): MaybeAsync<T>
}

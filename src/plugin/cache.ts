// Keeps compiled programs between runs, so that a run over unchanged files loads no parser.
import fs from 'node:fs'
import path from 'node:path'
import manifest from '../../package.json' with { type: 'json' }
import { debugging } from '../base/debugging.ts'
import { homeFolder } from '../base/home.ts'
import { entry } from '../base/maps.ts'
import { writeWhole } from '../base/write-file.ts'
import type { Program } from './program.ts'
import { SavedSources, type Seen, type Sources } from './sources.ts'

/** Plain data, but for each module's `locate`. */
interface Compiled {
  readonly program: Program
  readonly clients?: Readonly<Record<string, Program>>
}

interface Entry<T> {
  readonly key: string
  readonly seen: Seen
  readonly compiled: T
}

export const CACHE_LIMITS = { entries: 500, bytes: 64 * 2 ** 20, entryCharacters: 4 * 2 ** 20 }
const NEW_ENTRIES_PER_PRUNING = 50

/** The name of a file of the bundle has a hash of all the code that it imports, which tells builds apart. */
const BUILD = [manifest.version, import.meta.filename]

/** FNV-1a, as `node:crypto` is slow to load. An entry holds its whole key, so a collision is only a miss. */
function fileNameOf(key: string): string {
  let hash = 0x811c9dc5
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193)
  return `${(hash >>> 0).toString(16)}.json`
}

/** Few runs ask where a piece of code came from, and the first that does compiles again to find out. */
function withLocators<T extends Compiled>(saved: T, compile: () => T): T {
  let fresh: T | undefined
  const restored = new Map<string, Program>()
  const restore = (program: Program, among: (compiled: T) => Program | undefined): Program =>
    entry(restored, program.entry, () => ({
      ...program,
      modules: program.modules.map((module, index) => ({
        ...module,
        locate(line, column) {
          fresh ??= compile()
          return among(fresh)?.modules[index]?.locate(line, column) ?? { file: module.file }
        },
      })),
    }))
  const program = restore(saved.program, compiled => compiled.program)
  if (!saved.clients) return { ...saved, program }
  const clients = Object.entries(saved.clients).map(([name, own]) => [name, restore(own, all => all.clients?.[name])])
  return { ...saved, program, clients: Object.fromEntries(clients) }
}

/** A folder of entries. Whatever goes wrong with one is a miss, and never fails the run. */
export class CompileCache {
  #added = 0

  constructor(private readonly folder: string) {}

  /** What `compile` gives for `sources`. `name` must hold all else that it depends on. */
  get<T extends Compiled>(sources: Sources, name: unknown, compile: (sources: Sources) => T): T {
    if (debugging.isOn) return compile(sources)
    const key = JSON.stringify([BUILD, sources.root, name])
    const file = path.join(this.folder, fileNameOf(key))
    const saved = this.#read<T>(file, key, sources)
    if (saved) return withLocators(saved.compiled, () => compile(new SavedSources(sources.root, saved.seen)))
    const compiled = compile(sources)
    this.#write(file, JSON.stringify({ key, seen: sources.seen, compiled } satisfies Entry<T>))
    return compiled
  }

  /** Entries are code that will run, and copies of the person's source. */
  #isPrivate(): boolean {
    const { uid, mode } = fs.statSync(this.folder)
    return !process.getuid || (uid === process.getuid() && (mode & 0o077) === 0)
  }

  #read<T>(file: string, key: string, sources: Sources): Entry<T> | undefined {
    try {
      if (!fs.existsSync(file) || !this.#isPrivate()) return undefined
      const saved: Entry<T> = JSON.parse(fs.readFileSync(file, 'utf8'))
      return saved.key === key && sources.isAsSeen(saved.seen) ? saved : undefined
    } catch {
      return undefined
    }
  }

  #write(file: string, text: string): void {
    try {
      fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 })
      if (text.length > CACHE_LIMITS.entryCharacters || !this.#isPrivate()) return
      if (!fs.existsSync(file) && this.#added++ % NEW_ENTRIES_PER_PRUNING === 0) this.#prune()
      writeWhole(file, text, { isPrivate: true })
    } catch {
      // The next run compiles again.
    }
  }

  /** Removes the oldest entries, and leaves room for those that come before the next pruning. */
  #prune(): void {
    const files = fs.readdirSync(this.folder).map(name => path.join(this.folder, name))
    const newestFirst = files.map(file => ({ file, ...fs.statSync(file) })).sort((a, b) => b.mtimeMs - a.mtimeMs)
    let bytes = 0
    for (const [index, { file, size }] of newestFirst.entries()) {
      bytes += size
      if (index >= CACHE_LIMITS.entries - NEW_ENTRIES_PER_PRUNING || bytes > CACHE_LIMITS.bytes) fs.rmSync(file)
    }
  }
}

/** The person's own, unless they have turned it off or have no home. */
export function openCache(env: NodeJS.ProcessEnv): CompileCache | undefined {
  try {
    return /^(0|false)$/i.test(env.TICKOVER_CACHE ?? '')
      ? undefined
      : new CompileCache(path.join(homeFolder(env), 'cache'))
  } catch {
    return undefined
  }
}

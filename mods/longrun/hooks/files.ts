// Finds a run's folder and reads its files, each only when it has changed.
import type { EngineInterface, FsEntry } from 'claude-code'
import type { FileProblem } from '../types/index.d.ts'
import { readText } from './text.ts'

/** One `$.fs.read` gives 4 MiB at most. */
const HEAD_BYTES = 4_000_000
const TAIL_BYTES = 64_000
/** A file that has looked cut short for this long was meant that way. */
const REWRITE_MS = 5 * 60_000

export const baseName = (path: string): string => path.split(/[\\/]/).findLast(part => part && part !== '.') ?? path

const join = (folder: string, name: string): string => `${folder.replace(/[\\/]+$/, '')}/${name}`

/** The `pasta` option as an absolute path. */
export async function resolveFolder($: EngineInterface, pasta: string, cwd: string): Promise<string> {
  if (/^~([\\/]|$)/.test(pasta)) {
    return join((await $.env.get('HOME')) ?? (await $.env.get('USERPROFILE')) ?? '~', pasta.slice(2))
  }
  if (/^([\\/]|[a-z]:)/i.test(pasta)) return pasta
  return pasta === '' ? cwd : join(cwd, pasta)
}

/** A folder that is not there is empty. Any other failure rejects, so that the last good reading stands. */
export async function list($: EngineInterface, folder: string): Promise<FsEntry[]> {
  try {
    return await $.fs.list(folder)
  } catch (error) {
    if (/ENOENT|ENOTDIR/.test(String(error)) || !(await $.fs.exists(folder))) return []
    throw error
  }
}

export const runsFolder = (base: string): string => (baseName(base) === 'longrun' ? base : join(base, 'longrun'))

/** `base` itself if it may be a run and is one, or else its last run by name. */
export async function findRun($: EngineInterface, base: string, mayBeRun: boolean): Promise<string | undefined> {
  if (mayBeRun && (await $.fs.exists(join(base, 'goal.md')))) return base
  for (const parent of new Set([join(base, 'longrun'), runsFolder(base)])) {
    const entries = await list($, parent)
    const names = entries.flatMap(entry => (entry.kind === 'file' ? [] : entry.name)).sort()
    const isDated = (name: string) => /^\d{4}-/.test(name)
    for (const name of [...names.filter(name => !isDated(name)), ...names.filter(isDated)].reverse()) {
      if (await $.fs.exists(join(parent, `${name}/goal.md`))) return join(parent, name)
    }
  }
  return undefined
}

/** One file of a run, and the last good thing that it said. */
export interface Tracked<T> {
  readonly name: string
  readonly upkeep: 'rewritten' | 'appended'
  readonly parse: (text: string) => T
  /** `undefined` while the file exists but has never been read whole. */
  value?: T
  text?: string
  /** The size and time at which `value` was read. */
  stamp?: string
  modifiedAt?: number
  problem?: FileProblem['kind']
  suspectSince?: number
}

/** Whether the text breaks off inside a box, or inside one of the lines that it had before. */
function endsMidLine(text: string, before = ''): boolean {
  const untick = (line: string) => line.replace(/\[[xX]\]/, '[ ]')
  const last = untick(text.slice(text.lastIndexOf('\n') + 1))
  if (/^\s*[-*+]\s*\[[ xX]?$/.test(last)) return true
  if (last.trim() === '' || text.length >= before.length) return false
  const longer = before.split('\n').flatMap(line => (untick(line).startsWith(last) ? line.trimEnd().length : []))
  return longer.length > 0 && longer.every(length => length > last.length)
}

function accept<T>(file: Tracked<T>, text: string, stamp: string, now: number): void {
  if (text.includes('\0')) {
    Object.assign(file, { stamp, problem: 'unreadable' })
    return
  }
  const isRewritten = file.upkeep === 'rewritten'
  if (isRewritten && text.trim() === '') {
    Object.assign(file, { stamp }, file.text ? { problem: 'halfWritten' } : { value: undefined, problem: undefined })
    return
  }
  const value = file.parse(text)
  if (isRewritten && (endsMidLine(text, file.text) || (value === null && file.value))) {
    file.suspectSince ??= now
    if (now - file.suspectSince < REWRITE_MS) {
      Object.assign(file, { stamp, problem: 'halfWritten' })
      return
    }
  }
  Object.assign(file, { value, text, stamp, problem: undefined, suspectSince: undefined })
}

/** Brings `file` up to date with the folder's listing. It never rejects. */
export async function reread<T>(
  $: EngineInterface,
  file: Tracked<T>,
  { folder, entries, now, isForced }: { folder: string; entries: FsEntry[]; now: number; isForced: boolean },
): Promise<void> {
  const entry = entries.find(({ name }) => name.toLowerCase() === file.name)
  if (!entry) {
    Object.assign(file, { value: file.parse(''), text: '', stamp: undefined, problem: undefined })
    return
  }
  try {
    const path = join(folder, entry.name)
    const { kind, size, mtimeMs } = entry.isLink ? await $.fs.stat(path) : entry
    // Reading a pipe or a device could wait for ever.
    if (kind !== 'file') throw new Error(`${path} is not a file`)

    const stamp = `${size}:${mtimeMs}`
    const isWaitOver = now - (file.suspectSince ?? now) >= REWRITE_MS
    if (stamp === file.stamp && !isForced && !isWaitOver) return
    file.modifiedAt = mtimeMs

    if (file.upkeep === 'appended' && size > TAIL_BYTES) {
      const tail = await readText($, path, { offset: size - TAIL_BYTES, length: TAIL_BYTES })
      accept(file, tail.slice(tail.indexOf('\n') + 1), stamp, now)
    } else if (size > HEAD_BYTES) {
      const head = await readText($, path, { length: HEAD_BYTES })
      accept(file, head.slice(0, head.lastIndexOf('\n') + 1) || head, stamp, now)
      file.problem ??= 'huge'
    } else {
      accept(file, await readText($, path), stamp, now)
    }
  } catch {
    Object.assign(file, { stamp: undefined, problem: 'unreadable' })
  }
}

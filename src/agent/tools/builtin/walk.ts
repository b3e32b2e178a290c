import path from 'node:path'
import ignore, { type Ignore } from 'ignore'
import { decodeText } from '../../../base/decode.ts'
import type { FileFacts } from '../../../worlds/world.ts'
import { resolvePath } from '../define.ts'
import type { ToolContext } from '../tool.ts'
import { MAX_FILE_BYTES } from './files.ts'

export interface Found extends FileFacts {
  readonly path: string
}

interface IgnoreFile {
  readonly folder: string
  readonly rules: Ignore
}

const MAX_FILES = 200_000
const ALWAYS_SKIPPED = new Set(['.git', '.hg', '.svn'])

/** With `/` between its parts on any system, as globs and ignore files expect. */
export const relativeTo = (folder: string, file: string): string =>
  path.relative(folder, file).replaceAll(path.sep, '/')

/** The nearest .gitignore with something to say decides. */
function isIgnored(ignoreFiles: readonly IgnoreFile[], { path: file, kind }: Found): boolean {
  for (const { folder, rules } of ignoreFiles) {
    const { ignored, unignored } = rules.test(relativeTo(folder, file) + (kind === 'dir' ? '/' : ''))
    if (ignored || unignored) return ignored
  }
  return false
}

/** The files at or under `root`, newest first. Links are not followed, so it stays where it was allowed to look. */
export async function filesUnder(
  root: string,
  { world, signal, searchFilter }: ToolContext,
  obeysGitignore: boolean,
): Promise<Found[]> {
  const found: Found[] = []
  const mayShow = (await searchFilter?.(root)) ?? (() => true)

  async function visit(folder: string, above: readonly IgnoreFile[]): Promise<void> {
    signal.throwIfAborted()
    if (found.length > MAX_FILES) throw new Error(`There are over ${MAX_FILES} files in ${root}. Give a narrower path.`)
    const entries = await orElse(async () => await world.files.list(folder), [])
    let ignoreFiles = above
    if (obeysGitignore && entries.some(({ name, kind }) => name === '.gitignore' && kind === 'file')) {
      const text = await textOf(path.join(folder, '.gitignore'), MAX_FILE_BYTES, world)
      ignoreFiles = [{ folder, rules: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }, ...above]
    }
    for (const { name, ...facts } of entries) {
      const entry = { ...facts, path: path.join(folder, name) }
      if (ALWAYS_SKIPPED.has(name) || isIgnored(ignoreFiles, entry)) continue
      if (entry.kind === 'dir') await visit(entry.path, ignoreFiles)
      if (entry.kind === 'file' && mayShow(entry.path)) found.push(entry)
    }
  }

  const facts = await orElse(async () => await world.files.stat(root), undefined)
  if (!facts) return []
  if (facts.kind === 'file') return [{ ...facts, path: root }]
  await visit(root, [])
  return found.sort((a, b) => b.mtimeMs - a.mtimeMs || (a.path < b.path ? -1 : 1))
}

/** The place that a search names, which must exist: a typo should not read as "no matches". */
export async function searchRoot(given: string | undefined, { world, ...folders }: ToolContext): Promise<string> {
  const root = resolvePath(folders, given)
  if (await orElse(async () => await world.files.stat(root), undefined)) return root
  throw new Error(`Path does not exist: ${root}`)
}

/** One file that cannot be read should not end a search. */
const orElse = <T>(work: () => Promise<T>, otherwise: T): Promise<T> => work().catch(() => otherwise)

/** Empty for a file that is binary or cannot be read. */
export const textOf = (file: string, size: number, { files }: ToolContext['world']): Promise<string> =>
  orElse(async () => {
    const text = decodeText(await files.read(file, 0, size))
    return text.includes('\0') ? '' : text
  }, '')

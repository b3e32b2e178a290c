import path from 'node:path'
import type { FsAncestor, FsAncestorPart, FsAncestorsRequest } from 'claude-code'
import { LIMITS } from '../base/limits.ts'
import type { Files } from '../worlds/world.ts'

const INCLUDE = /(?<=^|\s)@([\w.][^\s`]*\.md)\b/g
const INCLUDE_DEPTH = 5

/** A folder and all those above it, the root first. */
export function foldersDownTo(folder: string): string[] {
  const parent = path.dirname(folder)
  return parent === folder ? [folder] : [...foldersDownTo(parent), folder]
}

/** A file, then what it includes with `@name.md`. A file that cannot be read is no part. */
async function partsOf(files: Files, file: string, trail: readonly string[]): Promise<FsAncestorPart[]> {
  if (trail.includes(file) || trail.length > INCLUDE_DEPTH) return []
  let content: string
  try {
    content = new TextDecoder().decode(await files.read(file, 0, LIMITS.bytes))
  } catch {
    return []
  }
  const parts = [{ path: file, content }]
  for (const [, name = ''] of content.matchAll(INCLUDE)) {
    const included = path.resolve(path.dirname(file), name)
    if (!parts.some(part => part.path === included)) parts.push(...(await partsOf(files, included, [...trail, file])))
  }
  return parts
}

export async function readAncestors(
  files: Files,
  cwd: string,
  { names, of, below }: FsAncestorsRequest,
): Promise<readonly FsAncestor[]> {
  const folders = foldersDownTo(of === undefined ? cwd : path.dirname(of))
  const start = below === undefined ? 0 : folders.indexOf(path.resolve(cwd, below)) + 1 || folders.length
  const found = []
  for (const dir of folders.slice(start)) {
    for (const name of names) {
      const parts = await partsOf(files, path.join(dir, name), [])
      if (parts.length > 0) found.push({ dir, name, content: parts.map(part => part.content).join('\n\n'), parts })
    }
  }
  return found
}

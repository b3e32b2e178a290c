import path from 'node:path'
import { attempt } from '../../kernel/loop/sync-promise.ts'
import type { Files } from '../../worlds/world.ts'

/** With `/` between its parts, or nothing for a file outside the folder. */
export function pathWithin(folder: string, file: string): string | undefined {
  const way = path.relative(folder, file)
  return way.split(path.sep)[0] === '..' || path.isAbsolute(way) ? undefined : way.replaceAll(path.sep, '/')
}

/** Follows links as far as the path exists. There is no telling where a write through a broken link would land. */
export async function realPathOf(files: Files, file: string): Promise<string | undefined> {
  try {
    return await files.realPath(file)
  } catch {
    const [parent, name] = [path.dirname(file), path.basename(file)]
    if (parent === file) return file
    const siblings = await attempt(() => files.list(parent)).recover(() => [])
    const isBrokenLink = siblings.some(entry => entry.isLink && entry.name === name)
    const realParent = isBrokenLink ? undefined : await realPathOf(files, parent)
    return realParent && path.join(realParent, name)
  }
}

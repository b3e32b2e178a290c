import fs from 'node:fs'
import path from 'node:path'

/** Texts by path, relative to some folder. */
export type Files = ReadonlyMap<string, string>

/** The bundle that runs this lies in dist/. */
export const shippedFolder = (folder: string): string => path.join(import.meta.dirname, '..', folder)

/** The files under a folder of this package, sorted by path. */
export function shippedFiles(folder: string): Files {
  const root = shippedFolder(folder)
  const names = fs.readdirSync(root, { recursive: true, encoding: 'utf8' }).sort()
  return new Map(
    names
      .filter(name => fs.statSync(path.join(root, name)).isFile())
      .map(name => [name, fs.readFileSync(path.join(root, name), 'utf8')]),
  )
}

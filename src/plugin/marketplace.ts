import path from 'node:path'
import * as v from 'valibot'
import { isRecord } from '../api/checks.ts'
import type { Document } from './document.ts'
import { isFile, isInside } from './files.ts'
import { anything, Name, Person, text } from './manifest.ts'

const Source = v.lazy(input => (isRecord(input) ? v.looseObject({ source: v.string() }) : v.string()))

export const Marketplace = v.looseObject({
  name: v.pipe(
    v.string(),
    v.regex(/^[a-z0-9][\w.-]*$/i, 'a name has only letters, digits, ".", "_" and "-": "my-mods"'),
  ),
  owner: Person,
  description: text,
  version: text,
  metadata: v.optional(v.looseObject({ pluginRoot: text, description: text })),
  plugins: v.array(v.looseObject({ name: Name, source: Source, version: text })),
  $schema: anything,
  allowCrossMarketplaceDependenciesOn: anything,
  forceRemoveDeletedPlugins: anything,
  renames: anything,
})

export const marketplaceFile = (dir: string): string => path.resolve(dir, '.claude-plugin', 'marketplace.json')

export const isMarketplace = (dir: string): boolean => isFile(marketplaceFile(dir))

export interface Listing {
  readonly index: number
  readonly folder: string
  readonly version: string | undefined
}

/** The plugins that a marketplace keeps in its own folder. A wrong entry is an error of the document. */
export function listingsOf(document: Document, marketplace: v.InferOutput<typeof Marketplace> | undefined): Listing[] {
  const root = path.resolve(document.file, '..', '..')
  const names = new Set<string>()
  return (marketplace?.plugins ?? []).flatMap(({ name, source, version }, index) => {
    if (names.has(name)) document.error(['plugins', index, 'name'], `"${name}" is listed twice`)
    names.add(name)
    if (typeof source !== 'string') return []
    const base = /^\.(\/|$)/.test(source) ? '' : marketplace?.metadata?.pluginRoot
    const folder = path.resolve(root, base ?? '', source)
    if (base !== undefined && isInside(root, folder)) return { index, folder, version }
    document.error(['plugins', index, 'source'], `a source starts with "./" and stays inside ${root}`)
    return []
  })
}

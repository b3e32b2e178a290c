import path from 'node:path'
import { InputError } from '../base/errors.ts'
import { Document } from './document.ts'
import { isFile, isInside } from './files.ts'
import { type Builtins, type Graph, readGraph } from './graph.ts'
import { HooksFile } from './manifest.ts'
import type { Sources } from './sources.ts'

/** What a hooks module may import besides its plugin's files. */
export const BUILTINS: Builtins = { 'claude-code': ['atom', 'derive', 'memberOf', 'read', 'update'] }

/** Claude Code's limits on a hooks module and what it imports. A test file may be larger. */
const MODULE_BYTES = 2 ** 20
const ALL_MODULES_BYTES = 8 * 2 ** 20

export const manifestFile = (root: string): string => path.resolve(root, '.claude-plugin', 'plugin.json')

export interface HooksDocument {
  readonly document: Document
  /** Its hooks module, as the file spells it. */
  readonly entry: string | undefined
}

/** hooks/hooks.json and the files that the manifest's `hooks` names. At most one of them may name a module. */
export function readHooksFiles(root: string, declared: unknown): HooksDocument[] {
  const named = ['hooks/hooks.json', declared].flat().filter(item => typeof item === 'string')
  const files = new Set(
    named.map(file => path.resolve(root, file)).filter(file => isInside(root, file) && isFile(file)),
  )
  let first: string | undefined
  return [...files].map(file => {
    const document = new Document(file, 'hooks')
    const entry = document.parse(HooksFile)?.modules?.[0]
    if (entry !== undefined && first)
      document.error(['modules'], `a plugin has one hooks module, and ${first} names one`)
    if (entry !== undefined) first ??= file
    return { document, entry }
  })
}

/** The module that a hooks file names, with all that it imports. */
export function readEntry(sources: Sources, document: Document, entry: string): Graph {
  const file = path.resolve(path.dirname(document.file), entry)
  const graph = readGraph(
    sources,
    sources.follow(file, entry, () => document.positionOf(['modules', 0])),
    BUILTINS,
  )
  let total = 0
  for (const { text, file } of graph.modules) {
    const bytes = Buffer.byteLength(text)
    total += bytes
    if (bytes > MODULE_BYTES) throw new InputError('a module over 1 MiB does not load; split this one', { file })
    if (total > ALL_MODULES_BYTES) throw new InputError('with this file the modules pass 8 MiB in all', { file })
  }
  return graph
}

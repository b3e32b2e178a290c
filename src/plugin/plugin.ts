import path from 'node:path'
import { isRecord } from '../api/checks.ts'
import { InputError } from '../base/errors.ts'
import type { CompileCache } from './cache.ts'
import { Document } from './document.ts'
import { isFile, isFolder } from './files.ts'
import { readGraph } from './graph.ts'
import { BUILTINS, manifestFile, readEntry, readHooksFiles } from './layout.ts'
import { linkGraph } from './link.ts'
import { Manifest } from './manifest.ts'
import type { Program } from './program.ts'
import { readClient } from './scan/clients.ts'
import { EMPTY_SCAN, refuseClosedTelemetry, type Scan, summarize, survey } from './scan/scan.ts'
import { parseSource, type Source } from './source.ts'
import { Sources } from './sources.ts'

export interface Plugin {
  readonly name: string
  /** Its folder, as an absolute path. */
  readonly root: string
  readonly manifest: Manifest
  /** Absent when the plugin has no hooks module. */
  readonly program: Program | undefined
  /** Its `Client` modules, by their paths from its folder. */
  readonly clients?: Readonly<Record<string, Program>>
  readonly scan: Scan
  /** Its tables of command hooks, each by event. */
  readonly commandHooks?: readonly unknown[]
}

function readManifest(root: string): Manifest {
  const file = manifestFile(root)
  if (!isFile(file)) {
    if (isFile(path.join(root, 'hooks', 'hooks.json'))) return { name: path.basename(root) }
    const reason = isFolder(root) ? 'no plugin is here: expected .claude-plugin/plugin.json' : 'no such folder'
    throw new InputError(isFile(root) ? "this is a file; name the plugin's folder" : reason, { file: root })
  }
  const document = new Document(file, 'plugin')
  const manifest = document.parse(Manifest)
  if (manifest && /[@/\\]/.test(manifest.name)) document.error(['name'], 'a name has no @, / or \\: "my-mod"')
  document.throwFirstError()
  return manifest as Manifest
}

function compileHooks(sources: Sources, document: Document, entry: string) {
  const found = survey(readEntry(sources, document, entry))
  for (const registration of found.registrations) refuseClosedTelemetry(registration)
  const clients: Record<string, Program> = {}
  for (const client of found.clients) {
    const program = linkGraph(readClient(sources, client))
    for (const file of [path.resolve(path.dirname(client.file), client.spelled), program.entry]) {
      clients[path.relative(sources.root, file).replaceAll(path.sep, '/')] = program
    }
  }
  return { clients, scan: summarize(found), program: linkGraph(found.graph) }
}

/**
 * Reads, scans and compiles the plugin in a folder. Throws an `InputError` at the first fault. Given `Sources`, it takes
 * its modules from there.
 */
export function readPlugin(dir: string | Sources, cache?: CompileCache): Plugin {
  const sources = typeof dir === 'string' ? new Sources(dir) : dir
  const { root } = sources
  const manifest = readManifest(root)
  const hooksFiles = readHooksFiles(root, manifest.hooks)
  for (const { document } of hooksFiles) document.throwFirstError()
  const inline = [manifest.hooks]
    .flat()
    .filter(isRecord)
    .map(table => table.hooks ?? table)
  const commandHooks = [...hooksFiles.flatMap(({ document }) => document.json?.hooks ?? []), ...inline]
  const plugin = { name: manifest.name, root, manifest, commandHooks }
  const hooks = hooksFiles.find(({ entry }) => entry !== undefined)
  if (hooks?.entry === undefined) return { ...plugin, program: undefined, scan: EMPTY_SCAN }
  const { document, entry } = hooks
  const compile = (from: Sources) => compileHooks(from, document, entry)
  return { ...plugin, ...(cache?.get(sources, [document.file, entry], compile) ?? compile(sources)) }
}

const METHOD_HEAD = /^(async\s+)?(?!(?:function|async)\b)(?:[\w$]+|'[^']*'|"[^"]*")\s*(?=[(<])/

function parseInline(file: string, source: string): Source {
  const text = `export const register = ${source.trim().replace(METHOD_HEAD, '$1function ')}`
  try {
    // The text of a running function is plain JavaScript, which needs no transform.
    return parseSource(file, text, 'js')
  } catch {
    return parseSource(file, text, 'tsx')
  }
}

/** A plugin made of the text of its `register`: a method, a function or an arrow. */
export function inlinePlugin({ name, root, source }: { name: string; root: string; source: string }): Plugin {
  const entry = parseInline(path.join(root, `${name} (inline)`), source)
  const graph = readGraph(new Sources(root), entry, BUILTINS)
  return { name, root, manifest: { name }, scan: summarize(survey(graph)), program: linkGraph(graph) }
}

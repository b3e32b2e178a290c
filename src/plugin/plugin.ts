import path from 'node:path'
import * as v from 'valibot'
import { InputError } from '../api/errors.ts'
import { Document } from './document.ts'
import { isFile, isFolder } from './files.ts'
import { checkModuleFile, type Graph, readGraph, readSource } from './graph.ts'
import { linkGraph } from './link.ts'
import { Manifest } from './manifest.ts'
import type { Program } from './program.ts'
import { EMPTY_SCAN, type Scan, scanGraph } from './scan.ts'
import { parseSource, type Source } from './source.ts'

export interface Plugin {
  readonly name: string
  /** Its folder, as an absolute path. */
  readonly root: string
  readonly manifest: Manifest
  /** Absent when the plugin has no hooks module. */
  readonly program: Program | undefined
  readonly scan: Scan
}

const BUILTINS = ['claude-code']

const load = (graph: Graph): Pick<Plugin, 'program' | 'scan'> => ({ scan: scanGraph(graph), program: linkGraph(graph) })

/** Reads, checks and compiles the plugin in a folder. Throws an `InputError` at the first fault. */
export function readPlugin(dir: string): Plugin {
  const root = path.resolve(dir)
  if (!isFolder(root)) throw new InputError('no such folder', { file: root })
  const document = new Document(path.join(root, '.claude-plugin', 'plugin.json'), 'plugin')
  const manifest = document.parse(Manifest) as Manifest
  document.throwFirstError()
  const plugin = { name: manifest.name, root, manifest, program: undefined, scan: EMPTY_SCAN }
  const file = path.join(root, 'hooks', 'hooks.json')
  if (!isFile(file)) return plugin
  const hooks = new Document(file, 'hooks')
  const [spelled] = hooks.parse(v.object({ modules: v.optional(v.array(v.string())) }))?.modules ?? []
  hooks.throwFirstError()
  if (spelled === undefined) return plugin
  const entry = path.resolve(root, 'hooks', spelled)
  checkModuleFile(root, entry, spelled, { file })
  return { ...plugin, ...load(readGraph(root, readSource(entry), BUILTINS)) }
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
  return { name, root, manifest: { name }, ...load(readGraph(root, entry, BUILTINS)) }
}

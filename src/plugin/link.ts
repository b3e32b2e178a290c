import path from 'node:path'
import type { SourceMapInput, TraceMap } from '@jridgewell/trace-mapping'
import { loadLazily } from './files.ts'
import { checkImportedNames, type Graph, type Module, readGraph, readSource } from './graph.ts'
import type { CompiledModule, Program } from './program.ts'
import { rewrite } from './rewrite.ts'
import { parseSource } from './source.ts'
import { transpile, transpiledMap } from './transpile.ts'

const tracing = (): typeof import('@jridgewell/trace-mapping') => loadLazily('@jridgewell/trace-mapping')

function compile(module: Module, graph: Graph): CompiledModule {
  const { file } = module
  const isPlain = module.language === 'js'
  const edits = rewrite(isPlain ? module : parseSource(file, transpile(module), 'js'), module, graph)
  let maps: TraceMap[] | undefined

  function locate(line: number, column: number) {
    const { TraceMap, originalPositionFor, LEAST_UPPER_BOUND } = tracing()
    maps ??= [
      { ...edits.generateDecodedMap({ hires: 'boundary' }), version: 3 },
      ...(isPlain ? [] : [transpiledMap(module)]),
    ].map(map => new TraceMap(map as SourceMapInput))
    let place = { line, column: column - 1 }
    if (!(line >= 1 && column >= 1)) return { file }
    for (const map of maps) {
      let found = originalPositionFor(map, place)
      if (found.line === null) found = originalPositionFor(map, { ...place, bias: LEAST_UPPER_BOUND })
      if (found.line === null) return { file }
      place = { line: found.line, column: found.column }
    }
    return { file, line: place.line, column: place.column + 1 }
  }

  return { file, code: edits.toString(), locate }
}

export function linkGraph(graph: Graph): Program {
  checkImportedNames(graph)
  return { entry: graph.entry.file, modules: graph.modules.map(module => compile(module, graph)) }
}

/**
 * Compiles `entry`, a path that is absolute or from `root`, and all that it imports. Imports stay inside `root` or name
 * one of `builtins`. Throws an `InputError` at the first fault.
 */
export function linkProgram(root: string, entry: string, builtins: readonly string[]): Program {
  return linkGraph(readGraph(path.resolve(root), readSource(path.resolve(root, entry)), builtins))
}

import path from 'node:path'
import type { SourceMapInput, TraceMap } from '@jridgewell/trace-mapping'
import type MagicString from 'magic-string'
import { debugging } from '../base/debugging.ts'
import { InputError } from '../base/errors.ts'
import type { CompileCache } from './cache.ts'
import { loadLazily } from './files.ts'
import { type Builtins, type Graph, missingImports, readGraph } from './graph.ts'
import type { CompiledModule, Program } from './program.ts'
import { rewrite } from './rewrite.ts'
import { withSourceMap } from './source-map.ts'
import { Sources } from './sources.ts'
import { type Transpiled, transpile } from './transpile.ts'
import { findUsage } from './usage.ts'

/** Goes back through the linker's edits and then the transform. Code that the linker added has no line. */
function locator(file: string, edits: MagicString, makeMap: Transpiled['makeMap']): CompiledModule['locate'] {
  let linked: TraceMap | undefined
  let transpiled: TraceMap | undefined
  return (line, column) => {
    if (!(line >= 1 && column >= 1)) return { file }
    const tracing: typeof import('@jridgewell/trace-mapping') = loadLazily('@jridgewell/trace-mapping')
    const { TraceMap, originalPositionFor, LEAST_UPPER_BOUND } = tracing
    linked ??= new TraceMap({ ...edits.generateDecodedMap({ hires: 'boundary' }), version: 3 } as SourceMapInput)
    let found = originalPositionFor(linked, { line, column: column - 1 })
    if (found.line !== null && makeMap) {
      transpiled ??= new TraceMap(makeMap())
      const place = { line: found.line, column: found.column }
      found = originalPositionFor(transpiled, place)
      if (found.line === null) found = originalPositionFor(transpiled, { ...place, bias: LEAST_UPPER_BOUND })
    }
    return found.line === null ? { file } : { file, line: found.line, column: found.column + 1 }
  }
}

export function linkGraph(graph: Graph): Program {
  const [missing] = missingImports(graph)
  if (missing) throw new InputError(missing.message, missing.module.at(missing.node))
  const modules = graph.modules.map(module => {
    const { script, makeMap } = transpile(module)
    const edits = rewrite(script, module, graph)
    const compiled = { file: module.file, code: edits.toString(), locate: locator(module.file, edits, makeMap) }
    if (!debugging.isOn) return compiled
    const mapped = withSourceMap(compiled, module.text)
    debugging.show(mapped.file, mapped.code)
    return mapped
  })
  return { entry: graph.entry.file, modules, usage: findUsage(graph.modules.map(module => transpile(module).script)) }
}

/**
 * Compiles `entry`, a path that is absolute or from the plugin's folder, and all that it imports. Imports stay inside
 * the folder or name one of `builtins`. Throws an `InputError` at the first fault.
 */
export function linkProgram(root: string | Sources, entry: string, builtins: Builtins, cache?: CompileCache): Program {
  const sources = typeof root === 'string' ? new Sources(root) : root
  const file = path.resolve(sources.root, entry)
  const compile = (from: Sources) => ({ program: linkGraph(readGraph(from, from.read(file), builtins)) })
  return (cache?.get(sources, [file, builtins], compile) ?? compile(sources)).program
}

import { pathToFileURL } from 'node:url'
import type { SourceMapSegment } from '@jridgewell/trace-mapping'
import { loadLazily } from './files.ts'
import type { CompiledModule } from './program.ts'

const TOKEN = /[\w$]+|\S/g

/** From a module's code to its source. `indent` is the length of what a script puts before the first line. */
export function mappingsOf(
  { code, locate }: Pick<CompiledModule, 'code' | 'locate'>,
  indent = 0,
): SourceMapSegment[][] {
  return code.split('\n').map((text, index) =>
    [...text.matchAll(TOKEN)].flatMap((token): SourceMapSegment[] => {
      const { line, column } = locate(index + 1, token.index + 1)
      return line && column ? [[token.index + (index === 0 ? indent : 0), 0, line - 1, column - 1]] : []
    }),
  )
}

/** The module with a source map in its code, from which a debugger shows `source`. */
export function withSourceMap(module: CompiledModule, source: string): CompiledModule {
  const { TraceMap, encodedMap }: typeof import('@jridgewell/trace-mapping') = loadLazily('@jridgewell/trace-mapping')
  const sources = [pathToFileURL(module.file).href]
  const map = new TraceMap({ version: 3, names: [], sources, sourcesContent: [source], mappings: mappingsOf(module) })
  const data = Buffer.from(JSON.stringify(encodedMap(map))).toString('base64')
  // In two parts, or tools would take it for this file's own.
  const comment = ['//#', `sourceMappingURL=data:application/json;base64,${data}`].join(' ')
  return { ...module, code: `${module.code}\n${comment}` }
}

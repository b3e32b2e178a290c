// A debugger sets a breakpoint by its line in the source, and moves it only once it has read the source map. By then a
// mod may have run. So code for a debugger keeps to the source's lines, and needs the map only for columns.
import type { SourceMapInput } from '@jridgewell/trace-mapping'
import MagicString from 'magic-string'
import { parseSync } from 'oxc-parser'
import { walk } from './ast.ts'
import { loadLazily } from './files.ts'
import { parseSource, type Source } from './source.ts'
import { mappingsOf } from './source-map.ts'

/** A line break after one of these would change the meaning. */
const JOINED = /\b(return|throw|yield|break|continue|async|using|accessor)\s*(\/\*.*?\*\/\s*)*$/s

/** Moves the code that oxc printed, in which every statement has its semicolon, to the lines that it came from. */
export function retainLines(script: Source, map: SourceMapInput): { script: Source; makeMap(): SourceMapInput } {
  const tracing: typeof import('@jridgewell/trace-mapping') = loadLazily('@jridgewell/trace-mapping')
  const { file, text, ast } = script
  const printed = new tracing.TraceMap(map)
  const code = new MagicString(text)

  /** Where a line may begin. */
  const starts = new Set<number>()
  /** The line breaks that are part of a template, or end a hashbang. */
  const kept = new Set(ast.hashbang ? [ast.hashbang.end] : [])
  walk(ast, node => {
    if (node.type === 'BlockStatement') starts.add(node.end - 1)
    if (node.type !== 'TemplateElement') return void starts.add(node.start)
    for (const { index } of text.slice(node.start, node.end).matchAll(/\n/g)) kept.add(node.start + index)
  })
  const breaks = [...text.matchAll(/\n/g)].map(({ index }) => index)
  for (const at of breaks) if (!kept.has(at)) code.update(at, at + 1, ' ')
  for (const { type, start, end } of parseSync(file, text, { lang: 'js', sourceType: 'module' }).comments)
    if (type === 'Line') code.update(start, end, ' ')

  let line = 1
  let lastStart = 0
  for (const start of [...starts, ...kept].sort((a, b) => a - b)) {
    const { line: from = 1, column = 1 } = script.at({ start })
    const wanted = tracing.originalPositionFor(printed, { line: from, column: column - 1 }).line ?? 0
    if (kept.has(start)) line++
    else if (wanted > line && !JOINED.test(text.slice(lastStart, start))) {
      code.appendLeft(start, '\n'.repeat(wanted - line))
      line = wanted
    }
    lastStart = start
  }

  const moved = new tracing.TraceMap({
    ...code.generateDecodedMap({ hires: 'boundary' }),
    version: 3,
  } as SourceMapInput)
  const locate = (line: number, column: number) => {
    const before = tracing.originalPositionFor(moved, { line, column: column - 1 })
    const found = before.line === null ? before : tracing.originalPositionFor(printed, before)
    return found.line === null ? { file } : { file, line: found.line, column: found.column + 1 }
  }
  const mappings = mappingsOf({ code: code.toString(), locate })
  return {
    script: parseSource(file, code.toString(), 'js'),
    makeMap: () => ({ version: 3, names: [], sources: [file], mappings }),
  }
}

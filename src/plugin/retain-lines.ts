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

interface Place {
  readonly start: number
  /** Its line in the source. */
  readonly line: number
}

/** The longest run of places whose lines never fall. It leaves out the few that oxc moves, such as a parameter's field. */
function inOrder(places: readonly Place[]): Set<Place> {
  /** For each length, the run that ends on the earliest line. */
  const ends: Place[] = []
  const before = new Map<Place, Place | undefined>()
  for (const place of places) {
    const length = ends.findLastIndex(({ line }) => line <= place.line) + 1
    before.set(place, ends[length - 1])
    ends[length] = place
  }
  const run = new Set<Place>()
  for (let place = ends.at(-1); place; place = before.get(place)) run.add(place)
  return run
}

/** Moves the code that oxc printed, in which every statement has its semicolon, to the lines that it came from. */
export function retainLines(script: Source, map: SourceMapInput): { script: Source; makeMap(): SourceMapInput } {
  const tracing: typeof import('@jridgewell/trace-mapping') = loadLazily('@jridgewell/trace-mapping')
  const { file, text, ast } = script
  const printed = new tracing.TraceMap(map)
  const code = new MagicString(text)

  /** Where a line may begin. */
  const starts = new Set<number>()
  /** The line breaks that are part of a template. */
  const kept = new Set<number>()
  walk(ast, node => {
    if (node.type === 'BlockStatement') starts.add(node.end - 1)
    if (node.type !== 'TemplateElement') return void starts.add(node.start)
    for (const { index } of text.slice(node.start, node.end).matchAll(/\n/g)) kept.add(node.start + index)
  })
  const breaks = [...text.matchAll(/\n/g)].map(({ index }) => index)
  for (const at of breaks) if (!kept.has(at)) code.update(at, at + 1, ' ')
  for (const { type, start, end } of parseSync(file, text, { lang: 'js', sourceType: 'module' }).comments)
    if (type === 'Line') code.update(start, end, ' ')

  const places = [...starts, ...kept]
    .sort((a, b) => a - b)
    .map(start => {
      const { line = 1, column = 1 } = script.at({ start })
      return { start, line: tracing.originalPositionFor(printed, { line, column: column - 1 }).line ?? 0 }
    })
  const ordered = inOrder(places.filter(({ line }) => line > 0))
  let reached = 1
  for (const [index, place] of places.entries()) {
    const { start, line } = place
    if (kept.has(start)) reached++
    else if (ordered.has(place) && line > reached && !JOINED.test(text.slice(places[index - 1]?.start, start))) {
      code.appendLeft(start, '\n'.repeat(line - reached))
      reached = line
    }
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

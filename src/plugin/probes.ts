// Makes a compiled program say which of its statements run. It needs no inspector, so it works in a confined process.
import { parseSync } from 'oxc-parser'
import type { Position } from '../base/errors.ts'
import { entry } from '../base/maps.ts'
import { eachChild, type Node } from './ast.ts'
import { positionsIn } from './files.ts'
import type { Plugin } from './plugin.ts'
import type { CompiledModule } from './program.ts'

type Insertion = readonly [offset: number, text: string]

const STATEMENT_LISTS = new Set(['Program', 'BlockStatement', 'StaticBlock', 'SwitchCase'])

/** Blocks and function declarations do nothing themselves, and a directive must stay first. */
const isCounted = (node: Node): boolean =>
  /(?<!Block|Empty)Statement$|^(Variable|Class)Declaration$/.test(node.type) && !('directive' in node && node.directive)

/** What goes before and after a child, around the call that counts it. Nothing if it is not counted. */
function wrapping(parent: Node, child: Node, field: string): [open: string, join: string, close: string] | undefined {
  if (parent.type === 'ArrowFunctionExpression')
    return field === 'body' && parent.expression ? ['(', ',', ')'] : undefined
  // A label must stay next to its loop, and the head of a `for` holds no statement.
  if (!isCounted(child) || parent.type === 'LabeledStatement' || field === 'init' || field === 'left') return undefined
  return STATEMENT_LISTS.has(parent.type) ? ['', ';', ''] : ['{', ';', '}']
}

/** Adds to `probes` the place of each statement that it counts. */
function probeModule({ file, code, locate }: CompiledModule, probes: Position[]): CompiledModule {
  const placeOf = positionsIn(file, code)
  const insertions: Insertion[] = []
  function visit(parent: Node): void {
    eachChild(parent, (child, field) => {
      const parts = wrapping(parent, child, field)
      const place = parts && placeOf(child.start)
      const position = place && locate(place.line ?? 0, place.column ?? 0)
      // Code that the linker added has no line.
      if (!parts || position?.line === undefined) return visit(child)
      const [open, join, close] = parts
      insertions.push([child.start, `${open}__module.reach(${probes.push(position) - 1})${join}`])
      visit(child)
      if (close) insertions.push([child.end, close])
    })
  }
  visit(parseSync(file, code, { lang: 'js', sourceType: 'commonjs', preserveParens: false }).program)

  const byLine = new Map<number | undefined, { column: number; length: number }[]>()
  let [probed, copied] = ['', 0]
  for (const [offset, text] of insertions.sort(([one], [other]) => one - other)) {
    const { line, column = 0 } = placeOf(offset)
    entry(byLine, line, () => []).push({ column, length: text.length })
    probed += code.slice(copied, offset) + text
    copied = offset
  }
  return {
    file,
    code: probed + code.slice(copied),
    locate(line, probedColumn) {
      let before = probedColumn
      for (const { column, length } of byLine.get(line) ?? []) {
        if (before <= column) break
        before = Math.max(column, before - length)
      }
      return locate(line, before)
    },
  }
}

/** The same plugin, whose statements each leave a `ran` record in the trace when they first run. */
export function withProbes(plugin: Plugin): Plugin {
  const { program } = plugin
  if (!program || program.probes) return plugin
  const probes: Position[] = []
  const modules = program.modules.map(module => probeModule(module, probes))
  return { ...plugin, program: { ...program, modules, probes } }
}

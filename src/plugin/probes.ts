// Makes a compiled program say which of its statements run, and where its calls on `$` come from. It needs no
// inspector, so it works in a confined process.
import { parseSync } from 'oxc-parser'
import { formatPosition, type Position } from '../base/errors.ts'
import { entry } from '../base/maps.ts'
import { eachChild, type Node, type NodeOf } from './ast.ts'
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

/** Whether the callee is a name, or names and dots. Of a chain of calls that begin at one place, only the first has one. */
const isPath = (node: Node): boolean =>
  node.type === 'Identifier' || (node.type === 'MemberExpression' && isPath(node.object))

/** Where to wrap a call's last argument, and in what. Errors quote a callee but no argument, so they read the same. */
function markOf({ arguments: given, end }: NodeOf<'CallExpression'>, number: number): [Insertion, Insertion?] {
  const last = given.at(-1)
  if (!last) return [[end - 1, `...__module.calling(${number},[])`]]
  const value = last.type === 'SpreadElement' ? last.argument : last
  return [
    [value.start, `__module.calling(${number},(`],
    [value.end, '))'],
  ]
}

/** Adds to `probes` the place of each statement that it counts. `calls` has the places of the calls to mark. */
function probeModule({ file, code, locate }: CompiledModule, probes: Position[], calls: Set<string>): CompiledModule {
  const placeOf = positionsIn(file, code)
  const insertions: Insertion[] = []
  const sourceOf = ({ start }: Node): Position => {
    const { line = 0, column = 0 } = placeOf(start)
    return locate(line, column)
  }
  let marked = 0
  function visit(node: Node): void {
    const isMarked = node.type === 'CallExpression' && isPath(node.callee) && calls.has(formatPosition(sourceOf(node)))
    const [open, close] = isMarked ? markOf(node, marked++) : []
    if (open) insertions.push(open)
    visitChildren(node)
    if (close) insertions.push(close)
  }
  function visitChildren(parent: Node): void {
    eachChild(parent, (child, field) => {
      const parts = wrapping(parent, child, field)
      const position = parts && sourceOf(child)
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
  const calls = new Set(plugin.scan.callSites.map(({ position }) => formatPosition(position)))
  const modules = program.modules.map(module => probeModule(module, probes, calls))
  return { ...plugin, program: { ...program, modules, probes } }
}

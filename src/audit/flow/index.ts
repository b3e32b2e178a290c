// Works out which function each call of a mod may reach, without running any of it. Values are sets that grow until
// nothing changes; a function is read once for each short chain of calls that leads to it.
import { InputError } from '../../base/errors.ts'
import { eachChild, isCallable, isErased, type Node, uncast } from '../../plugin/ast.ts'
import { type Graph, type Module, originOf } from '../../plugin/graph.ts'
import type { Plugin } from '../../plugin/plugin.ts'
import { Agenda, TooMuchWork } from './agenda.ts'
import { callNative, readNative } from './engine.ts'
import { Evaluation, type NodeRule, type NodeRules } from './evaluation.ts'
import { EXPRESSIONS } from './expressions.ts'
import { Flow, type Precision } from './flow.ts'
import { callMethod } from './methods.ts'
import { OBJECTS } from './objects.ts'
import { assign, assignItems } from './patterns.ts'
import { STATEMENTS } from './statements.ts'
import { type Activation, type Cell, OPTION, UNKNOWN } from './values.ts'

/** A mod too large for one attempt gets the next, which merges more callers: it may say more, but never less. */
const ATTEMPTS = [
  { depth: 3, budget: 2_500_000 },
  { depth: 1, budget: 4_000_000 },
  { depth: 0, budget: 10_000_000 },
]
/** The budgets are for this much source, and grow in step with more. */
const BUDGETED_CHARACTERS = 300_000
/** An attempt that met hubs is made again with only those merged, this many times in all. */
const MOST_REPEATS = 6

const RULES: NodeRules = { ...EXPRESSIONS, ...STATEMENTS, ...OBJECTS }

const runChildren: NodeRule<Node['type']> = (frame, node) => {
  const inner = uncast(node)
  if (inner !== node) return frame.run(inner)
  eachChild(node, child => frame.run(child))
  return /Statement$|Declaration$/.test(node.type) ? undefined : frame.flow.cell(UNKNOWN)
}

const ruleFor = (node: Node) =>
  isErased(node) ? () => {} : ((RULES[node.type] ?? runChildren) as NodeRule<Node['type']>)

function runBody(frame: Evaluation): void {
  const { node, closure, args, returned } = frame.activation
  if (!isCallable(node)) return void frame.run(node)
  if (node.type === 'FunctionExpression' && node.id && closure) assign(frame, node.id, frame.flow.cell(closure))
  assignItems(
    frame,
    node.params.filter(parameter => (parameter as { name?: string }).name !== 'this'),
    args,
  )
  const value = frame.run(node.body)
  if (node.body?.type !== 'BlockStatement') value.into(returned)
}

function optionsOf(flow: Flow, { manifest }: Plugin): Cell {
  const options = flow.shape('object')
  options.anywhere.add(OPTION)
  for (const [name, { default: value }] of Object.entries(manifest.userConfig ?? {})) {
    if (Array.isArray(value)) flow.field(options, name).add(flow.list(value.map(item => ({ cell: flow.cell(item) }))))
    else if (typeof value === 'string' || typeof value === 'number') flow.field(options, name).add(value)
  }
  return flow.cell(options)
}

/** A last net: an inner function that nothing was seen to call may still be called, and it may hold a `$`. */
function enterUncalled(flow: Flow): boolean {
  const called = new Set(flow.activations.map(({ node }) => node))
  const uncalled = flow.closures.filter(({ node, outer }) => outer.closure && isCallable(node) && !called.has(node))
  for (const closure of uncalled) flow.enterUntraced(flow.cell(closure), flow.site(closure.node, closure.outer))
  return uncalled.length > 0
}

function attempt(plugin: Plugin, { entry, modules }: Graph, precision: Precision, agenda: Agenda): Flow {
  const tops = new Map<Module, Activation>()
  const frameOf = (activation: Activation): Evaluation => new Evaluation(flow, activation, tops, ruleFor)
  const semantics = { callMethod, callNative, readNative, runBody: (_: Flow, one: Activation) => runBody(frameOf(one)) }
  const flow: Flow = new Flow(semantics, plugin, precision, agenda)

  for (const module of modules) {
    const top = flow.activate(module.ast, module)
    tops.set(module, top)
    const site = flow.site(module.ast, top)
    site.edges.push({ when: 'now', to: top })
    flow.entries.push({ kind: 'load', site })
  }
  const top = tops.get(entry) as Activation
  const exported = entry.exports.get('register')
  const register = frameOf(top).valueAt(
    exported && 'binding' in exported ? originOf(entry, exported.binding) : undefined,
  )
  flow.enter({ kind: 'load', site: flow.site(entry.ast, top) }, register, [
    flow.cell(flow.native('on')),
    optionsOf(flow, plugin),
  ])

  do flow.settle()
  while (enterUncalled(flow))
  return flow
}

export function followFlow(plugin: Plugin, graph: Graph): Flow {
  const scale = Math.max(1, graph.modules.reduce((sum, { text }) => sum + text.length, 0) / BUDGETED_CHARACTERS)
  let hubs: Set<Node> | undefined
  let repeats = 0
  for (const { depth, budget } of ATTEMPTS) {
    let agenda: Agenda
    do {
      agenda = new Agenda(budget * scale, hubs)
      try {
        return attempt(plugin, graph, { depth, hubs }, agenda)
      } catch (error) {
        if (!(error instanceof TooMuchWork)) throw error
      }
      hubs = new Set([...(hubs ?? []), ...agenda.newHubs])
    } while (agenda.newHubs.size > 0 && repeats++ < MOST_REPEATS)
  }
  throw new InputError('the mod is too large to audit; assume that it spends unattended', { file: graph.entry.file })
}

// What a mod's source says about the inputs that it waits for: its matchers, and what it compares them with.
import { enclosingCallable, keyOf, type Node, uncast, walk } from '../../plugin/ast.ts'
import type { Module } from '../../plugin/graph.ts'
import { readEntry, readHooksFiles } from '../../plugin/layout.ts'
import type { Plugin } from '../../plugin/plugin.ts'
import type { Located } from '../../plugin/scan/names.ts'
import { findRegistrations } from '../../plugin/scan/registrations.ts'
import { Sources } from '../../plugin/sources.ts'
import { type Input, type Origin, Origins } from './origins.ts'

export interface Span {
  readonly file: string
  readonly from: number
  readonly to: number
}

/** A value for one input. */
export interface Clue {
  readonly kind: Input['kind']
  readonly name: string
  readonly text: string
  /** For a field: its event, and the tools or commands that its hook's matcher names. */
  readonly event?: string
  readonly targets: readonly string[]
  /** The functions whose course it may change. */
  readonly spans: readonly Span[]
}

const MOST_CLUES = 2000
const COMPARING_METHODS = /^(includes|startsWith|endsWith|indexOf|has|get|test|exec|match|matchAll|search)$/

/** The two sides of a comparison, a search or a look-up. */
function operandsOf(node: Node): (Node | null | undefined)[] {
  if (node.type === 'BinaryExpression' && /^([!=]==?|in)$/.test(node.operator)) {
    return [node.left, node.right]
  }
  if (node.type === 'SwitchCase' && node.parent?.type === 'SwitchStatement')
    return [node.parent.discriminant, node.test]
  if (node.type === 'MemberExpression' && node.computed) return [node.object, node.property]
  if (node.type !== 'CallExpression') return []
  const method = uncast(node.callee)
  if (method.type !== 'MemberExpression' || method.computed) return []
  return COMPARING_METHODS.test(method.property.name) ? [method.object, node.arguments[0]] : []
}

const spanOf = ({ module, node }: Located): Span => ({
  file: module.file,
  from: module.at(node).line ?? 1,
  to: module.at({ start: node.end }).line ?? 1,
})

const textsIn = (origins: readonly Origin[]): string[] => origins.flatMap(one => (one.kind === 'text' ? one.text : []))

/** It parses the mod's files again, so it is not for a confined process. */
export function cluesOf({ root, manifest }: Plugin): Clue[] {
  const file = readHooksFiles(root, manifest.hooks).find(({ entry }) => entry !== undefined)
  if (file?.entry === undefined) return []
  const graph = readEntry(new Sources(root), file.document, file.entry)
  const hooks = findRegistrations(graph.entry)
  const origins = new Origins(graph, hooks)

  function fieldsOf(module: Module, matcher: Node | undefined): { name: string; texts: string[] }[] {
    const node = matcher && uncast(matcher)
    return (node?.type === 'ObjectExpression' ? node.properties : []).flatMap(property => {
      if (property.type !== 'Property') return []
      const name = keyOf(property) ?? ''
      if (/^(tool_)?input$/.test(name)) return fieldsOf(module, property.value)
      return [{ name, texts: textsIn(origins.of({ module, node: property.value })) }]
    })
  }
  const matchers = new Map(hooks.map(hook => [hook, fieldsOf(hook.module, hook.matcher)]))

  const clues = new Map<string, Clue>()
  function add(input: Input, values: readonly string[], spans: Span[]): void {
    const hook = input.kind === 'field' ? input.hook : undefined
    const target = hook?.event.startsWith('command.') ? /^command$/ : /^tool(_name)?$/
    const targets = (hook && matchers.get(hook)?.find(({ name }) => target.test(name))?.texts) ?? []
    for (const text of values.filter(value => /[^\s\p{Cc}]/u.test(value))) {
      const clue = { kind: input.kind, name: input.name, text, event: hook?.event, targets }
      const key = JSON.stringify(clue)
      const known = clues.get(key)?.spans ?? (hook ? [spanOf(hook.hook)] : [])
      if (clues.size < MOST_CLUES) clues.set(key, { ...clue, spans: [...known, ...spans] })
    }
  }

  for (const [hook, fields] of matchers)
    for (const { name, texts } of fields) add({ kind: 'field', name, hook }, texts, [])
  for (const module of graph.modules) {
    walk(module.ast, node => {
      const [left, right] = operandsOf(node)
      if (!left || !right || [left, right].some(side => side.type === 'UnaryExpression')) return
      const sides = [left, right].map(side => origins.of({ module, node: side }))
      const span = spanOf({ module, node: enclosingCallable(node) ?? node })
      for (const [index, side] of sides.entries()) {
        for (const input of side) if (input.kind !== 'text') add(input, textsIn(sides[1 - index] ?? []), [span])
      }
    })
  }
  return [...clues.values()]
}

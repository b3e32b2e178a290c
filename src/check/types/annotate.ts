import { type Callable, isCallable, type Node, parametersOf, walk } from '../../plugin/ast.ts'
import type { Module } from '../../plugin/graph.ts'
import type { Origins } from './origins.ts'

interface Edit {
  readonly start: number
  readonly end: number
  readonly text: string
}

export interface Annotated {
  readonly text: string
  /** Where an offset of the module's source lies in `text`. */
  offsetOf(offset: number): number
}

function editFor(module: Module, callable: Callable, parameter: Node, type: string): Edit[] {
  if (parameter.type !== 'Identifier' && parameter.type !== 'ObjectPattern') return []
  const { start, end, typeAnnotation } = parameter as Node & { typeAnnotation?: Node & { typeAnnotation: Node } }
  if (typeAnnotation) {
    const written = typeAnnotation.typeAnnotation
    return written.type === 'TSAnyKeyword' ? [{ start: written.start, end: written.end, text: type }] : []
  }
  const isBare = callable.type === 'ArrowFunctionExpression' && !module.text.slice(callable.start, start).includes('(')
  const [before, after] = module.language.startsWith('ts') ? ['', `: ${type}`] : [`/** @type {${type}} */ `, '']
  return [
    { start, end: start, text: `${isBare ? '(' : ''}${before}` },
    { start: end, end, text: `${after}${isBare ? ')' : ''}` },
  ]
}

/** A module's source, with a type on each parameter that takes a value of the API's and has none, or `any`. */
export function annotate(module: Module, origins: Origins): Annotated {
  const edits: Edit[] = []
  walk(module.ast, node => {
    if (!isCallable(node)) return
    for (const parameter of parametersOf(node)) {
      const type = origins.typeOfParameter(node, parameter)
      if (type) edits.push(...editFor(module, node, parameter, type))
    }
  })
  edits.sort((a, b) => a.start - b.start)
  const pieces = edits.map(({ start, text }, index) => module.text.slice(edits[index - 1]?.end ?? 0, start) + text)
  return {
    text: pieces.join('') + module.text.slice(edits.at(-1)?.end ?? 0),
    offsetOf: offset =>
      edits.reduce((sum, { start, end, text }) => (end <= offset ? sum + text.length - (end - start) : sum), offset),
  }
}

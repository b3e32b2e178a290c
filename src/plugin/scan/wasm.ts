import path from 'node:path'
import type { Position } from '../../base/errors.ts'
import { stringOf, uncast } from '../ast.ts'
import type { CallSite } from './calls.ts'
import { refuse } from './names.ts'

/** A file that `$.wasm.compile` names. */
export interface WasmUse {
  /** The path as written, from the file that makes the call. */
  readonly spelled: string
  readonly file: string
  readonly position: Position
}

export function findWasm(sites: readonly CallSite[]): WasmUse[] {
  return sites.flatMap(({ module, node, method }) => {
    const source = method === 'wasm.compile' && node.arguments[0] && uncast(node.arguments[0])
    if (!source) return []
    const spelled = stringOf(source)
    if (spelled !== undefined)
      return { spelled, file: path.resolve(path.dirname(module.file), spelled), position: module.at(source) }
    if (source.type !== 'TemplateLiteral' && source.type !== 'BinaryExpression') return []
    return refuse({ module, node: source }, "$.wasm.compile takes a path as a string literal: './engine.wasm'")
  })
}

import { isCallable, type Node, nameOf, stringOf, walk } from './ast.ts'
import type { Usage } from './program.ts'
import type { Source } from './source.ts'

const LOOP = /^(For|While|DoWhile)/

/** The property or import that a node names. Any string can be one, as in `next[key]`. */
function nameIn(node: Node): string | undefined {
  if (node.type === 'MemberExpression' && !node.computed) return node.property.name
  if (node.type === 'Property' && node.parent?.type === 'ObjectPattern') return nameOf(node.key)
  if (node.type === 'ImportSpecifier') return nameOf(node.imported)
  return node.type === 'ExportSpecifier' ? nameOf(node.local) : stringOf(node)
}

const isGivenToOn = ({ parent }: Node): boolean =>
  parent?.type === 'CallExpression' && parent.callee.type === 'Identifier' && parent.callee.name === 'on'

export function findUsage(scripts: readonly Source[]): Usage {
  const names = new Set<string | undefined>()
  const isInlineHook = new Map<string, boolean>()
  let hasLoop = false
  let compilesWasm = false
  for (const { ast, text } of scripts) {
    walk(ast, node => {
      names.add(nameIn(node))
      hasLoop ||= LOOP.test(node.type)
      compilesWasm ||= node.type === 'MemberExpression' && nameIn(node) === 'compile' && nameIn(node.object) === 'wasm'
      if (!isCallable(node)) return
      const source = text.slice(node.start, node.end)
      isInlineHook.set(source, !isInlineHook.has(source) && isGivenToOn(node))
    })
  }
  const inlineHooks = [...isInlineHook.keys()].filter(source => isInlineHook.get(source))
  return {
    names: [...names].filter(name => name !== undefined),
    hasLoop: hasLoop || compilesWasm,
    compilesWasm,
    inlineHooks,
  }
}

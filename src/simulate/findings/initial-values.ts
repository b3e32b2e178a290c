import { type Node, nameOf, uncast, walk } from '../../plugin/ast.ts'
import { readText } from '../../plugin/files.ts'
import type { Plugin } from '../../plugin/plugin.ts'
import { languageOf, parseSource } from '../../plugin/source.ts'

/** The value of an expression made of literals alone. Any other part of it is `undefined`. */
function literalOf(given: Node | null | undefined): unknown {
  const node = given && uncast(given)
  if (node?.type === 'Literal') return typeof node.value === 'bigint' ? undefined : node.value
  if (node?.type === 'ArrayExpression') return node.elements.map(literalOf)
  if (node?.type !== 'ObjectExpression') return undefined
  const properties = node.properties.filter(property => property.type === 'Property')
  return Object.fromEntries(properties.map(({ key, value }) => [nameOf(key), literalOf(value)]))
}

/** By key: the defaults that a mod's `atom(...)` calls spell out. They never reach the kernel. */
export function initialValues({ program }: Plugin): Record<string, unknown> {
  const values: [string, unknown][] = []
  for (const { file } of program?.modules ?? []) {
    walk(parseSource(file, readText(file), languageOf(file) ?? 'tsx').ast, node => {
      if (node.type !== 'CallExpression' || nameOf(node.callee) !== 'atom') return
      const [address, initial] = node.arguments.map(literalOf)
      values.push([Object(address).key, initial])
    })
  }
  return Object.fromEntries(values)
}

// The variables and files that a mod reads.
import { METHODS } from '../api/methods.ts'
import type { Plugin } from '../plugin/plugin.ts'
import { fieldOf, textsOf } from './arguments.ts'
import { isShape, UNKNOWN, type Use } from './flow/values.ts'
import type { Reads } from './report.ts'
import { filesOf } from './targets.ts'

function pathsRead({ method, args: [first] }: Use): string[] {
  if (method === 'tool.call') {
    const tools = textsOf(...fieldOf(first, 'tool'))
    return [
      ...(tools.includes('Read') ? textsOf(...fieldOf(first, 'file_path')) : []),
      ...(tools.some(tool => /^(Grep|Glob)$/.test(tool)) ? textsOf(...fieldOf(first, 'path')) : []),
    ]
  }
  if (method === 'fs.ancestors') {
    const lists = fieldOf(first, 'names').flatMap(({ values }) => [...values])
    return textsOf(...lists.flatMap(list => (isShape(list) ? list.contents : []))).map(name => `${UNKNOWN}/${name}`)
  }
  if (method === 'fs.list' && !first?.values.size) return ['.']
  const isRead = /^fs\.(read|list|stat|exists)$/.test(method) || METHODS[method]?.amountsTo?.includes('fs.read')
  return isRead ? textsOf(first) : []
}

export const readsOf = ({ root, scan }: Plugin, uses: readonly Use[]): Reads => ({
  variables: scan.env.reads.toSorted(),
  files: [...new Set(uses.flatMap(use => filesOf(pathsRead(use), root)))].sort(),
})

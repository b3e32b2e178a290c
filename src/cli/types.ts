import path from 'node:path'
import { layDeclarations } from '../authoring/declarations.ts'
import { printable } from '../base/text.ts'

export function types(dir: string): void {
  const { written, kept } = layDeclarations(dir)
  for (const name of written) console.log(printable(`wrote ${path.join(dir, name)}`))
  for (const name of kept) console.log(printable(`kept  ${path.join(dir, name)}, which tickover did not write`))
}

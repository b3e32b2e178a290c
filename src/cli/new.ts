import path from 'node:path'
import { scaffold } from '../authoring/scaffold.ts'
import { installedFrom } from '../authoring/source.ts'
import { printable } from '../base/text.ts'

export function newMod(dir: string): void {
  const source = installedFrom()
  const files = scaffold(dir, source)
  const lines = [
    ...files.map(name => `wrote ${path.join(dir, name)}`),
    '',
    `In ${dir}, try:`,
    '  tickover check .',
    '  tickover plugin test .',
    `  tickover --plugin-dir . -p /${path.basename(path.resolve(dir))}`,
    '  tickover simulate . --for 8h',
    ...(source
      ? []
      : ['', 'Before you push, set TICKOVER in the workflow to an address from which GitHub can install it.']),
  ]
  console.log(printable(lines.join('\n')))
}

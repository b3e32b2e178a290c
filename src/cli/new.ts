import path from 'node:path'
import { scaffold } from '../authoring/scaffold.ts'
import { printable } from '../base/text.ts'

export function newMod(dir: string): void {
  const files = scaffold(dir)
  const lines = [
    ...files.map(name => `wrote ${path.join(dir, name)}`),
    '',
    `In ${dir}, try:`,
    '  tickover check .',
    '  tickover plugin test .',
    `  tickover --plugin-dir . -p /${path.basename(path.resolve(dir))}`,
    '  tickover simulate . --for 8h',
  ]
  console.log(printable(lines.join('\n')))
}

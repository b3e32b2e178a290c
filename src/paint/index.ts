import { stripVTControlCharacters } from 'node:util'
import type { Node } from '../api/elements.ts'
import { loadInk, useFullColor } from './ink.ts'
import { Theme } from './theme.ts'
import { paintTree } from './tree.ts'

const PLAIN = new Theme(false)

/** A drawn tree as the terminal lays it out, in plain text unless it is to have `color`. It is the same on every machine. */
function paintToText(tree: Node | undefined, { columns = 80, color = false } = {}): string {
  if (tree === undefined) return ''
  if (color) {
    useFullColor()
    return paintTree(tree, { columns, theme: new Theme(true) }).lines.join('\n')
  }
  const { lines } = paintTree(tree, { columns, theme: PLAIN })
  return lines.map(line => stripVTControlCharacters(line).trimEnd()).join('\n')
}

export async function loadPainter(): Promise<typeof paintToText> {
  await loadInk()
  return paintToText
}

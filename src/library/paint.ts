import type { Node } from '../api/elements.ts'
import type { PaintOptions, Tree } from './api.d.ts'
import { Arguments, check } from './shapes.ts'

/** The painter is large, so it loads at the first call. */
export async function paint(tree: Tree | undefined, options: PaintOptions = {}): Promise<string> {
  check(Arguments.paint, { tree, options }, 'paint')
  const { loadPainter } = await import('../paint/index.ts')
  return (await loadPainter())(tree as Node | undefined, options)
}

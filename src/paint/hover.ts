import type { Element, Node } from '../api/elements.ts'
import type { Area, Painting } from './tree.ts'

export const holds = ({ left, top, width, height }: Area, column: number, row: number): boolean =>
  column >= left && column < left + width && row >= top && row < top + height

function scopeOf({ hover, group, press }: Element): string | undefined {
  return hover?.scope === undefined ? undefined : JSON.stringify([(group ?? press)?.plugin, hover.scope])
}

const keyOf = ({ type, props }: Element): unknown => (type === 'Box' ? props?.key : undefined)

/** What the pointer rests on. It goes by keys and scopes, so it outlasts a redraw. */
export class Hover {
  /** The site or row under the pointer. Keys count there alone, and scopes everywhere. */
  #place: object | undefined
  #keys: unknown[] = []
  #scopes: unknown[] = []

  /** `column` and `row` are those of the painting. */
  move(place: object, { areas }: Pick<Painting, 'areas'>, column: number, row: number): void {
    const under = [...areas].flatMap(([element, area]) => (holds(area, column, row) ? element : []))
    this.#place = place
    this.#keys = under.flatMap(element => keyOf(element) ?? [])
    this.#scopes = under.flatMap(element => scopeOf(element) ?? [])
  }

  leave(): void {
    this.#place = undefined
    this.#keys = this.#scopes = []
  }

  /** The elements of a tree whose `hover` applies: by its scope, or else by the nearest keyed Box. */
  litIn(place: object, tree: Node | undefined): Element[] {
    const keys = place === this.#place ? this.#keys : []
    const lit: Element[] = []
    const visit = (node: Node, isInside: boolean): void => {
      if (typeof node === 'string') return
      const [key, scope] = [keyOf(node), scopeOf(node)]
      const isUnder = key === undefined ? isInside : keys.includes(key)
      if (node.hover && (scope === undefined ? isUnder : this.#scopes.includes(scope))) lit.push(node)
      // A hidden Box cannot be pointed at, so the Box around it reveals it.
      else if (node.hover?.display && scope === undefined && isInside) lit.push(node)
      for (const child of node.children ?? []) visit(child, isUnder)
    }
    if (tree && keys.length + this.#scopes.length > 0) visit(tree, false)
    return lit
  }
}

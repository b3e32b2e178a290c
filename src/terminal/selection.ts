import { stripVTControlCharacters } from 'node:util'
import { pad, slice } from '../paint/lines.ts'
import type { Theme } from '../paint/theme.ts'

export interface Point {
  readonly column: number
  readonly row: number
}

/** The cells that a drag has passed over, kept between the columns `left` and `right` so that it stays in one panel. */
export class Selection {
  to: Point

  constructor(
    readonly from: Point,
    private readonly left: number,
    private readonly right: number,
  ) {
    this.to = from
  }

  get isClick(): boolean {
    return this.from.row === this.to.row && this.from.column === this.to.column
  }

  textIn(lines: readonly string[]): string {
    const pieces = lines.flatMap((line, row) => {
      const span = this.#span(row)
      return span ? stripVTControlCharacters(slice(line, ...span)).trimEnd() : []
    })
    return pieces.join('\n')
  }

  highlight(lines: readonly string[], theme: Theme): string[] {
    return lines.map((line, row) => {
      const span = this.isClick ? undefined : this.#span(row)
      if (!span) return line
      const [start, end] = span
      const inside = pad(stripVTControlCharacters(slice(line, start, end)), end - start)
      return pad(slice(line, 0, start), start) + theme.inverse(inside) + slice(line, end)
    })
  }

  #span(row: number): [start: number, end: number] | undefined {
    const { from, to, left, right } = this
    const [first, last] = (from.row - to.row || from.column - to.column) < 0 ? [from, to] : [to, from]
    const start = Math.max(left, row === first.row ? first.column : left)
    const end = Math.min(right, row === last.row ? last.column + 1 : right)
    return row >= first.row && row <= last.row && start < end ? [start, end] : undefined
  }
}

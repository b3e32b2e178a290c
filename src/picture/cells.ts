// Painted lines, read back as a terminal would read them.
import { graphemes, widthOf } from '../paint/lines.ts'
import { hexOf } from '../paint/theme.ts'

/** A place in the terminal's 256 colours, or `#rrggbb`. */
export type Color = number | string

export interface Look {
  color?: Color | undefined
  background?: Color | undefined
  bold?: boolean
  dim?: boolean
  italic?: boolean
  underline?: boolean
  inverse?: boolean
  strikethrough?: boolean
}

/** One character as a reader sees it, in one column or two. */
export interface Cell {
  readonly text: string
  readonly column: number
  readonly width: number
  readonly look: Look
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: styles begin with an escape
const STYLE = /\x1b\[([\d;]*)m/

const SWITCHES: Record<number, Look> = {
  1: { bold: true },
  2: { dim: true },
  3: { italic: true },
  4: { underline: true },
  7: { inverse: true },
  9: { strikethrough: true },
  22: { bold: false, dim: false },
  23: { italic: false },
  24: { underline: false },
  27: { inverse: false },
  29: { strikethrough: false },
  39: { color: undefined },
  49: { background: undefined },
}
for (let index = 0; index < 8; index++) {
  SWITCHES[30 + index] = { color: index }
  SWITCHES[40 + index] = { background: index }
  SWITCHES[90 + index] = { color: 8 + index }
  SWITCHES[100 + index] = { background: 8 + index }
}

function restyled(before: Look, codes: number[]): Look {
  let look = { ...before }
  for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
    if (code === 38 || code === 48)
      look[code === 38 ? 'color' : 'background'] = codes.shift() === 5 ? codes.shift() : hexOf(codes.splice(0, 3))
    else look = code === 0 ? {} : { ...look, ...SWITCHES[code] }
  }
  return look
}

export function cellsOf(line: string): Cell[] {
  const cells: Cell[] = []
  let look: Look = {}
  let column = 0
  for (const [at, part] of line.split(STYLE).entries()) {
    if (at % 2 === 1) look = restyled(look, part.split(';').map(Number))
    else {
      for (const { segment: text } of graphemes.segment(part)) {
        const width = widthOf(text)
        if (width > 0) cells.push({ text, column, width, look })
        column += width
      }
    }
  }
  return cells
}

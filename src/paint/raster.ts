import { CELL_BYTES, DEFAULT_COLOR } from '../ui/pictures.ts'
import type { Theme } from './theme.ts'

const colorOf = (word: number): string | undefined =>
  word >= DEFAULT_COLOR ? undefined : `#${word.toString(16).padStart(6, '0')}`

/** Each cell is three little-endian words: a code point, its colour, and the colour behind it. */
export function paintRaster(props: { columns: number; rows: number; cells: string }, theme: Theme): string[] {
  const bytes = Buffer.from(props.cells, 'base64')
  return Array.from({ length: props.rows }, (_, row) => {
    let line = ''
    for (let column = 0; column < props.columns; column++) {
      const at = (row * props.columns + column) * CELL_BYTES
      const glyph = String.fromCharCode(bytes.readUInt32LE(at)).replace(/\p{C}/u, ' ')
      const [color, backgroundColor] = [4, 8].map(offset => colorOf(bytes.readUInt32LE(at + offset)))
      line += theme.style(glyph, { color, backgroundColor })
    }
    return line
  })
}

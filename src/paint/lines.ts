import sliceAnsi from 'slice-ansi'
import stringWidth from 'string-width'
import wrapAnsi from 'wrap-ansi'
import { printable } from '../api/text.ts'

export { sliceAnsi as slice, stringWidth as widthOf }

/** Text from outside, made safe to paint. A tab would move the cursor past cells that a layout has counted. */
export const clean = (text: string): string => printable(text).replaceAll('\t', '    ')

export const oneLine = (text: string): string => clean(text).replaceAll('\n', ' ')

/** Breaks styled text into lines of at most `width` cells. A broken line goes on at its own indentation. */
export function wrap(text: string, width: number): string[] {
  if (text.includes('\n') && text.includes('\x1b')) {
    // A style that spans lines must be opened again on each, which wrapAnsi does even where it has nothing to break.
    text = wrapAnsi(text, Number.POSITIVE_INFINITY, { trim: false })
  }
  return text.split('\n').flatMap(line => {
    if (stringWidth(line) <= width) return line
    const indent = Math.min(line.search(/[^ ]|$/), width >> 1)
    const pieces = wrapAnsi(line, Math.max(1, width - indent), { hard: true }).split('\n')
    return pieces.map(piece => ' '.repeat(indent) + piece)
  })
}

export const truncate = (line: string, width: number): string =>
  stringWidth(line) <= width ? line : `${sliceAnsi(line, 0, Math.max(0, width - 1))}…`

/** Exactly `width` cells. */
export function pad(line: string, width: number): string {
  const shown = truncate(line, width)
  return shown + ' '.repeat(Math.max(0, width - stringWidth(shown)))
}

/** Puts `mark` before the first line and lines the others up with it. */
export function hang(mark: string, lines: readonly string[]): string[] {
  const indent = ' '.repeat(stringWidth(mark))
  return lines.map((line, index) => (index === 0 ? mark : indent) + line)
}

/** Text after `mark`, wrapped so that the two fit in `width`. */
export const hangText = (mark: string, text: string, width: number): string[] =>
  hang(mark, wrap(text, width - stringWidth(mark)))

/** The cells of each row, padded so that they line up. */
export function align(rows: readonly (readonly string[])[], gap = '  '): string[] {
  const widths: number[] = []
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell))
  }
  return rows.map(row =>
    row.map((cell, column) => (column < row.length - 1 ? pad(cell, widths[column] ?? 0) : cell)).join(gap),
  )
}

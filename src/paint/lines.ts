import sliceAnsi from 'slice-ansi'
import stringWidth from 'string-width'
import wrapAnsi from 'wrap-ansi'
import { printable } from '../base/text.ts'

export { sliceAnsi as slice, stringWidth as widthOf }

export const graphemes = new Intl.Segmenter()

// Finding the characters of a line takes time by the square of its length, so no line is left very long.
const LINE_CHARACTERS = 1_000
const LONG_LINE = new RegExp(`^.{${LINE_CHARACTERS + 1},}`, 'gmu')
const PIECE = new RegExp(`.{1,${LINE_CHARACTERS}}(?: |$)|.{1,${LINE_CHARACTERS}}`, 'gu')
const TEXT_CHARACTERS = 100_000

/** Text from outside, made safe to paint. A tab would move the cursor past cells that a layout has counted. */
export function clean(text: string): string {
  const over = text.length - TEXT_CHARACTERS
  const kept = over > 0 ? `${text.slice(0, TEXT_CHARACTERS)}\n… ${over} more characters` : text
  return printable(kept)
    .replaceAll('\t', '    ')
    .replace(LONG_LINE, line => line.match(PIECE)?.join('\n') ?? line)
}

export const oneLine = (text: string): string => clean(text.slice(0, LINE_CHARACTERS)).replaceAll('\n', ' ')

/** Breaks styled text into lines of at most `width` cells. A broken line goes on at its indentation or last column. */
export function wrap(text: string, width: number): string[] {
  if (text.includes('\n') && text.includes('\x1b')) {
    // A style that spans lines must be opened again on each, which wrapAnsi does even where it has nothing to break.
    text = wrapAnsi(text, Number.POSITIVE_INFINITY, { trim: false })
  }
  return text.split('\n').flatMap(line => {
    if (stringWidth(line) <= width) return line
    const head = /^[ -~]* {2}|^ /.exec(line.slice(0, width >> 1))?.[0] ?? ''
    return hang(head, wrapAnsi(line.slice(head.length), Math.max(1, width - head.length), { hard: true }).split('\n'))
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

// biome-ignore lint/suspicious/noControlCharactersInRegex: styles begin with an escape
const COLOR_CHANGE = /\x1b\[([34])(?:(8;[\d;]+)|\d)m/g

export const hasExactColor = (text: string): boolean => text.includes('\x1b[38;') || text.includes('\x1b[48;')

/** Gives a function for each line of a text in turn, which opens again an exact colour that the last one left open. */
export function carryColors(): (line: string, index: number) => string {
  let open: Record<string, string> = {}
  return (line, index) => {
    if (index === 0) open = {}
    const carried = Object.values(open).join('') + line
    for (const [change, layer = '', exact] of line.matchAll(COLOR_CHANGE)) open[layer] = exact ? change : ''
    return carried
  }
}

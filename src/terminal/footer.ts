// The lines under and around the prompt, which the live screen and `preview` lay out alike.
import { stripVTControlCharacters } from 'node:util'
import type { CommandInfo } from 'claude-code'
import { INDENT, type PromptArea } from '../chat/prompt-area.ts'
import type { ChatRow } from '../chat/row.ts'
import { pad, slice, widthOf } from '../paint/lines.ts'
import type { RowPainter } from './row-painter.ts'

const HINT_ROWS = 3

const indent = (line: string): string => ' '.repeat(INDENT) + line
const limitOf = (row: ChatRow | undefined, prop: string): number =>
  typeof row?.content === 'object' ? Number(row.content.props[prop]) : 0

export const widest = (lines: readonly string[]): number => Math.max(0, ...lines.map(line => widthOf(line)))

/** The `StatusLine`, then the `PromptHint` with the `SessionMode` at its right. */
export function paintFooter({ rows }: PromptArea, painter: RowPainter, width: number): string[] {
  const status = painter.paint(rows.status, width - INDENT).slice(0, limitOf(rows.status, 'maxRows'))
  const mode = painter.paint(rows.mode, width >> 1).slice(0, HINT_ROWS)
  const hint = painter.paint(rows.hint, width - INDENT - (mode.length > 0 ? widest(mode) + 1 : 0)).slice(0, HINT_ROWS)
  const height = Math.max(1, hint.length, mode.length)
  const left = Array.from({ length: height }, (_, row) => indent(hint[row] ?? ''))
  return [...status.map(indent), ...withRight(left, mode, width)]
}

/** The cells of `BesidePrompt`. */
export const paintBeside = ({ rows }: PromptArea, painter: RowPainter): readonly string[] =>
  painter.paint(rows.beside, limitOf(rows.beside, 'maxColumns'))

/** Each `CommandRow` that a mod drew. The name follows a label that lacks it, so no command passes for another. */
export function paintMenuLabels(
  area: PromptArea,
  painter: RowPainter,
  shown: readonly CommandInfo[],
  width: number,
): Map<string, string> {
  const labels = new Map<string, string>()
  area.showMenu(shown)
  for (const [name, row] of area.menu) {
    const [label] = row.drawing?.modsTree ? painter.paint(row, width >> 1) : []
    if (label === undefined) continue
    const spellsName = stripVTControlCharacters(label)
      .split(/[\s/]+/)
      .includes(name)
    labels.set(name, spellsName ? label : `${label} /${name}`)
  }
  return labels
}

/** `right` stands on the last of the lines, at the right edge. What is too tall is cut at its top. */
export function withRight(lines: readonly string[], right: readonly string[], width: number): string[] {
  const room = width - widest(right)
  return lines.map((line, row) => {
    const cell = right[right.length - lines.length + row]
    return cell === undefined ? line : pad(line, room) + cell
  })
}

/** `under` shows from one cell past the end of each line's text, within the first `width` columns. */
export function withUnderlay(lines: readonly string[], under: readonly string[], width: number): string[] {
  return lines.map((line, row) => {
    const text = slice(line, 0, width).trimEnd()
    const from = text === '' ? 0 : widthOf(text) + 1
    if (!under[row] || from >= width) return line
    return pad(text, from) + pad(slice(under[row], from, width), width - from) + slice(line, width)
  })
}

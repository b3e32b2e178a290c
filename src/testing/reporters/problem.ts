import path from 'node:path'
import { diffArrays } from 'diff'
import { formatPosition, type Position } from '../../base/errors.ts'
import { printable } from '../../base/text.ts'
import { sourceLineAt } from '../../plugin/files.ts'
import type { Problem } from '../results.ts'

export type Paint = (style: 'red' | 'green' | 'yellow' | 'dim' | 'bold', text: string) => string
export const unpainted: Paint = (_, text) => text

const CONTEXT_LINES = 4
/** Past this many changed lines a diff takes long and says little, so both sides are shown whole. */
const MAX_EDITS = 2_000

/** A path from the working folder, with forward slashes on every system. */
export const shortPath = (file: string): string => path.relative('.', file).replaceAll(path.sep, '/') || '.'

function diffOf(sides: NonNullable<Problem['sides']>, paint: Paint): string[] {
  // A line's own carriage return is a difference too, and has to be seen.
  const linesOf = (text: string): string[] => text.split('\n').map(printable)
  const [expected, received] = [linesOf(sides.expected), linesOf(sides.received)]
  const changes = diffArrays(expected, received, { maxEditLength: MAX_EDITS }) ?? [
    { value: expected, removed: true, added: false },
    { value: received, removed: false, added: true },
  ]
  const body = changes.flatMap(({ value: lines, added, removed }) => {
    if (removed) return lines.map(line => paint('green', `- ${line}`))
    if (added) return lines.map(line => paint('red', `+ ${line}`))
    const hidden = lines.length - 2 * CONTEXT_LINES
    if (hidden > 1) lines.splice(CONTEXT_LINES, hidden, `... ${hidden} equal lines`)
    return lines.map(line => paint('dim', `  ${line}`))
  })
  return [paint('green', '- expected'), paint('red', '+ received'), '', ...body]
}

function excerptAt(position: Position, paint: Paint): string[] {
  const { line, column = 1 } = position
  const text = sourceLineAt(position)
  if (text === undefined) return []
  const lead = printable(text.slice(0, column - 1)).replace(/[^\t]/g, ' ')
  const gutter = (label: string): string => paint('dim', `${label.padStart(String(line).length)} |`)
  return [`${gutter(String(line))} ${printable(text)}`, `${gutter('')} ${lead}${paint('red', '^')}`]
}

/** The message, the diff, the source line and the calls that led there. */
export function describeProblem({ message, sides, position, frames = [] }: Problem, paint: Paint): string {
  const place = position && [
    ...excerptAt(position, paint),
    paint('dim', printable(`at ${formatPosition({ ...position, file: shortPath(position.file) })}`)),
    ...frames.slice(1).map(frame => paint('dim', printable(`at ${frame.replace(process.cwd() + path.sep, '')}`))),
  ]
  const parts = [[printable(message)], sides && diffOf(sides, paint), place]
  return parts.flatMap(lines => lines?.join('\n') ?? []).join('\n\n')
}

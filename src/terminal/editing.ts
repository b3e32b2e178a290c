import { graphemes } from '../paint/lines.ts'
import type { Key } from './input.ts'

export interface Field {
  readonly text: string
  /** The index in `text` before which the cursor stands. */
  readonly cursor: number
}

/** Gives the place to which a key moves the cursor, or up to which it deletes. */
type Motion = (field: Field) => number

export const fieldOf = (text: string): Field => ({ text, cursor: text.length })

const left: Motion = ({ text, cursor }) => graphemes.segment(text).containing(cursor - 1)?.index ?? 0
const right: Motion = ({ text, cursor }) => {
  const under = graphemes.segment(text).containing(cursor)
  return under ? under.index + under.segment.length : cursor
}
const wordLeft: Motion = ({ text, cursor }) => {
  const before = text.slice(0, cursor).trimEnd()
  return Math.max(before.lastIndexOf(' '), before.lastIndexOf('\n')) + 1
}
const wordRight: Motion = ({ text, cursor }) => cursor + (/^\s*\S*/.exec(text.slice(cursor))?.[0].length ?? 0)
const lineStart: Motion = ({ text, cursor }) => text.slice(0, cursor).lastIndexOf('\n') + 1
const lineEnd: Motion = ({ text, cursor }) => `${text}\n`.indexOf('\n', cursor)

const MOVES: Record<string, Motion> = {
  ...{ left, 'ctrl+b': left, 'alt+left': wordLeft, 'ctrl+left': wordLeft, 'alt+b': wordLeft },
  ...{ right, 'ctrl+f': right, 'alt+right': wordRight, 'ctrl+right': wordRight, 'alt+f': wordRight },
  ...{ home: lineStart, 'ctrl+a': lineStart, end: lineEnd, 'ctrl+e': lineEnd },
}
const DELETIONS: Record<string, Motion> = {
  ...{ backspace: left, 'ctrl+w': wordLeft, 'alt+backspace': wordLeft, 'ctrl+u': lineStart },
  ...{ delete: right, 'ctrl+d': right, 'alt+d': wordRight, 'ctrl+k': lineEnd },
}

/** The field after a key, or nothing if the key is not one that edits. */
export function edit(field: Field, key: Key): Field | undefined {
  const { text, cursor } = field
  const typed = key.name === 'ctrl+j' || key.name === 'alt+enter' ? '\n' : key.text
  if (typed) return { text: text.slice(0, cursor) + typed + text.slice(cursor), cursor: cursor + typed.length }
  const place = (MOVES[key.name] ?? DELETIONS[key.name])?.(field)
  if (place === undefined) return undefined
  if (key.name in MOVES) return { text, cursor: place }
  const [from, to] = [Math.min(cursor, place), Math.max(cursor, place)]
  return { text: text.slice(0, from) + text.slice(to), cursor: from }
}

/** The field with its cursor a line up or down, or nothing if there is no such line. */
export function changeLine(field: Field, step: -1 | 1): Field | undefined {
  const { text, cursor } = field
  const beyond = { text, cursor: step < 0 ? lineStart(field) - 1 : lineEnd(field) + 1 }
  if (beyond.cursor < 0 || beyond.cursor > text.length) return undefined
  const place = Math.min(lineStart(beyond) + cursor - lineStart(field), lineEnd(beyond))
  return { text, cursor: graphemes.segment(text).containing(place)?.index ?? place }
}

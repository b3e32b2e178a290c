// Follows a growing file, and finds the first new line that matches.
import type { EngineInterface } from 'claude-code'
import type { Cursor } from '../types/index.d.ts'

const CHUNK_BYTES = 1_000_000
/** The rest of a larger burst waits for the next look. */
const CHUNKS_PER_LOOK = 16
const TAIL_BYTES = 4096
// biome-ignore lint/suspicious/noControlCharactersInRegex: colours and control characters are not part of what a line says
const UNSEEN = /\x1b\[[\d;?]*[a-z]|[\0-\x08\x0b\x0c\x0e-\x1f\x7f]/gi

export const START: Cursor = { offset: 0, tail: '', unfinished: 0 }

interface Progress {
  cursor: Cursor
  line?: string
}

/** One character for each byte, so that a read may end inside a letter. */
async function readBytes($: EngineInterface, path: string, offset: number, length: number): Promise<string> {
  return length === 0 ? '' : atob((await $.fs.read(path, { as: 'bytes', offset, length })).base64)
}

function matchingLine(bytes: string, pattern: string): string | undefined {
  const codes = new Uint8Array(bytes.length)
  for (let at = 0; at < bytes.length; at++) codes[at] = bytes.charCodeAt(at)
  const text = new TextDecoder().decode(codes)
  const wanted = new RegExp(pattern)
  const lines = text.replace(UNSEEN, '').split(/[\r\n]+/)
  return lines.find(line => line !== '' && wanted.test(line))
}

function cursorAfter(bytes: string, offset: number): Cursor {
  const tail = bytes.slice(-TAIL_BYTES)
  return { offset, tail, unfinished: tail.length - 1 - Math.max(tail.lastIndexOf('\n'), tail.lastIndexOf('\r')) }
}

/** The end of the file as it is now, and a line near the end that matches already. */
export async function skipToEnd($: EngineInterface, path: string, pattern: string): Promise<Progress> {
  const { kind, size } = await $.fs.stat(path)
  if (kind !== 'file') throw new Error('--match needs one regular file')
  const from = Math.max(0, size - TAIL_BYTES)
  const bytes = await readBytes($, path, from, size - from)
  const cursor = cursorAfter(bytes, from + bytes.length)
  if (matchingLine(bytes.slice(bytes.length - cursor.unfinished), pattern)) cursor.unfinished = 0
  return { cursor, line: matchingLine(bytes, pattern) }
}

/** Gives nothing if this is not the file that the cursor was in. */
async function readOn($: EngineInterface, path: string, pattern: string, from: Cursor): Promise<Progress | undefined> {
  if (!(await $.fs.exists(path))) return undefined
  const { kind, size } = await $.fs.stat(path)
  if (kind !== 'file' || size < from.offset) return undefined
  let cursor = from
  for (let chunk = 0; chunk < CHUNKS_PER_LOOK; chunk++) {
    const { offset, tail, unfinished } = cursor
    const start = offset - tail.length
    const bytes = await readBytes($, path, start, Math.min(tail.length + CHUNK_BYTES, size - start))
    if (!bytes.startsWith(tail)) return undefined
    if (bytes.length === tail.length) break
    cursor = cursorAfter(bytes, start + bytes.length)
    // A line that the chunk cuts is judged whole, with the next chunk.
    const isCut = cursor.offset < size && cursor.unfinished < TAIL_BYTES
    const fresh = bytes.slice(tail.length - unfinished, bytes.length - (isCut ? cursor.unfinished : 0))
    const line = matchingLine(fresh, pattern)
    if (line !== undefined || cursor.offset === size) return { cursor, line }
  }
  return { cursor }
}

export async function follow($: EngineInterface, path: string, pattern: string, cursor: Cursor): Promise<Progress> {
  const same = await readOn($, path, pattern, cursor)
  if (same) return same
  // Truncated, replaced or gone. If it was rotated, its last lines are under the next name.
  const rotated = cursor.offset > 0 ? await readOn($, `${path}.1`, pattern, cursor) : undefined
  if (rotated?.line !== undefined) return rotated
  return (await readOn($, path, pattern, START)) ?? { cursor: START }
}

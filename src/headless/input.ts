import { once } from 'node:events'
import type { Readable } from 'node:stream'
import { isRecord } from '../api/checks.ts'
import { decodeText } from '../base/decode.ts'
import { InputError, messageOf } from '../base/errors.ts'

const MAX_CHARACTERS = 16 * 2 ** 20
const MAX_BYTES_PER_CHARACTER = 4
/** A caller that passes the prompt as an argument may leave the input open and never write to it. */
const FIRST_BYTE_MS = 3000

const tooLong = (what: string): string => `${what} may have ${MAX_CHARACTERS} characters at most`

async function* piecesOf(input: Readable): AsyncGenerator<string> {
  const decoder = new TextDecoder()
  for await (const bytes of input) yield decoder.decode(bytes, { stream: true })
  yield decoder.decode()
}

export async function readAll(input: Readable): Promise<string> {
  const pieces: Buffer[] = []
  let size = 0
  for await (const piece of input) {
    pieces.push(piece)
    size += piece.length
    if (size > MAX_CHARACTERS * MAX_BYTES_PER_CHARACTER) break
  }
  const text = decodeText(Buffer.concat(pieces))
  if (text.length > MAX_CHARACTERS) throw new InputError(tooLong('a prompt'), { file: 'stdin' })
  if (text.includes('\0'))
    throw new InputError('it is not UTF-8 text: it is binary, or UTF-16 with no byte order mark', { file: 'stdin' })
  return text.replaceAll('\r\n', '\n').trimEnd()
}

/** Empty where nothing comes. */
export async function readIfPiped(input: Readable): Promise<string> {
  try {
    await once(input, 'readable', { signal: AbortSignal.timeout(FIRST_BYTE_MS) })
  } catch {
    return ''
  }
  return readAll(input)
}

export type InputLine =
  | { readonly type: 'user'; readonly text: string }
  | { readonly type: 'response'; readonly response: Record<string, unknown> }
  | { readonly type: 'control'; readonly id: unknown; readonly subtype: unknown }

const EXAMPLE = '{"type":"user","message":{"role":"user","content":"hello"}}'

/** `undefined` for a kind of line that means nothing here. */
function parseLine(json: string): InputLine | undefined {
  const line: unknown = JSON.parse(json)
  if (!isRecord(line) || typeof line.type !== 'string') throw new Error('it has no "type"')
  if (line.type === 'control_request')
    return { type: 'control', id: line.request_id, subtype: Object(line.request).subtype }
  if (line.type === 'control_response') return { type: 'response', response: Object(line.response) }
  if (line.type !== 'user') return undefined
  const { content } = Object(line.message)
  if (typeof content === 'string') return { type: 'user', text: content }
  if (!Array.isArray(content) || content.some(block => typeof block?.text !== 'string')) {
    throw new Error('"message.content" must be text, or a list of text blocks')
  }
  return { type: 'user', text: content.map(block => block.text).join('\n') }
}

/** Only a line feed ends a line: JSON may hold other separators raw. */
async function* linesOf(input: Readable): AsyncGenerator<string> {
  let open = ''
  for await (const piece of piecesOf(input)) {
    const [first = '', ...rest] = piece.split('\n')
    const lines = [open + first, ...rest]
    open = lines.pop() as string
    yield* lines
    if (open.length > MAX_CHARACTERS) throw new InputError(tooLong('a line'), { file: 'stdin' })
  }
  yield open
}

/** Reads `--input-format stream-json`. */
export async function* messagesOf(input: Readable): AsyncGenerator<InputLine> {
  let line = 0
  for await (const json of linesOf(input)) {
    line++
    let message: InputLine | undefined
    try {
      message = json.trim() ? parseLine(json) : undefined
    } catch (error) {
      throw new InputError(`${messageOf(error)}; each line is one JSON object, such as ${EXAMPLE}`, {
        file: 'stdin',
        line,
      })
    }
    if (message) yield message
  }
}

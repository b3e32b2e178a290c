import { structuredPatch } from 'diff'
import * as v from 'valibot'
import { decodeText, encodingOf } from '../../../base/decode.ts'
import type { Files } from '../../../worlds/world.ts'
import { about, defineTool, filePath, whole } from '../define.ts'
import { type Image, imageBlock, imageOf } from '../image.ts'
import type { ToolContext } from '../tool.ts'
import { cellsOf, isNotebook, parseNotebook, renderCells } from './notebook.ts'

export const MAX_FILE_BYTES = 16 * 2 ** 20
const DEFAULT_LINES = 2000
const MAX_LINE = 2000
const MAX_READ_CHARACTERS = 100_000
/** Past this many changed lines, working out the patch would hold up every mod. */
const MAX_PATCH_EDITS = 2000

const IMAGE_NAME = /\.(gif|jpe?g|png|webp)$/i

/** `undefined` where there is no such file. */
export async function bytesOf(files: Files, file: string): Promise<Uint8Array | undefined> {
  try {
    const { kind, size } = await files.stat(file)
    if (kind !== 'file') throw new Error(`${file} is ${kind === 'dir' ? 'a folder' : 'not a regular file'}`)
    if (size > MAX_FILE_BYTES) throw new Error(`${file} has ${size} bytes, and the limit is ${MAX_FILE_BYTES}`)
    return await files.read(file, 0, size)
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined
    throw error
  }
}

/** Keeps a BOM, and refuses bytes that writing the text back would destroy. */
export function exactText(bytes: Uint8Array, file: string): string {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true, ignoreBOM: true }).decode(bytes)
  } catch {
    throw new Error(`${file} is not UTF-8 text, so it was left as it is`)
  }
}

function encodedLike(original: Uint8Array | undefined, text: string): Uint8Array {
  const encoding = original ? encodingOf(original) : 'utf-8'
  if (encoding === 'utf-8') return Buffer.from(text)
  const bytes = Buffer.from(text, 'utf16le')
  return encoding === 'utf-16be' ? bytes.swap16() : bytes
}

/** `isKnown` says that the model knows all that the file now holds. */
export async function save(file: string, bytes: Uint8Array, { world, seen }: ToolContext, isKnown = true) {
  await world.files.write(file, bytes, { isShared: true })
  if (isKnown) seen?.note(file, bytes)
}

const patch = v.array(v.object({ oldStart: v.number(), newStart: v.number(), lines: v.array(v.string()) }))
const changeShape = { filePath: v.string(), originalFile: v.nullable(v.string()), structuredPatch: patch }
const textShape = v.object({
  ...{ filePath: v.string(), content: v.string() },
  ...{ numLines: v.number(), startLine: v.number(), totalLines: v.number() },
})

const patchOf = (before: string, after: string) =>
  structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength: MAX_PATCH_EDITS })?.hunks ?? []

const clipped = (line: string): string => (line.length > MAX_LINE ? `${line.slice(0, MAX_LINE).toWellFormed()}…` : line)

type ReadResult =
  | { type: 'image'; file: Image }
  | { type: 'notebook'; file: { filePath: string; cells: ReturnType<typeof cellsOf> } }
  | {
      type: 'text'
      file: { filePath: string; content: string; numLines: number; startLine: number; totalLines: number }
    }

export const read = defineTool(
  {
    file_path: filePath,
    offset: v.optional(about(whole(0), 'The first line to read, counting from 1')),
    limit: v.optional(about(whole(1), `How many lines to read; ${DEFAULT_LINES} by default`)),
  },
  {
    name: 'Read',
    description:
      'Reads a text file, each line after its number and a tab. It also shows a Jupyter notebook, or a PNG, JPEG, GIF or WebP image.',
    isReadOnly: true,
    actsAs: 'fs.read',
    pathOf: input => input.file_path,
    shape: v.variant('type', [
      v.object({ type: v.literal('text'), file: textShape }),
      v.object({ type: v.literal('image'), file: v.object({ base64: v.string(), type: v.string() }) }),
      v.object({ type: v.literal('notebook'), file: v.object({ filePath: v.string(), cells: v.array(v.unknown()) }) }),
    ]),
    async run({ file_path: filePath, offset, limit = DEFAULT_LINES }, { world, seen }): Promise<ReadResult> {
      const bytes = await bytesOf(world.files, filePath)
      if (!bytes) throw new Error(`File does not exist: ${filePath}`)
      if (IMAGE_NAME.test(filePath)) return { type: 'image', file: await imageOf(world, bytes, filePath) }
      const text = decodeText(bytes)
      if (text.includes('\0')) throw new Error(`${filePath} is not UTF-8 text: it is binary`)
      if (isNotebook(filePath)) {
        const cells = cellsOf(parseNotebook(text, filePath))
          .slice((offset || 1) - 1)
          .slice(0, limit)
        if (renderCells(cells).length > MAX_READ_CHARACTERS) {
          throw new Error(`Those cells have over ${MAX_READ_CHARACTERS} characters. Read fewer, with offset and limit.`)
        }
        seen?.note(filePath, bytes)
        return { type: 'notebook', file: { filePath, cells } }
      }
      const all = text.split(/\r?\n/)
      const startLine = offset || 1
      const lines = all.slice(startLine - 1, startLine - 1 + limit).map(clipped)
      const content = lines.join('\n')
      if (content.length > MAX_READ_CHARACTERS) {
        throw new Error(`Those lines have over ${MAX_READ_CHARACTERS} characters. Read fewer, with offset and limit.`)
      }
      seen?.note(filePath, bytes)
      return { type: 'text', file: { filePath, content, numLines: lines.length, startLine, totalLines: all.length } }
    },
    render({ type, file }) {
      if (type === 'image') return [imageBlock(file)]
      if (type === 'notebook') return renderCells(file.cells)
      const { content, startLine, numLines, totalLines } = file
      if (numLines === 0) return `The file ends at line ${totalLines}.`
      if (totalLines === 1 && content === '') return 'The file is empty.'
      const numbered = content.split('\n').map((line, index) => `${startLine + index}\t${line}`)
      const isAtEnd = startLine + numLines > totalLines
      return [...numbered, ...(isAtEnd ? [] : [`(The file goes on to line ${totalLines}.)`])].join('\n')
    },
  },
)

async function toReplace({ file_path: file }: { file_path: string }, { world, seen }: ToolContext) {
  const bytes = await bytesOf(world.files, file)
  if (bytes) await seen?.check(file, bytes, 'whole')
  return bytes
}

export const write = defineTool(
  { file_path: filePath, content: about(v.string(), 'All that the file should hold') },
  {
    name: 'Write',
    description: 'Creates a file and its folders, or replaces a file whole. To change part of one, use Edit.',
    actsAs: 'fs.write',
    pathOf: input => input.file_path,
    shape: v.object({ ...changeShape, type: v.picklist(['create', 'update']), content: v.string() }),
    validate: toReplace,
    async run(input, context) {
      const { file_path: filePath, content } = input
      const bytes = await toReplace(input, context)
      const originalFile = bytes?.length ? decodeText(bytes) : null
      await save(filePath, Buffer.from(content), context)
      const structuredPatch = originalFile === null ? [] : patchOf(originalFile, content)
      return {
        type: originalFile === null ? 'create' : 'update',
        filePath,
        content,
        structuredPatch,
        originalFile,
        userModified: false,
      }
    },
    render: ({ type, filePath }) => `${type === 'create' ? 'Created' : 'Replaced'} ${filePath}`,
  },
)

const withCrlf = (text: string): string => text.replace(/\r?\n/g, '\r\n')

function replaced(text: string, oldString: string, newString: string, replaceAll: boolean): string {
  if (oldString === newString) throw new Error('old_string and new_string are the same')
  if (oldString === '') {
    if (text !== '') throw new Error('old_string is empty, which is only for a new or empty file')
    return newString
  }
  // Read shows no carriage returns, so the model sends none.
  const isCrlf = text.includes('\r\n') && text.includes(withCrlf(oldString))
  const pieces = text.split(isCrlf ? withCrlf(oldString) : oldString)
  if (pieces.length === 1) throw new Error('old_string is not in the file')
  if (pieces.length > 2 && !replaceAll) {
    throw new Error(`old_string is in the file ${pieces.length - 1} times. Add the text around it, or set replace_all.`)
  }
  return pieces.join(isCrlf ? withCrlf(newString) : newString)
}

type Edit = { file_path: string; old_string: string; new_string: string; replace_all: boolean }

async function planEdit({ file_path: file, ...edit }: Edit, { world, seen }: ToolContext) {
  const bytes = await bytesOf(world.files, file)
  if (!bytes && edit.old_string !== '') throw new Error(`File does not exist: ${file}`)
  if (bytes && isNotebook(file)) throw new Error(`${file} is a Jupyter notebook. Use NotebookEdit.`)
  if (bytes) await seen?.check(file, bytes, 'text')
  const originalFile = bytes ? exactText(bytes, file) : ''
  return { bytes, originalFile, edited: replaced(originalFile, edit.old_string, edit.new_string, edit.replace_all) }
}

export const edit = defineTool(
  {
    file_path: filePath,
    old_string: about(v.string(), 'The exact text to replace, without the line numbers that Read adds'),
    new_string: about(v.string(), 'The text to put in its place'),
    replace_all: v.optional(about(v.boolean(), 'Replace every occurrence'), false),
  },
  {
    name: 'Edit',
    description: 'Replaces text in a file. Unless replace_all is set, the text must occur exactly once.',
    actsAs: 'fs.write',
    pathOf: input => input.file_path,
    shape: v.object({
      ...{ ...changeShape, oldString: v.string(), newString: v.string() },
      ...{ userModified: v.boolean(), replaceAll: v.boolean() },
    }),
    validate: planEdit,
    async run(input, context) {
      const { file_path: filePath, old_string: oldString, new_string: newString, replace_all: replaceAll } = input
      const { bytes, originalFile, edited } = await planEdit(input, context)
      await save(filePath, encodedLike(bytes, edited), context, !bytes || context.seen?.isCurrent(filePath, bytes))
      const structuredPatch = patchOf(originalFile, edited)
      return { filePath, oldString, newString, originalFile, structuredPatch, userModified: false, replaceAll }
    },
    render: ({ filePath }) => `Updated ${filePath}`,
  },
)

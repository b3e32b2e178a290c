import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { decodeExactly, decodeText } from '../base/decode.ts'
import { InputError, messageOf, type Position } from '../base/errors.ts'
import { writeWhole } from '../base/write-file.ts'

/** The most that one module, manifest or settings file may hold. */
export const MAX_FILE_BYTES = 8 * 1024 * 1024

/** Loads a dependency at first need, where the caller cannot wait for `import()`. */
export const loadLazily = createRequire(import.meta.url)

/** Every file that this process has read for its work, by absolute path. No report may take the place of one. */
export const inputFiles = new Set<string>()

function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

export const isFile = (file: string): boolean => statOf(file)?.isFile() ?? false
export const isFolder = (file: string): boolean => statOf(file)?.isDirectory() ?? false

export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file)
  return relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative)
}

function read(file: string, decode: (bytes: Uint8Array) => string): string {
  const stats = statOf(file)
  if (!stats?.isFile()) throw new InputError(stats ? 'this is not a file' : 'no such file', { file })
  inputFiles.add(path.resolve(file))
  if (stats.size > MAX_FILE_BYTES) {
    throw new InputError(`the file has ${stats.size} bytes, and the limit is ${MAX_FILE_BYTES} (8 MiB)`, { file })
  }
  let text: string
  try {
    text = decode(fs.readFileSync(file))
  } catch (error) {
    throw new InputError(`the file cannot be read: ${messageOf(error)}`, { file })
  }
  if (text.slice(0, 8).includes('\0')) throw new InputError('the file is UTF-16 or binary; save it as UTF-8', { file })
  return text
}

/** A file's text, in the encoding that its byte order mark names. */
export const readText = (file: string): string => read(file, decodeText)

/** As `readText`, but a file in a legacy code page is refused, where its accents would turn into other characters. */
export const readExactText = (file: string): string => read(file, decodeExactly)

/** For a plugin's own files, which Claude Code takes as UTF-8 only. A byte order mark is dropped unless `keepsBom`. */
export const readUtf8 = (file: string, { keepsBom = false } = {}): string =>
  read(file, bytes => new TextDecoder('utf-8', { ignoreBOM: keepsBom }).decode(bytes))

/** Turns offsets in a text into lines and columns. Lines are indexed at the first question. */
export function positionsIn(file: string, text: string): (offset: number) => Position {
  let starts: number[] | undefined
  return offset => {
    starts ??= [0, ...Array.from(text.matchAll(/\r\n?|\n/g), match => match.index + match[0].length)]
    let [low, high] = [0, starts.length - 1]
    while (low < high) {
      const middle = Math.ceil((low + high) / 2)
      if ((starts[middle] as number) <= offset) low = middle
      else high = middle - 1
    }
    return { file, line: low + 1, column: offset - (starts[low] as number) + 1 }
  }
}

/** Nothing where the file has been moved or removed since. */
export function sourceLineAt({ file, line }: Position): string | undefined {
  try {
    return line === undefined ? undefined : decodeText(fs.readFileSync(file)).split(/\r?\n/)[line - 1]
  } catch {
    return undefined
  }
}

/** Writes a file whole, and the folders that lead to it. */
export function writeText(file: string, text: string | Uint8Array): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true })
    writeWhole(file, text)
  } catch (error) {
    throw new InputError(`the file cannot be written: ${messageOf(error)}`, { file })
  }
}

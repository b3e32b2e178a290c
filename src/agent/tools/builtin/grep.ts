import path from 'node:path'
import vm from 'node:vm'
import * as v from 'valibot'
import { about, defineTool, resolvePath, whole } from '../define.ts'
import type { ToolContext } from '../tool.ts'
import { MAX_FILE_BYTES } from './files.ts'
import { matcherOf, shownPath } from './glob.ts'
import { type Found, filesUnder, relativeTo, searchRoot, textOf } from './walk.ts'

const DEFAULT_LIMIT = 250
const MAX_LINE = 500
const MAX_MS_PER_BATCH = 2000
const BATCH = { files: 64, bytes: 2 ** 20 }

/** Any other type is taken for a suffix. */
const SUFFIXES: Readonly<Record<string, string>> = {
  c: 'c h',
  cpp: 'cpp cc cxx hpp hh h',
  js: 'js jsx mjs cjs',
  markdown: 'md markdown',
  python: 'py pyi',
  ruby: 'rb',
  rust: 'rs',
  ts: 'ts tsx mts cts',
  yaml: 'yaml yml',
}

const runSearch = new vm.Script('search()')

/** The indexes of the lines that match. */
function matchingLines(lines: readonly string[], pattern: RegExp): number[] {
  if (!pattern.global) return [...lines.keys()].filter(index => pattern.test(lines[index] as string))
  const text = lines.join('\n')
  const found = new Set<number>()
  let line = 0
  let at = 0
  for (const { index, 0: match } of text.matchAll(pattern)) {
    for (; at < index; at++) if (text[at] === '\n') line++
    for (const offset of match.replace(/\n$/, '').split('\n').keys()) found.add(line + offset)
  }
  return [...found]
}

/** The pattern is the model's, and runs on the thread that every mod shares. */
function withinTime<T>(context: vm.Context, search: () => T): T {
  try {
    return runSearch.runInContext(Object.assign(context, { search }), { timeout: MAX_MS_PER_BATCH })
  } catch {
    throw new Error('The pattern took too long. Use a simpler one.')
  }
}

function* batchesOf(files: readonly Found[]): Generator<Found[]> {
  let batch: Found[] = []
  let bytes = 0
  for (const file of files) {
    batch.push(file)
    bytes += file.size
    if (batch.length < BATCH.files && bytes < BATCH.bytes) continue
    yield batch
    batch = []
    bytes = 0
  }
  yield batch
}

/** The files that match. They go in batches, since each time limit starts a thread and each read waits for one. */
async function* hitsIn(files: readonly Found[], pattern: RegExp, { world, signal }: ToolContext) {
  const sandbox = vm.createContext()
  for (const batch of batchesOf(files)) {
    signal.throwIfAborted()
    const read = await Promise.all(
      batch.map(async ({ path: file, size }) => ({ file, text: await textOf(file, size, world) })),
    )
    const hits = withinTime(sandbox, () =>
      read.map(({ file, text }) => {
        const lines = text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : []
        return { file, lines, matches: text ? matchingLines(lines, pattern) : [] }
      }),
    )
    yield* hits.filter(({ matches }) => matches.length > 0)
  }
}

interface Excerpt {
  readonly name: string | undefined
  readonly before: number
  readonly after: number
  readonly hasNumbers: boolean
}

/** In grep's form: `:` after the place of a match, `-` after that of a line around it. */
function excerpt(
  lines: readonly string[],
  matches: readonly number[],
  { name, before, after, hasNumbers }: Excerpt,
): string[] {
  const matched = new Set(matches)
  const shown: string[] = []
  let next = 0
  for (const match of matches) {
    if (before + after > 0 && shown.length > 0 && match - before > next) shown.push('--')
    for (next = Math.max(next, match - before); next <= match + after && next < lines.length; next++) {
      const text = lines[next]?.slice(0, MAX_LINE).toWellFormed()
      shown.push([...(name ? [name] : []), ...(hasNumbers ? [next + 1] : []), text].join(matched.has(next) ? ':' : '-'))
    }
  }
  return shown
}

const lineCount = (description: string) => v.optional(about(whole(0), description))
const flag = (description: string) => v.optional(about(v.boolean(), description))

export const grep = defineTool(
  {
    pattern: about(v.string(), 'A JavaScript regular expression'),
    path: v.optional(about(v.string(), 'The file or folder to search; the working folder by default')),
    glob: v.optional(about(v.string(), 'Only files that fit this glob, such as *.{ts,tsx}')),
    type: v.optional(about(v.string(), 'Only files of this type, such as js, py or rust')),
    output_mode: v.optional(
      about(v.picklist(['content', 'files_with_matches', 'count']), 'files_with_matches by default'),
    ),
    '-i': flag('Ignore case'),
    '-n': flag('Show line numbers; true by default'),
    '-A': lineCount('Lines to show after each match'),
    '-B': lineCount('Lines to show before each match'),
    '-C': lineCount('Lines to show before and after each match'),
    context: lineCount('The same as -C'),
    multiline: flag('Let a match span lines'),
    head_limit: lineCount(`The most entries to show; ${DEFAULT_LIMIT} by default, and 0 for all`),
    offset: lineCount('Entries to skip'),
  },
  {
    name: 'Grep',
    description:
      'Searches the text of files. It skips binary files and what a .gitignore in the searched folder lists.',
    isReadOnly: true,
    actsAs: 'fs.read',
    pathOf: (input, folders) => resolvePath(folders, input.path),
    async run(input, context) {
      const { output_mode: mode = 'files_with_matches', head_limit: limit = DEFAULT_LIMIT, offset = 0, type } = input
      const root = await searchRoot(input.path, context)
      const pattern = new RegExp(input.pattern, `${input['-i'] ? 'i' : ''}${input.multiline ? 'gms' : ''}`)
      const fits = input.glob ? matcherOf(input.glob) : () => true
      const suffixes = type && (Object.hasOwn(SUFFIXES, type) ? SUFFIXES[type] : type)?.split(' ')
      const around = input['-C'] ?? input.context ?? 0
      const form = { before: input['-B'] ?? around, after: input['-A'] ?? around, hasNumbers: input['-n'] ?? true }
      const end = limit === 0 ? Number.POSITIVE_INFINITY : offset + limit
      const isWanted = (file: string): boolean =>
        file === root || (fits(relativeTo(root, file)) && (!suffixes || suffixes.includes(path.extname(file).slice(1))))
      const all = await filesUnder(root, context, true)
      const files = all.filter(file => file.size <= MAX_FILE_BYTES && isWanted(file.path))

      let entries: string[] = []
      let numFiles = 0
      let numMatches = 0
      for await (const { file, lines, matches } of hitsIn(files, pattern, context)) {
        const name = shownPath(context.cwd, file)
        numFiles++
        numMatches += matches.length
        if (mode !== 'content') entries.push(mode === 'count' ? `${name}:${matches.length}` : name)
        else entries = entries.concat(excerpt(lines, matches, { ...form, name: file === root ? undefined : name }))
        if (entries.length > end) break
      }

      const shown = entries.slice(offset, end)
      const result = { mode, numFiles, filenames: [] as string[], ...(entries.length > end && { appliedLimit: limit }) }
      if (mode === 'files_with_matches')
        return { ...result, numFiles: shown.length, filenames: shown, content: undefined }
      return {
        ...result,
        content: shown.join('\n'),
        ...(mode === 'count' ? { numMatches } : { numLines: shown.length }),
      }
    },
    render: ({ content, filenames, appliedLimit }) =>
      ((content ?? filenames.join('\n')) || 'No matches found') +
      (appliedLimit ? '\n(There are more. Use offset.)' : ''),
  },
)

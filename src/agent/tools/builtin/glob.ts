import path from 'node:path'
import picomatch from 'picomatch'
import * as v from 'valibot'
import { about, defineTool, resolvePath } from '../define.ts'
import type { Folders } from '../tool.ts'
import { filesUnder, relativeTo, searchRoot } from './walk.ts'

const MAX_NAMES = 100

/** How a file is named to the model: short where it is in the working folder. */
export const shownPath = (cwd: string, file: string): string =>
  file.startsWith(cwd + path.sep) ? path.relative(cwd, file) : file

/** A pattern with no folder in it fits a file's name at any depth. */
export const matcherOf = (pattern: string): ((relativePath: string) => boolean) =>
  picomatch(pattern, { dot: true, basename: !pattern.includes('/') })

/** The fixed start of a pattern may lead anywhere, so it counts as part of the folder searched. */
function scopeOf(
  input: { pattern: string; path?: string | undefined },
  folders: Folders,
): { root: string; rest: string } {
  const { base, glob, isGlob, negated } = picomatch.scan(input.pattern, { unescape: true })
  const folder = resolvePath(folders, input.path)
  if (negated || !input.pattern.includes('/')) return { root: folder, rest: input.pattern }
  return { root: resolvePath({ ...folders, cwd: folder }, base), rest: isGlob ? `./${glob}` : '' }
}

export const glob = defineTool(
  {
    pattern: about(v.pipe(v.string(), v.minLength(1)), 'A glob, such as src/**/*.ts'),
    path: v.optional(about(v.string(), 'The folder to search; the working folder by default')),
  },
  {
    name: 'Glob',
    description: `Finds files by name. It lists up to ${MAX_NAMES}, the most recently changed first.`,
    isReadOnly: true,
    actsAs: 'fs.list',
    pathOf: (input, folders) => scopeOf(input, folders).root,
    async run(input, context) {
      const { clock } = context.world
      const startedAt = clock.now()
      const { root, rest } = scopeOf({ ...input, path: await searchRoot(input.path, context) }, context)
      const fits = rest ? matcherOf(rest) : (name: string) => name === ''
      const found = (await filesUnder(root, context, false)).filter(file => fits(relativeTo(root, file.path)))
      const filenames = found.slice(0, MAX_NAMES).map(file => shownPath(context.cwd, file.path))
      const truncated = found.length > MAX_NAMES
      return { filenames, durationMs: clock.now() - startedAt, numFiles: filenames.length, truncated }
    },
    render: ({ filenames, truncated }) =>
      [...filenames, ...(truncated ? ['(There are more. Use a narrower pattern.)'] : [])].join('\n') ||
      'No files found',
  },
)

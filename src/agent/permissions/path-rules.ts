// The path in a rule is a line of a .gitignore, read from the folder that its first characters choose.
import path from 'node:path'
import ignore from 'ignore'
import type { Files } from '../../worlds/world.ts'
import type { Folders } from '../tools/tool.ts'
import { pathWithin, realPathOf } from './paths.ts'
import type { Rule } from './rules.ts'

/** The rule that covers a file. */
export type PathMatcher = (file: string) => Rule | undefined

interface Line {
  readonly folder: string
  readonly pattern: string
}

function lineOf(written: string, root: string, { cwd, home }: Folders): Line {
  const [start = ''] = /^(\/\/|~\/|\/|(\.\.\/)+)/.exec(written) ?? []
  if (!start) return { folder: cwd, pattern: written.replace(/^\.\//, '') }
  const folder = { '//': path.parse(cwd).root, '~/': home, '/': root }[start] ?? path.resolve(cwd, start)
  return { folder, pattern: `/${written.slice(start.length)}` }
}

/** `src/**` covers `src` itself. A rule that allows means that one folder; one that restricts, any of that name. */
function withFolderItself(pattern: string, allows: boolean): string {
  const folder = /^(.+)\/\*\*$/s.exec(pattern)?.[1]
  if (folder === undefined) return pattern
  return allows && !folder.includes('/') ? `/${folder}` : folder
}

/** The same line from where its fixed start really is, if that is a link or lies behind one. */
async function behindLink(files: Files, { folder, pattern }: Line): Promise<Line[]> {
  const [fixed = ''] = /^[^*?[\\]*(?=\/|$)/.exec(pattern) ?? []
  const named = path.join(folder, fixed.replace(/\/$/, ''))
  const real = await realPathOf(files, named)
  if (real === undefined || real === named) return []
  const name = path.basename(real).replace(/[*?[\\]/g, '\\$&')
  return [{ folder: path.dirname(real), pattern: `/${name}${pattern.slice(fixed.length)}` }]
}

/** A rule that restricts also covers what its links lead to. `!` takes back only earlier rules of its own source. */
export async function pathMatcher(
  rules: readonly Rule[],
  { files, allows, ...folders }: Folders & { files: Files; allows: boolean },
): Promise<PathMatcher> {
  const lists = new Map<string, { folder: string; lines: ignore.Ignore }>()
  for (const [index, { pattern: written, source }] of rules.entries()) {
    if (written === undefined) continue
    const sign = written.startsWith('!') ? '!' : ''
    const given = lineOf(written.slice(sign.length), source.root, folders)
    const line = { ...given, pattern: withFolderItself(given.pattern, allows) }
    const real = { ...line, folder: (await realPathOf(files, line.folder)) ?? line.folder }
    for (const { folder, pattern } of allows ? [real] : [line, real, ...(await behindLink(files, real))]) {
      const key = `${source.name}\0${folder}`
      const list = lists.get(key) ?? { folder, lines: ignore({ allowRelativePaths: true }) }
      list.lines.add({ pattern: sign + pattern.replace(/^#/, '\\#'), mark: String(index) })
      lists.set(key, list)
    }
  }
  return file => {
    for (const { folder, lines } of lists.values()) {
      const way = pathWithin(folder, file)
      // Only a wildcard such as `**` covers the folder itself.
      const found = way === undefined ? undefined : lines.test(way || '.')
      const rule = found?.ignored ? rules[Number(found.rule?.mark)] : undefined
      if (rule && (way || rule.pattern?.endsWith('**'))) return rule
    }
    return undefined
  }
}

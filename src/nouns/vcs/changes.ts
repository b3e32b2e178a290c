import type { VcsChange, VcsDiffFile, VcsDiffInput, VcsDiffResult, VcsStatusResult } from 'claude-code'
import type { Git } from './git.ts'

const MAX_FILES = 500
const MAX_PATCH_LINES = 400
/** A submodule has settings of its own, which could start a program. */
const SUBMODULES = '--ignore-submodules=dirty'
const DIFF = ['diff', '--no-ext-diff', '--no-textconv', '--no-color', '--submodule=short', SUBMODULES, '-M']

const entriesOf = (output: string): string[] => output.split('\0').filter(Boolean)

function stateOf(code: string): VcsChange['state'] {
  if (code === '??') return 'untracked'
  if (/U|AA|DD/.test(code)) return 'conflict'
  if (code.includes('D')) return 'deleted'
  return code.includes('A') ? 'added' : 'modified'
}

/** Commits count as unpublished from `since` or, without it, where no remote has them. */
export async function statusOf(git: Git, since?: string): Promise<VcsStatusResult> {
  const output = await git.run('status', '--porcelain', '-z', '--no-renames', '--untracked-files=normal', SUBMODULES)
  const changes = entriesOf(output).map(line => ({ path: line.slice(3), state: stateOf(line.slice(0, 2)) }))
  for (const { path } of changes) if (!(await git.isVisible(path))) return { unknown: 'a hook hides a changed file' }
  const revision = await git.commit('HEAD')
  if (!revision) return { changes, unpublished: 0 }
  const start = since === undefined ? '--remotes' : await git.commit(since)
  if (!start) return { unknown: `${since} names no commit` }
  return {
    changes,
    unpublished: Number(await git.run('rev-list', '--count', revision, '--not', start, '--')),
    revision,
  }
}

const parseCounts = (output: string): VcsDiffFile[] =>
  Array.from(output.matchAll(/(\S+)\t(\S+)\t(?:\0([^\0]+)\0)?([^\0]+)\0/g), ([, added, removed, from, path = '']) => ({
    path,
    renamedFrom: from ?? null,
    added: Number(added) || 0,
    removed: Number(removed) || 0,
    isBinary: added === '-',
    isUntracked: false,
  }))

/** Each file's hunks, in the order of the counts. A file that changed its type is printed twice under one header. */
function parsePatches(output: string): string[] {
  const byHeader = new Map<string, string>()
  for (const section of output.split(/(?<=\n)(?=diff --git )/)) {
    const header = section.slice(0, section.indexOf('\n'))
    byHeader.set(header, (byHeader.get(header) ?? '') + (/(?<=\n)@@ .*/s.exec(section)?.[0] ?? ''))
  }
  const withCounts = (line: string): string =>
    line.replace(/^@@ -(\d+)(,\d+)? \+(\d+)(,\d+)? @@.*/, (_, a, b = ',1', c, d = ',1') => `@@ -${a}${b} +${c}${d} @@`)
  return [...byHeader.values()].map(hunks =>
    hunks
      .split(/(?<=\n)/, MAX_PATCH_LINES)
      .map(withCounts)
      .join(''),
  )
}

/** Where the work left the main line. */
async function forkPoint(git: Git, defaultBranch: string | null): Promise<[label: string, commit: string] | undefined> {
  for (const name of defaultBranch ? [defaultBranch] : ['main', 'master']) {
    const tip = (await git.commit(`refs/remotes/origin/${name}`)) ?? (await git.commit(`refs/heads/${name}`))
    if (tip) return [name, (await git.run('merge-base', 'HEAD', tip)).trim()]
  }
  return undefined
}

export async function diffOf(git: Git, e: VcsDiffInput, defaultBranch: string | null): Promise<VcsDiffResult> {
  const [base, commit] = e.base === 'head' ? ['HEAD', 'HEAD'] : ((await forkPoint(git, defaultBranch)) ?? [])
  if (!base || !commit) return { unknown: 'the repository has no default branch' }
  const tracked = parseCounts(await git.run(...DIFF, '--numstat', '-z', commit, '--'))
  const untracked = entriesOf(await git.run('ls-files', '--others', '--exclude-standard', '-z')).map(
    (path): VcsDiffFile => ({ path, renamedFrom: null, added: 0, removed: 0, isBinary: false, isUntracked: true }),
  )
  // Not left to Git, which would see half of a rename as a new or a deleted file.
  const folders = e.paths?.map(path => path.replace(/\/*$/, '/'))
  const isAsked = (name: string | null): boolean =>
    name !== null && (folders?.some(folder => folder === './' || `${name}/`.startsWith(folder)) ?? true)
  const asked = [...tracked, ...untracked].filter(file => isAsked(file.path) || isAsked(file.renamedFrom))
  if (asked.length > MAX_FILES) return { unknown: `more than ${MAX_FILES} files changed` }

  const patches = e.isStatOnly ? [] : parsePatches(await git.run(...DIFF, '--unified=3', commit, '--'))
  const files = new Map<string, VcsDiffFile>()
  for (const file of asked) {
    if (files.has(file.path) || !(await git.isVisible(file.path))) continue
    if (file.renamedFrom !== null && !(await git.isVisible(file.renamedFrom))) continue
    // If a file was saved between the two runs, no patch is better than another file's.
    const patch = patches.length === tracked.length ? patches[tracked.indexOf(file)] : undefined
    files.set(file.path, patch ? { ...file, patch } : file)
  }
  return { base, files: [...files.values()] }
}

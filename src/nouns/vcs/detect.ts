// Read from the repository's files, so it starts no program and answers in a virtual world too.
import path from 'node:path'
import type { VcsWorkingCopy } from 'claude-code'
import { LIMITS } from '../../base/limits.ts'
import type { Files } from '../../worlds/world.ts'
import { exists } from '../fs.ts'
import { foldersDownTo } from '../fs-ancestors.ts'

/** Empty for a file that cannot be read. */
async function textOf(files: Files, ...parts: string[]): Promise<string> {
  try {
    return new TextDecoder().decode(await files.read(path.join(...parts), 0, LIMITS.stateSize)).trim()
  } catch {
    return ''
  }
}

/** A remote's address can hold a token. `git@host:path` names a user and holds none. */
export const withoutCredentials = (remote: string): string =>
  remote.includes('://')
    ? remote
        .replace(/(?<=:\/\/)[^/]*@/, user => (/^ssh:/.test(remote) && !user.includes(':') ? user : ''))
        .replace(/[?#].*/s, '')
    : remote.replace(/^[^/@:]*:[^/@]*@/, '')

function originIn(config: string): string | null {
  const section = /^\s*\[remote "origin"\]((?:(?!^\s*\[).)*)/ms.exec(config)?.[1] ?? ''
  const setting = (key: string) => new RegExp(`^\\s*${key}\\s*=\\s*"?([^"\\r\\n]+)`, 'im').exec(section)?.[1]?.trim()
  const url = setting('pushurl') ?? setting('url')
  return url ? withoutCredentials(url) : null
}

async function copyAt(files: Files, root: string): Promise<VcsWorkingCopy> {
  // In a worktree or a submodule, `.git` is a file that says where the folder is.
  const own = path.resolve(root, /^gitdir: (.+)/.exec(await textOf(files, root, '.git'))?.[1] ?? '.git')
  const common = path.resolve(own, await textOf(files, own, 'commondir'))
  const packed = (await textOf(files, common, 'packed-refs')).split(/\r?\n/)
  const revisionOf = async (ref: string): Promise<string> =>
    (await textOf(files, common, ref)) || (packed.find(line => line.endsWith(` ${ref}`))?.split(' ')[0] ?? '')

  const head = await textOf(files, own, 'HEAD')
  // A repository that keeps its refs in tables has the branch `.invalid` here.
  const branch = /^ref: refs\/heads\/(?!\.)(.+)/.exec(head)?.[1] ?? null
  const revision = branch ? await revisionOf(`refs/heads/${branch}`) : head
  const remoteHead = await textOf(files, common, 'refs/remotes/origin/HEAD')
  let defaultBranch = /^ref: refs\/remotes\/origin\/(.+)/.exec(remoteHead)?.[1] ?? null
  for (const name of ['main', 'master']) {
    if (!defaultBranch && (await revisionOf(`refs/remotes/origin/${name}`))) defaultBranch = name
  }
  return {
    vcs: 'git',
    root,
    mainRoot: common === own ? root : path.basename(common) === '.git' ? path.dirname(common) : common,
    revision: /^[0-9a-f]{40,64}$/.test(revision) ? revision : null,
    branch,
    defaultBranch,
    remote: originIn(await textOf(files, common, 'config')),
  }
}

/** The nearest Git working copy that holds a folder. */
export async function detectGit(files: Files, folder: string): Promise<VcsWorkingCopy | null> {
  for (const root of foldersDownTo(folder).reverse()) {
    if (await exists(files, path.join(root, '.git'))) return copyAt(files, root)
  }
  return null
}

import { createHash } from 'node:crypto'
import path from 'node:path'
import { DAY } from '../../base/units.ts'
import type { VirtualWorld } from '../../worlds/virtual/index.ts'
import { HISTORY, IGNORED_FILES, PROJECT_ROOT, REPO } from './files.ts'

/** Text by path from the root. */
export type Tree = ReadonlyMap<string, string>

export interface Commit {
  readonly hash: string
  readonly message: string
  readonly time: number
  readonly tree: Tree
  readonly parent: Commit | undefined
}

export interface Change {
  readonly file: string
  readonly kind: 'A' | 'M' | 'D'
  readonly before: string
  readonly after: string
}

const UNLISTED = new Set(['.git', '.env', 'dist', 'node_modules'])

export const hashOf = (text: string): string => createHash('sha1').update(text).digest('hex')

export const ancestryOf = (commit: Commit | undefined): Commit[] =>
  commit ? [commit, ...ancestryOf(commit.parent)] : []

/** The commits that `tip` has and `base` lacks, newest first. */
export function between(base: Commit | undefined, tip: Commit | undefined): Commit[] {
  const shared = new Set(ancestryOf(base))
  return ancestryOf(tip).filter(commit => !shared.has(commit))
}

export const forkPoint = (one: Commit | undefined, other: Commit | undefined): Commit | undefined =>
  ancestryOf(other)[between(one, other).length]

export function changesBetween(from: Tree = new Map(), to: Tree): Change[] {
  return [...new Set([...from.keys(), ...to.keys()])]
    .filter(file => from.get(file) !== to.get(file))
    .sort()
    .map(file => ({
      file,
      kind: from.has(file) ? (to.has(file) ? 'M' : 'D') : 'A',
      before: from.get(file) ?? '',
      after: to.get(file) ?? '',
    }))
}

/** The project's Git repository. Its working tree is the virtual files, so it sees what tools and mods write. */
export class Repository {
  branch = 'main'
  /** Branches by name, those of the remote as `origin/NAME`. */
  readonly refs = new Map<string, Commit>()
  index = new Map<string, string>()
  pushedAt: number

  /** A poller asks for the status thousands of times. */
  #working: { readonly revision: number; readonly tree: Tree } | undefined

  constructor(private readonly world: VirtualWorld) {
    this.pushedAt = world.clock.now() - DAY
    for (const [position, { message, files }] of HISTORY.entries()) {
      for (const [file, text] of Object.entries(files)) this.index.set(file, text)
      this.commit(message, world.clock.now() - (HISTORY.length - position) * DAY)
    }
    for (const [file, text] of [...this.index, ...Object.entries(IGNORED_FILES)]) this.write(file, text)
    this.write('.git/config', `[remote "origin"]\n\turl = ${REPO.url}.git\n`)
    this.write('.git/refs/remotes/origin/HEAD', 'ref: refs/remotes/origin/main\n')
    this.setRef('origin/main', this.head)
    this.switchTo('main')
  }

  get now(): number {
    return this.world.clock.now()
  }

  get head(): Commit {
    return this.refs.get(this.branch) as Commit
  }

  get upstream(): Commit | undefined {
    return this.refs.get(`origin/${this.branch}`)
  }

  /** Every file that is not ignored, as it is now. */
  workingTree(): Tree {
    const { files } = this.world
    if (this.#working?.revision === files.revision) return this.#working.tree
    const tree = new Map<string, string>()
    const visit = (prefix: string): void => {
      for (const { name, kind } of files.list(path.resolve(PROJECT_ROOT, prefix))) {
        if (UNLISTED.has(name)) continue
        if (kind === 'dir') visit(`${prefix}${name}/`)
        else
          tree.set(
            prefix + name,
            Buffer.from(files.read(path.join(PROJECT_ROOT, prefix, name), 0, Infinity)).toString(),
          )
      }
    }
    visit('')
    this.#working = { revision: files.revision, tree }
    return tree
  }

  /** Takes a branch, a hash, `HEAD` or `@{u}`, and `~N` or `^` after it. */
  resolve(revision: string): Commit | undefined {
    const [, name = '', back = ''] = /^(.*?)((?:~\d*|\^)*)(?:\^\{commit\})?$/s.exec(revision) ?? []
    const steps = [...back.matchAll(/[~^](\d*)/g)].reduce((sum, [, count]) => sum + Number(count || 1), 0)
    return ancestryOf(this.#named(name))[steps]
  }

  commit(message: string, time = this.now, parent: Commit | undefined = this.head): Commit {
    const commit = {
      hash: hashOf(`${parent?.hash} ${time} ${message}`),
      message,
      time,
      tree: new Map(this.index),
      parent,
    }
    this.setRef(this.branch, commit)
    return commit
  }

  /** Also in `.git`, which mods and `$.vcs` read for themselves. */
  setRef(name: string, commit: Commit): void {
    this.refs.set(name, commit)
    this.write(`.git/refs/${name.startsWith('origin/') ? 'remotes' : 'heads'}/${name}`, `${commit.hash}\n`)
    this.write('.git/index', commit.hash)
  }

  /** Changes that were not committed come along. With `tip`, the branch moves there. */
  switchTo(branch: string, tip?: Commit): void {
    const from = this.head.tree
    this.branch = branch
    if (tip) this.setRef(branch, tip)
    this.write('.git/HEAD', `ref: refs/heads/${branch}\n`)
    const working = this.workingTree()
    for (const { file, kind, after } of changesBetween(from, this.head.tree)) {
      if (kind === 'D') this.index.delete(file)
      else this.index.set(file, after)
      if (working.get(file) !== from.get(file)) continue
      if (kind !== 'D') this.write(file, after)
      else this.world.files.remove(path.join(PROJECT_ROOT, file))
    }
  }

  write(file: string, text: string): void {
    this.world.files.write(path.join(PROJECT_ROOT, file), Buffer.from(text))
  }

  #named(name: string): Commit | undefined {
    if (/^(HEAD|@|)$/.test(name)) return this.head
    if (/@\{(u|upstream|push)\}$/.test(name)) return this.upstream
    const ref = this.refs.get(name.replace(/^refs\/(heads|remotes)\//, '').replace('origin/HEAD', 'origin/main'))
    if (ref || name.length < 4) return ref
    return [...this.refs.values()].flatMap(ancestryOf).find(({ hash }) => hash.startsWith(name))
  }
}

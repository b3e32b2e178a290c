import path from 'node:path'
import { DAY, HOUR, MINUTE } from '../../base/units.ts'
import { isInside } from '../../plugin/files.ts'
import { PERSON, PROJECT_ROOT, REPO } from './files.ts'
import { formatChanges, formatCommit, formatStatus, short, shortStat, subjectOf } from './git-output.ts'
import { type Answer, Args, failure, lines, lookUp } from './program.ts'
import {
  ancestryOf,
  between,
  type Change,
  type Commit,
  changesBetween,
  forkPoint,
  type Repository,
} from './repository.ts'

type Command = (repo: Repository, args: Args) => Answer

const VALUED = ['-n', '-m', '--max-count', '--message', '--since', '--after', '--author', '--grep', '--date', '--sort']
const UNITS = { minute: MINUTE, hour: HOUR, day: DAY, week: 7 * DAY, month: 30 * DAY }
const CONFIG = { 'user.name': PERSON.name, 'user.email': PERSON.email, 'remote.origin.url': `${REPO.url}.git` }

const unknownRevision = (name: string | undefined): Answer => failure(`fatal: bad revision '${name}'`, 128)

/** Whether a file is at or under one of the paths. With none, every file is. */
function within(paths: readonly string[]): (change: Pick<Change, 'file'>) => boolean {
  const whole = (file: string): string => path.resolve(PROJECT_ROOT, file)
  const plain = paths.filter(given => !/^:|\*/.test(given))
  return ({ file }) => plain.length === 0 || plain.some(given => isInside(whole(given), whole(file)))
}

function momentOf(text: string, now: number): number {
  const [, count, unit] = /(\d+)[ .]?(minute|hour|day|week|month)/.exec(text) ?? []
  if (count) return now - Number(count) * (lookUp(UNITS, unit) ?? 0)
  if (text === 'yesterday') return now - DAY
  return /^(midnight|today|00:00)/.test(text) ? new Date(now).setHours(0, 0, 0, 0) : Date.parse(text) || 0
}

/** The commits that the operands and limits select, or nothing where a revision is unknown. */
function selected(repo: Repository, args: Args): Commit[] | undefined {
  const [first = 'HEAD', second] = args.operands.filter(operand => !repo.index.has(operand))
  const negated = args.has('--not') && (second ?? `origin/${repo.upstream ? repo.branch : 'main'}`)
  const ends = (negated ? [negated, first] : first.split(/\.\.\.?/)).map(name => repo.resolve(name))
  if (ends.includes(undefined)) return undefined
  const since = momentOf(args.value('--since', '--after') ?? '', repo.now)
  const touches = ({ parent, tree }: Commit): boolean => changesBetween(parent?.tree, tree).some(within(args.paths))
  const commits = (ends.length > 1 ? between(ends[0], ends[1]) : ancestryOf(ends[0]))
    .filter(commit => commit.time >= since && (args.paths.length === 0 || touches(commit)))
    .slice(0, Number(args.value('-n', '--max-count') ?? Infinity))
  return args.has('--reverse') ? commits.reverse() : commits
}

function log(repo: Repository, args: Args, isShow = false): Answer {
  const commits = selected(repo, args)?.slice(0, isShow ? 1 : undefined)
  if (!commits) return unknownRevision(args.operands[0])
  const entries = commits.map(commit => {
    const changes = formatChanges(changesBetween(commit.parent?.tree, commit.tree), args, isShow)
    return `${formatCommit(commit, args, repo)}${changes && `\n\n${changes.trimEnd()}`}`
  })
  const end = args.has('-z') ? '\0' : '\n'
  return args.value('--format', '--pretty')?.startsWith('format:') ? entries.join(end) : lines(entries, end)
}

function diff(repo: Repository, args: Args): Answer {
  const isRevision = (operand: string): boolean => /\.\.|@\{/.test(operand) || repo.resolve(operand) !== undefined
  const revisions = args.operands.filter(isRevision)
  const ends = revisions.flatMap(operand => operand.split(/\.\.\.?/)).map(name => repo.resolve(name))
  if (ends.includes(undefined)) return unknownRevision(revisions[0])
  const from = revisions[0]?.includes('...') ? forkPoint(ends[0], ends[1]) : ends[0]
  const isStaged = args.has('--cached', '--staged')
  const tracked = new Map([...repo.workingTree()].filter(([file]) => repo.index.has(file)))
  const all = changesBetween(
    from?.tree ?? (isStaged ? repo.head.tree : repo.index),
    ends[1]?.tree ?? (isStaged ? repo.index : tracked),
  ).filter(within([...args.paths, ...args.operands.filter(operand => !isRevision(operand))]))
  const kinds = args.value('--diff-filter') ?? ''
  // A small letter leaves that kind out.
  const changes = all.filter(
    ({ kind }) => !kinds.includes(kind.toLowerCase()) && (kinds.includes(kind) || !/[A-Z]/.test(kinds)),
  )
  const exitCode = Number(args.has('--quiet', '--exit-code') && changes.length > 0)
  return { stdout: args.has('--quiet') ? '' : formatChanges(changes, args, true), exitCode }
}

function stage(repo: Repository, isMeant: (change: Change) => boolean): string {
  for (const { file, kind, after } of changesBetween(repo.index, repo.workingTree()).filter(isMeant)) {
    if (kind === 'D') repo.index.delete(file)
    else repo.index.set(file, after)
  }
  return ''
}

function commit(repo: Repository, args: Args): Answer {
  if (args.has('-a', '--all')) stage(repo, ({ kind }) => kind !== 'A')
  const { head, branch } = repo
  const parent = args.has('--amend') ? head.parent : head
  const changes = changesBetween(parent?.tree, repo.index)
  if (changes.length === 0 && !args.has('--allow-empty'))
    return { stdout: `On branch ${branch}\nnothing to commit\n`, exitCode: 1 }
  const made = repo.commit(args.value('-m', '--message') ?? head.message, repo.now, parent)
  return `[${branch} ${short(made)}] ${subjectOf(made)}\n${shortStat(changes)}`
}

function push(repo: Repository): Answer {
  const { branch, head, upstream } = repo
  if (upstream === head) return { stderr: 'Everything up-to-date\n' }
  repo.setRef(`origin/${branch}`, head)
  repo.pushedAt = repo.now
  const moved = upstream ? `  ${short(upstream)}..${short(head)}` : '* [new branch]    '
  return { stderr: `To ${REPO.url}.git\n ${moved}  ${branch} -> ${branch}\n`, ms: 1500 }
}

function pull(repo: Repository): Answer {
  const { head, upstream } = repo
  if (!upstream || upstream === head || forkPoint(head, upstream) !== head)
    return { stdout: 'Already up to date.\n', ms: 700 }
  repo.switchTo(repo.branch, upstream)
  const stat = shortStat(changesBetween(head.tree, upstream.tree))
  return { stdout: `Updating ${short(head)}..${short(upstream)}\nFast-forward\n${stat}`, ms: 700 }
}

function checkout(repo: Repository, args: Args): Answer {
  const [name] = args.operands
  if (name === undefined || args.paths.length > 0) return undefined
  const isNew = args.has('-b', '-c')
  if (isNew && repo.refs.has(name)) return failure(`fatal: a branch named '${name}' already exists`, 128)
  if (isNew) repo.setRef(name, repo.head)
  if (!repo.refs.has(name)) return failure(`error: pathspec '${name}' did not match any file(s) known to git`)
  repo.switchTo(name)
  return { stderr: `Switched to ${isNew ? 'a new ' : ''}branch '${name}'\n` }
}

function revParse(repo: Repository, args: Args): Answer {
  const dotGit = path.join(PROJECT_ROOT, '.git')
  const facts = {
    ...{ '--show-toplevel': PROJECT_ROOT, '--is-inside-work-tree': 'true', '--is-bare-repository': 'false' },
    ...{ '--git-dir': dotGit, '--absolute-git-dir': dotGit, '--git-common-dir': dotGit, '--show-prefix': '' },
  }
  const missing = args.operands.find(name => !repo.resolve(name))
  if (missing?.includes('@{')) return failure(`fatal: no upstream configured for branch '${repo.branch}'`, 128)
  if (missing !== undefined) return args.has('-q', '--quiet') ? failure('') : unknownRevision(missing)
  const names = { HEAD: repo.branch, 'origin/HEAD': 'origin/main' }
  const revisions = args.operands.map(name => {
    if (args.has('--abbrev-ref')) return name.includes('@{') ? `origin/${repo.branch}` : (lookUp(names, name) ?? name)
    return repo.resolve(name)?.hash.slice(0, args.has('--short') ? Number(args.value('--short') ?? 7) : undefined) ?? ''
  })
  return lines([...args.inOrder(facts), ...revisions])
}

function revList(repo: Repository, args: Args): Answer {
  const commits = selected(repo, args)
  if (!commits) return unknownRevision(args.operands[0])
  if (!args.has('--count')) return lines(commits.map(({ hash }) => hash))
  const [left, right] = (args.operands[0] ?? '').split('...').map(name => repo.resolve(name))
  return args.has('--left-right') ? `${between(right, left).length}\t${commits.length}\n` : `${commits.length}\n`
}

function listRefs(repo: Repository, args: Args, isWanted: (isRemote: boolean) => boolean, fallback: string): string {
  const refs = [...repo.refs].filter(([name]) => isWanted(name.startsWith('origin/'))).sort()
  const rows = refs.map(([name, tip]) => {
    const inLog = (format: string): string => formatCommit(tip, new Args([`--format=${format}`]), repo)
    const fields = {
      ...{ 'refname:short': name, refname: `refs/${name.startsWith('origin/') ? 'remotes' : 'heads'}/${name}` },
      ...{ objectname: tip.hash, 'objectname:short': short(tip), subject: subjectOf(tip), authorname: PERSON.name },
      ...{ 'committerdate:unix': inLog('%ct'), 'committerdate:relative': inLog('%cr'), committerdate: inLog('%cd') },
      ...{
        HEAD: name === repo.branch ? '*' : ' ',
        'upstream:short': repo.refs.has(`origin/${name}`) ? `origin/${name}` : '',
      },
    }
    return (args.value('--format') ?? fallback).replace(/%\((.*?)\)|%([\da-f]{2})/g, (_, field, hex) =>
      hex ? String.fromCharCode(Number.parseInt(hex, 16)) : (lookUp(fields, field) ?? ''),
    )
  })
  return lines(rows)
}

const COMMANDS: Readonly<Record<string, Command>> = {
  ...{ log, diff, commit, push, pull, checkout, switch: checkout, 'rev-parse': revParse, 'rev-list': revList },
  status: (repo, args) => formatStatus(repo, args, within([...args.operands, ...args.paths])),
  add: (repo, args) => stage(repo, within([...args.operands, ...args.paths])),
  show(repo, args) {
    const [, revision, file] = /^(.*?):(.+)/.exec(args.operands[0] ?? '') ?? []
    if (file === undefined) return log(repo, args, true)
    return repo.resolve(revision ?? '')?.tree.get(file) ?? failure(`fatal: path '${file}' does not exist`, 128)
  },
  branch(repo, args) {
    if (args.has('--show-current')) return `${repo.branch}\n`
    if (args.operands.length > 0 && !args.has('--list', '--merged', '--no-merged')) return undefined
    return listRefs(repo, args, isRemote => args.has('-a') || isRemote === args.has('-r'), '%(HEAD) %(refname:short)')
  },
  'for-each-ref': (repo, args) =>
    listRefs(
      repo,
      args,
      isRemote => (args.operands[0] ?? '').includes(isRemote ? 'remotes' : 'heads') || args.operands.length === 0,
      '%(objectname) commit%09%(refname)',
    ),
  'symbolic-ref'(repo, args) {
    const [prefix, name] = args.operands[0] === 'HEAD' ? ['refs/heads/', repo.branch] : ['refs/remotes/', 'origin/main']
    return `${args.has('--short') ? '' : prefix}${name}\n`
  },
  'merge-base'(repo, args) {
    const [one, other] = args.operands.map(name => repo.resolve(name))
    const base = one && forkPoint(one, other)
    if (!base) return unknownRevision(args.operands[0])
    return args.has('--is-ancestor') ? { exitCode: Number(base !== one) } : `${base.hash}\n`
  },
  'ls-files'(repo, args) {
    const wantsNew = args.has('-o', '--others')
    const untracked = wantsNew ? [...repo.workingTree().keys()].filter(file => !repo.index.has(file)) : []
    const tracked = !wantsNew || args.has('-c', '--cached') ? [...repo.index.keys()] : []
    const isMeant = within([...args.operands, ...args.paths])
    return lines([...untracked, ...tracked].filter(file => isMeant({ file })).sort(), args.has('-z') ? '\0' : '\n')
  },
  remote(_, args) {
    if (args.operands[0] === 'get-url') return `${REPO.url}.git\n`
    return args.has('-v') ? lines(['fetch', 'push'].map(way => `origin\t${REPO.url}.git (${way})`)) : 'origin\n'
  },
  config(_, args) {
    if (args.has('-l', '--list')) return lines(Object.entries(CONFIG).map(pair => pair.join('=')))
    const value = lookUp(CONFIG, args.operands.at(-1))
    return value === undefined ? failure('') : `${value}\n`
  },
  worktree({ head, branch }, args) {
    if (args.operands[0] !== 'list') return undefined
    if (!args.has('--porcelain')) return `${PROJECT_ROOT}  ${short(head)} [${branch}]\n`
    return `worktree ${PROJECT_ROOT}\nHEAD ${head.hash}\nbranch refs/heads/${branch}\n\n`
  },
  describe: ({ head }) => `v1.4.0-${ancestryOf(head).length - 1}-g${short(head)}\n`,
  tag: (_, args) => (args.operands.length === 0 ? 'v1.4.0\n' : undefined),
  stash: (_, args) => (args.operands[0] === 'list' ? '' : undefined),
  fetch: () => ({ ms: 700 }),
}

export function git(repo: Repository, words: readonly string[], cwd: string): Answer {
  const [first = '', second = '', ...rest] = words
  if (first === '--version') return 'git version 2.47.1\n'
  if (first === '-C' || first === '-c') return git(repo, rest, first === '-C' ? path.resolve(cwd, second) : cwd)
  if (first.startsWith('-')) return git(repo, words.slice(1), cwd)
  if (!isInside(PROJECT_ROOT, cwd))
    return failure('fatal: not a git repository (or any of the parent directories): .git', 128)
  const valued = first === 'status' ? [] : /^(branch|for-each-ref)$/.test(first) ? ['--format', '--sort'] : VALUED
  const given = words.slice(1).map(word => word.replace(/^-u(no|all|normal)$/, '--untracked-files=$1'))
  return lookUp(COMMANDS, first)?.(repo, new Args(given, valued))
}

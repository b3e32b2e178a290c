// What a command line did to a repository, read from its words and from what git and gh printed.
import type { GitOperation } from 'claude-code'

type Words = readonly string[]

const PR_ACTIONS: Readonly<Record<string, NonNullable<GitOperation['pr']>['action']>> = {
  create: 'created',
  edit: 'edited',
  merge: 'merged',
  comment: 'commented',
  close: 'closed',
  reopen: 'reopened',
  ready: 'ready',
}
const PR_FLAGS = { '--auto': 'auto-merge-enabled', '--disable-auto': 'auto-merge-disabled', '--undo': 'draft' } as const

/** The subcommand and its arguments, without git's own options. */
export function gitArguments(args: Words): Words {
  const [first = ''] = args
  return first.startsWith('-') ? gitArguments(args.slice(/^-[cC]$/.test(first) ? 2 : 1)) : args
}

function ofGit([verb, ...args]: Words, output: string): GitOperation | undefined {
  if (verb === 'commit' || verb === 'cherry-pick') {
    const [, branch, sha] = /^\[(detached HEAD|\S+)(?: \(root-commit\))? ([0-9a-f]{4,})\]/m.exec(output) ?? []
    const kind = verb === 'cherry-pick' ? 'cherry-picked' : args.includes('--amend') ? 'amended' : 'committed'
    return sha ? { commit: { sha, kind, ...(branch !== 'detached HEAD' && { branch }) } } : undefined
  }
  if (verb === 'push') {
    const branch = /^ [ *+] (?:\[new branch\]|[0-9a-f]+\.\.\.?[0-9a-f]+) +\S+ -> (\S+)/m.exec(output)?.[1]
    return branch && !args.includes('--dry-run') && !args.includes('-n') ? { push: { branch } } : undefined
  }
  const ref = args.find((arg, index) => !arg.startsWith('-') && !/^-[msX]$/.test(args[index - 1] ?? ''))
  if (!ref) return undefined
  if (verb === 'merge' && /^(Fast-forward|Merge made by)/m.test(output)) return { branch: { ref, action: 'merged' } }
  if (verb === 'rebase' && output.includes('Successfully rebased')) return { branch: { ref, action: 'rebased' } }
  return undefined
}

function ofGh([noun, verb = '', ...args]: Words, output: string): GitOperation | undefined {
  if (noun !== 'pr' || !Object.hasOwn(PR_ACTIONS, verb)) return undefined
  const action = Object.entries(PR_FLAGS).find(([flag]) => args.includes(flag))?.[1] ?? PR_ACTIONS[verb]
  const [url, inUrl] = /https?:\/\/\S+?\/pull\/(\d+)/.exec(output) ?? []
  const number = inUrl ?? /pull request \S*#(\d+)/i.exec(output)?.[1]
  return number && action ? { pr: { number: Number(number), ...(url && { url }), action } } : undefined
}

export function gitOperationOf(commands: readonly Words[], output: string): GitOperation | undefined {
  const found = commands.flatMap(
    ([program, ...args]) =>
      (program === 'git' ? ofGit(gitArguments(args), output) : program === 'gh' ? ofGh(args, output) : []) ?? [],
  )
  return found.length > 0 ? Object.assign({}, ...found) : undefined
}

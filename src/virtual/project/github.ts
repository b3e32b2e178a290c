// `gh`, for a repository whose checks run for some minutes after each push.
import type { Fields } from '../../api/methods.ts'
import { HOUR, MINUTE } from '../../base/units.ts'
import { BUG_MARK, PERSON, REPO } from './files.ts'
import { countsOf, subjectOf } from './git-output.ts'
import { type Answer, Args, failure, lines } from './program.ts'
import { type Commit, changesBetween, type Repository } from './repository.ts'

const CHECKS_MS = 6 * MINUTE
const TAKES_MS = 400
const VALUED = [
  '--json',
  '--jq',
  '-q',
  '--title',
  '-t',
  '--body',
  '-b',
  '--limit',
  '-L',
  '--state',
  '--repo',
  '-R',
  '--branch',
  '--head',
  '--author',
  '--search',
  '--assignee',
]

const iso = (time: number): string => new Date(time).toISOString().replace(/\.\d+/, '')

/** Only paths such as `.a.b`, `.[0].a` and `.[].a`, and `length`. Gives nothing for any other filter. */
function jq(value: unknown, filter: string): string | undefined {
  if (filter === 'length') return `${Object.keys(value as object).length}\n`
  if (!/^(\.\w*|\[\d*\])+$/.test(filter)) return undefined
  let values = [value]
  for (const [step] of filter.matchAll(/\w+|\[\]/g))
    values = step === '[]' ? values.flat() : values.map(each => (each as Fields | undefined)?.[step])
  return lines(values.map(each => (typeof each === 'object' ? JSON.stringify(each) : String(each ?? ''))))
}

/** As JSON with the fields that `--json` names, or else as a table of `columns`. */
function print(data: Fields | Fields[], args: Args, columns: readonly string[]): string | undefined {
  const fields = args.value('--json')?.split(',')
  if (!fields) return lines([data].flat().map(row => columns.map(column => row[column]).join('\t')))
  const pick = (row: Fields): Fields => Object.fromEntries(fields.map(field => [field, row[field] ?? null]))
  return printJson(Array.isArray(data) ? data.map(pick) : pick(data), args)
}

function printJson(value: unknown, args: Args): string | undefined {
  const filter = args.value('--jq', '-q')
  return filter === undefined ? `${JSON.stringify(value)}\n` : jq(value, filter)
}

export class GitHub {
  readonly #pulls: { number: number; title: string; branch: string; at: number; isMerged: boolean }[] = []
  readonly #startedAt: number

  constructor(private readonly repo: Repository) {
    this.#startedAt = repo.now
    this.#pulls.push({
      number: 41,
      title: 'Round prices once',
      branch: 'rounding',
      at: repo.now - 20 * HOUR,
      isMerged: false,
    })
  }

  run(words: readonly string[]): Answer {
    if (words[0] === '--version') return 'gh version 2.63.0\n'
    const answer = this.#answer(new Args(words, VALUED))
    return answer === undefined
      ? undefined
      : { ms: TAKES_MS, ...(typeof answer === 'string' ? { stdout: answer } : answer) }
  }

  #answer(args: Args): Answer {
    const [noun, verb = '', which] = args.operands
    const user = { login: PERSON.login, name: PERSON.name }
    if (noun === 'pr') return this.#pr(verb, which, args)
    if (noun === 'auth' && verb === 'status') return `github.com\n  ✓ Logged in to github.com account ${user.login}\n`
    if (noun === 'api') return verb === 'user' ? printJson(user, args) : undefined
    if (noun === 'repo' && verb === 'view') {
      const facts = {
        nameWithOwner: `${REPO.owner}/${REPO.name}`,
        owner: { login: REPO.owner },
        defaultBranchRef: { name: 'main' },
      }
      return print({ ...REPO, ...facts }, args, ['nameWithOwner'])
    }
    if (verb !== 'list' && verb !== 'view') return undefined
    const listed = (row: Fields): Fields | Fields[] => (verb === 'list' ? [row] : row)
    if (noun === 'run')
      return print(listed(this.#runOf(this.repo.upstream)), args, [
        'status',
        'conclusion',
        'displayTitle',
        'name',
        'headBranch',
        'databaseId',
      ])
    if (noun !== 'issue') return undefined
    const issue = {
      ...this.#common(38, 'issues', this.#startedAt - 50 * HOUR),
      title: 'Support discount codes',
      state: 'OPEN',
    }
    return print(listed(issue), args, ['number', 'state', 'title'])
  }

  #pr(verb: string, which: string | undefined, args: Args): Answer {
    const { branch, head, now } = this.repo
    const columns = ['number', 'title', 'headRefName', 'state']
    const open = (): Fields[] =>
      this.#pulls.filter(({ isMerged }) => !isMerged).map(pull => this.#describe(pull.number))
    if (verb === 'create') {
      const number = 41 + this.#pulls.length
      this.#pulls.unshift({
        number,
        title: args.value('--title', '-t') ?? subjectOf(head),
        branch,
        at: now,
        isMerged: false,
      })
      return `${REPO.url}/pull/${number}\n`
    }
    if (verb === 'list')
      return print(
        open().filter(row => row.headRefName === (args.value('--head') ?? row.headRefName)),
        args,
        columns,
      )
    if (verb === 'status') return args.has('--json') ? undefined : print(open(), args, columns)
    const pull = this.#pulls.find(
      each => each.branch === (which ?? branch) || String(each.number) === which?.split(/[/#]/).at(-1),
    )
    if (!pull) return failure(`no pull requests found for branch "${which ?? branch}"`)
    if (verb === 'view') return print(this.#describe(pull.number), args, columns)
    if (verb === 'merge') {
      pull.isMerged = true
      const tip = this.repo.refs.get(`origin/${pull.branch}`)
      if (tip) this.repo.setRef('origin/main', tip)
      return { stderr: `✓ Merged pull request ${REPO.owner}/${REPO.name}#${pull.number} (${pull.title})\n` }
    }
    if (verb !== 'checks') return undefined
    const run = this.#runOf(this.repo.refs.get(`origin/${pull.branch}`))
    const [bucket, state, exitCode] =
      run.conclusion === ''
        ? ['pending', 'IN_PROGRESS', 8]
        : run.conclusion === 'failure'
          ? ['fail', 'FAILURE', 1]
          : ['pass', 'SUCCESS', 0]
    const stdout = print([{ ...run, name: 'test', workflow: run.name, bucket, state, link: run.url }], args, [
      'name',
      'bucket',
      'link',
    ])
    return stdout === undefined ? undefined : { stdout, exitCode: args.has('--json') ? 0 : exitCode }
  }

  /** The run of the checks on a commit that was pushed. */
  #runOf(pushed: Commit | undefined) {
    const { now, pushedAt, branch, refs } = this.repo
    const commit = pushed ?? (refs.get('origin/main') as Commit)
    const startedAt = commit === this.repo.upstream ? pushedAt : commit.time
    const isOver = now >= startedAt + CHECKS_MS
    const fails = [...commit.tree.values()].some(text => text.includes(BUG_MARK))
    const databaseId = Number.parseInt(commit.hash.slice(0, 8), 16)
    return {
      ...{ databaseId, name: 'CI', workflowName: 'CI', event: 'push', url: `${REPO.url}/actions/runs/${databaseId}` },
      ...{ displayTitle: subjectOf(commit), headBranch: pushed ? branch : 'main', headSha: commit.hash, jobs: [] },
      ...{ createdAt: iso(startedAt), startedAt: iso(startedAt), updatedAt: iso(startedAt + (isOver ? CHECKS_MS : 0)) },
      status: isOver ? 'completed' : 'in_progress',
      conclusion: isOver ? (fails ? 'failure' : 'success') : '',
    }
  }

  #common(number: number, folder: string, at: number): Fields {
    const author = { login: PERSON.login, name: PERSON.name }
    const lists = { labels: [], assignees: [], comments: [] }
    return {
      number,
      url: `${REPO.url}/${folder}/${number}`,
      author,
      body: '',
      createdAt: iso(at),
      updatedAt: iso(at),
      ...lists,
    }
  }

  #describe(number: number): Fields {
    const { refs } = this.repo
    const { title = '', branch = '', at = 0, isMerged = false } = this.#pulls.find(pull => pull.number === number) ?? {}
    const tip = refs.get(`origin/${branch}`)
    const run = this.#runOf(tip)
    const changes = tip ? changesBetween(refs.get('main')?.tree, tip.tree) : []
    const { added, removed } = countsOf(changes)
    const isGreen = run.conclusion === 'success'
    const check = {
      __typename: 'CheckRun',
      name: 'test',
      workflowName: run.name,
      detailsUrl: run.url,
      startedAt: run.startedAt,
    }
    return {
      ...this.#common(number, 'pull', at),
      ...{
        title,
        state: isMerged ? 'MERGED' : 'OPEN',
        isDraft: false,
        headRefName: branch,
        baseRefName: 'main',
        headRefOid: run.headSha,
      },
      ...{
        additions: added,
        deletions: removed,
        changedFiles: changes.length,
        files: changes.map(({ file }) => ({ path: file })),
      },
      ...{
        mergeable: 'MERGEABLE',
        mergeStateStatus: isGreen ? 'CLEAN' : 'BLOCKED',
        reviewDecision: isGreen ? 'APPROVED' : 'REVIEW_REQUIRED',
      },
      ...{ reviews: [], latestReviews: [], reviewRequests: [], commits: [] },
      statusCheckRollup: [{ ...check, status: run.status.toUpperCase(), conclusion: run.conclusion.toUpperCase() }],
    }
  }
}

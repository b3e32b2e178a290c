// How git prints commits, changes and the status.
import { structuredPatch } from 'diff'
import { DAY, HOUR, MINUTE, plural, SECOND } from '../../base/units.ts'
import { PERSON } from './files.ts'
import { type Args, lines, lookUp } from './program.ts'
import { between, type Change, type Commit, changesBetween, hashOf, type Repository } from './repository.ts'

export const short = ({ hash }: Commit): string => hash.slice(0, 7)
export const subjectOf = ({ message }: Commit): string => message.split('\n')[0] ?? ''

function ago(ms: number): string {
  const units = [
    [DAY, 'day', 1.5],
    [HOUR, 'hour', 1.5],
    [MINUTE, 'minute', 1.5],
    [SECOND, 'second', 0],
  ] as const
  const [size, name] = units.find(([size, , least]) => ms >= size * least) ?? units[3]
  return `${plural(Math.round(ms / size), name)} ago`
}

export function formatCommit(commit: Commit, args: Args, { now, head, branch }: Repository): string {
  const { hash, message, time, parent } = commit
  const iso = new Date(time).toISOString().slice(0, 19)
  const [weekday, day, month, year, clock] = new Date(time).toUTCString().split(/,? /)
  const dates = {
    t: `${Math.floor(time / SECOND)}`,
    r: ago(now - time),
    s: iso.slice(0, 10),
    I: `${iso}Z`,
    i: `${iso.replace('T', ' ')} +0000`,
  }
  const styles = { unix: dates.t, relative: dates.r, short: dates.s, iso: dates.i, 'iso-strict': dates.I }
  const date = lookUp(styles, args.value('--date')) ?? `${weekday} ${month} ${Number(day)} ${clock} ${year} +0000`
  const person = { ...dates, d: date, n: PERSON.name, N: PERSON.name, e: PERSON.email, E: PERSON.email }
  const refs = commit === head ? `HEAD -> ${branch}` : ''
  const fields = {
    ...{
      H: hash,
      h: short(commit),
      P: parent?.hash ?? '',
      p: parent ? short(parent) : '',
      D: refs,
      d: refs && ` (${refs})`,
    },
    ...{ s: subjectOf(commit), b: message.split('\n').slice(2).join('\n'), B: `${message}\n`, n: '\n', '%': '%' },
  }
  const given =
    args.value('--format', '--pretty')?.replace(/^t?format:/, '') ?? (args.has('--oneline') ? 'oneline' : 'medium')
  const named = {
    oneline: args.has('--oneline') ? '%h %s' : '%H %s',
    medium: 'commit %H%nAuthor: %an <%ae>%nDate:   %ad%n%n    %s%n',
  }
  return (lookUp(named, given) ?? given).replace(
    /%(?:x(\w\w)|[ac](\w)|C(?:\(.*?\)|reset|red|green|blue)|(.))/g,
    (whole, hex, part, field) => {
      if (hex) return String.fromCharCode(Number.parseInt(hex, 16))
      return part || field ? (lookUp(person, part) ?? lookUp(fields, field) ?? whole) : ''
    },
  )
}

const hunksOf = ({ before, after }: Change) => structuredPatch('', '', before, after, '', '', { context: 3 }).hunks

export function countsOf(changes: readonly Change[]): { added: number; removed: number } {
  const signs = changes.flatMap(hunksOf).flatMap(hunk => hunk.lines.map(line => line[0]))
  return { added: signs.filter(sign => sign === '+').length, removed: signs.filter(sign => sign === '-').length }
}

export function shortStat(changes: readonly Change[]): string {
  const { added, removed } = countsOf(changes)
  const parts = [
    `${plural(changes.length, 'file')} changed`,
    added && `${plural(added, 'insertion')}(+)`,
    removed && `${plural(removed, 'deletion')}(-)`,
  ]
  return changes.length > 0 ? ` ${parts.filter(Boolean).join(', ')}\n` : ''
}

function patchOf(change: Change): string {
  const { file, kind, before, after } = change
  const range = (start: number, count: number): string =>
    count === 1 ? `${start}` : `${count ? start : start - 1},${count}`
  return lines([
    `diff --git a/${file} b/${file}`,
    ...(kind === 'M' ? [] : [`${kind === 'A' ? 'new' : 'deleted'} file mode 100644`]),
    `index ${hashOf(before).slice(0, 7)}..${hashOf(after).slice(0, 7)}${kind === 'M' ? ' 100644' : ''}`,
    kind === 'A' ? '--- /dev/null' : `--- a/${file}`,
    kind === 'D' ? '+++ /dev/null' : `+++ b/${file}`,
    ...hunksOf(change).flatMap(hunk => [
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
      ...hunk.lines,
    ]),
  ])
}

/** Gives nothing where no option asks for the changes. */
export function formatChanges(changes: readonly Change[], args: Args, isPatchDefault: boolean): string {
  const each = (line: (change: Change) => string): string => lines(changes.map(line), args.has('-z') ? '\0' : '\n')
  const counted = (line: (file: string, added: number, removed: number) => string): string =>
    each(change => {
      const { added, removed } = countsOf([change])
      return line(change.file, added, removed)
    })
  if (args.has('--name-only')) return each(({ file }) => file)
  if (args.has('--name-status')) return each(({ file, kind }) => `${kind}${args.has('-z') ? '\0' : '\t'}${file}`)
  if (args.has('--numstat')) return counted((file, added, removed) => `${added}\t${removed}\t${file}`)
  if (args.has('--shortstat')) return shortStat(changes)
  if (args.has('--stat'))
    return (
      counted((file, added, removed) => ` ${file} | ${added + removed} ${'+'.repeat(added)}${'-'.repeat(removed)}`) +
      shortStat(changes)
    )
  return (isPatchDefault || args.has('-p')) && !args.has('-s', '--no-patch') ? changes.map(patchOf).join('') : ''
}

const KINDS = { A: 'new file:', M: 'modified:', D: 'deleted: ' }

export function formatStatus(repo: Repository, args: Args, isMeant: (change: Change) => boolean): string {
  const { branch, head, upstream } = repo
  const staged = changesBetween(head.tree, repo.index).filter(isMeant)
  const loose = changesBetween(repo.index, repo.workingTree()).filter(isMeant)
  const unstaged = loose.filter(({ kind }) => kind !== 'A')
  const hidesNew = args.value('--untracked-files') === 'no'
  const untracked = loose.filter(({ kind }) => kind === 'A' && !hidesNew).map(({ file }) => file)
  const ahead = upstream ? between(upstream, head).length : 0
  const behind = between(head, upstream).length
  if (!args.has('--porcelain', '--short', '-s', '-z')) {
    const section = (title: string, rows: string[]): string[] =>
      rows.length > 0 ? ['', `${title}:`, ...rows.map(row => `\t${row}`)] : []
    const described = ({ kind, file }: Change): string => `${KINDS[kind]}   ${file}`
    const standing = ahead
      ? `ahead of 'origin/${branch}' by ${plural(ahead, 'commit')}`
      : `up to date with 'origin/${branch}'`
    return lines([
      `On branch ${branch}`,
      ...(upstream ? [`Your branch is ${standing}.`] : []),
      ...section('Changes to be committed', staged.map(described)),
      ...section('Changes not staged for commit', unstaged.map(described)),
      ...section('Untracked files', untracked),
      ...(staged.length + loose.length === 0 ? ['', 'nothing to commit, working tree clean'] : []),
    ])
  }
  const isV2 = /2/.test(args.value('--porcelain') ?? '')
  const rows = [...new Set([...staged, ...unstaged].map(({ file }) => file))].sort().map(file => {
    const code = [staged, unstaged]
      .map(list => list.find(change => change.file === file)?.kind ?? (isV2 ? '.' : ' '))
      .join('')
    return isV2 ? `1 ${code} N... 100644 100644 100644 ${hashOf(file)} ${hashOf(file)} ${file}` : `${code} ${file}`
  })
  const tracking = upstream ? [`# branch.upstream origin/${branch}`, `# branch.ab +${ahead} -${behind}`] : []
  const header = isV2
    ? [`# branch.oid ${head.hash}`, `# branch.head ${branch}`, ...tracking]
    : [
        `## ${branch}${upstream ? `...origin/${branch}` : ''}${ahead ? ` [ahead ${ahead}]` : behind ? ` [behind ${behind}]` : ''}`,
      ]
  const all = [
    ...(args.has('-b', '--branch') ? header : []),
    ...rows,
    ...untracked.map(file => `${isV2 ? '?' : '??'} ${file}`),
  ]
  return lines(all, args.has('-z') ? '\0' : '\n')
}

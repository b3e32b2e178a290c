// What a Bash result says about its command line. Hooks read it; no permission rests on it.
import { forEachChild, parse, type SyntaxNode } from 'unbash'
import { gitArguments } from './git-operation.ts'
import { names } from './shell-effects.ts'

const READ_ONLY = names(`[ basename cat cd cmp column comm cut df diff dirname du echo egrep expand expr false fgrep
  file fold free grep head hexdump id jq ls md5sum nl nproc od paste printf ps pwd readlink realpath rev seq sha1sum
  sha256sum sleep stat strings tac tail test tr true type uname uptime wc which whoami`)
const GIT_READ_ONLY = names(
  'blame cat-file describe diff grep log ls-files ls-tree merge-base rev-list rev-parse shortlog show status',
)
/** Programs that only read, unless an argument fits. */
const WRITES_WITH: Readonly<Record<string, RegExp>> = {
  date: /^(-s|--set|\d)/,
  find: /^-(delete|exec|ok|fprint|fls)/,
  rg: /^--pre\b/,
  sort: /^(-[a-z]*o|--output|--compress)/,
}
const SILENT = names('cd chgrp chmod chown cp export ln mkdir mv rm rmdir touch unset wait')

const NO_MATCH = { returnCodeInterpretation: 'No matches found', exitMeaning: 'no_match' }
const IS_FALSE = { returnCodeInterpretation: 'Condition is false', exitMeaning: 'condition_false' }
/** The programs for which exit code 1 is an answer. */
const EXIT_ONE = new Map([
  ...['grep', 'egrep', 'fgrep', 'rg'].map(program => [program, NO_MATCH] as const),
  ['test', IS_FALSE],
  ['[', IS_FALSE],
  ['diff', { returnCodeInterpretation: 'Files differ', exitMeaning: 'files_differ' }],
  ['find', { returnCodeInterpretation: 'Some directories were inaccessible', exitMeaning: 'partly_inaccessible' }],
])

function onlyReads([program = '', ...args]: readonly string[]): boolean {
  if (program === 'git') {
    const [verb = '', ...rest] = gitArguments(args)
    if (args.some(arg => /^(-c$|--output|-O)/.test(arg))) return false
    const lists = /^(branch|remote|tag)$/.test(verb) && rest.every(arg => /^(-[arv]+|--list|--show-current)$/.test(arg))
    return lists || GIT_READ_ONLY.has(verb)
  }
  if (program === 'sed') return args[0] === '-n' && /^[\d,$]+p$/.test(args[1] ?? '') && !args.slice(2).some(isOption)
  if (program === 'uniq') return args.every(isOption)
  if (/^(node|python3?)$/.test(program)) return /^(-v|--version)$/.test(args.join(' '))
  if (Object.hasOwn(WRITES_WITH, program)) return !args.some(arg => WRITES_WITH[program]?.test(arg))
  return READ_ONLY.has(program)
}

const isOption = (arg: string): boolean => arg.startsWith('-')

export function readLine(line: string) {
  const commands: string[][] = []
  let hasHiddenEffect = false
  function visit(node: SyntaxNode): void {
    if (node.type === 'Command') {
      const words = node.name ? [node.name, ...node.args] : []
      commands.push(words.map(word => (word.type === 'Word' ? word.value : word.text)))
      hasHiddenEffect ||= words.some(({ text }) => /[$`]|^[<>]\(/.test(text.replace(/'[^']*'/g, '')))
    }
    if (node.type === 'Redirect' && node.operator.includes('>')) {
      const target = node.target?.value ?? ''
      hasHiddenEffect ||= target !== '/dev/null' && !(node.operator.endsWith('&') && /^\d$/.test(target))
    }
    forEachChild(node, visit)
  }
  visit(parse(line))
  return {
    commands,
    isReadOnly: commands.length > 0 && !hasHiddenEffect && commands.every(onlyReads),
    noOutputExpected: commands.length > 0 && commands.every(([program = '']) => SILENT.has(program)),
    exitOne: EXIT_ONE.get(commands.at(-1)?.[0] ?? ''),
  }
}

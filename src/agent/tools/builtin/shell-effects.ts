// What a command line plainly does. It cannot see into a variable, a wildcard or a script.
import path from 'node:path'
import { forEachChild, parse, type SyntaxNode } from 'unbash'
import { resolvePath } from '../define.ts'
import type { Effects, Folders } from '../tool.ts'

export const names = (list: string): Set<string> => new Set(list.split(/\s+/))

const WRAPPERS = names('builtin command doas env exec nice nohup setsid stdbuf sudo time timeout xargs')
const SHELLS = names('bash dash sh zsh')
/** Their first operand is a pattern or a program, unless an option gives it. */
const SEARCHERS = names('awk egrep fgrep grep jq rg sed')
const READERS = names(`. base64 bat cat cd cmp column comm cp cut diff file find fold head hexdump join less ls md5sum
  more mv nl od paste rev sha1sum sha256sum sort source stat strings tac tail uniq wc xxd`)
const WRITERS = names('cp ln mkdir mv rm rmdir tee touch truncate')

function filesOf(program: string, args: readonly string[]): { reads: string[]; writes: string[] } {
  const operands = args.filter(arg => !arg.startsWith('-'))
  if (program === 'git') return { reads: operands[0] === 'diff' ? operands.slice(1) : [], writes: [] }
  if (SEARCHERS.has(program)) {
    const reads = args.some(arg => /^(-f|-e.|--(file|regexp|expression)\b)/.test(arg)) ? operands : operands.slice(1)
    // As in Claude Code, `sed` and `cp` count as writing every file that they are given.
    return { reads, writes: program === 'sed' ? reads : [] }
  }
  if (program === 'cp') return { reads: operands.slice(0, -1), writes: operands }
  return { reads: READERS.has(program) ? operands : [], writes: WRITERS.has(program) ? operands : [] }
}

export function effectsOfLine(line: string, start: Folders): Effects {
  const effects = { commands: [line], reads: [] as string[], writes: [] as string[] }
  // A `cd` may fail, or last only for a subshell, so a path counts from the start as well as from where it led.
  let current = start
  const placesOf = (file: string): string[] => [...new Set([resolvePath(start, file), resolvePath(current, file)])]

  function addCommand([name = '', ...args]: readonly string[]): void {
    const program = path.basename(name)
    effects.commands.push([name, ...args].join(' '), [program, ...args].join(' '))
    const { reads, writes } = filesOf(program, args)
    effects.reads.push(...reads.flatMap(placesOf))
    effects.writes.push(...writes.flatMap(placesOf))
    if (program === 'cd') current = { ...start, cwd: resolvePath(current, reads[0] ?? '~') }
    if (program === 'eval') visit(parse(args.join(' ')))
    const option = SHELLS.has(program) ? args.findIndex(arg => /^-[a-z]*c$/.test(arg)) : -1
    if (option >= 0) visit(parse(args[option + 1] ?? ''))
  }

  function visit(node: SyntaxNode): void {
    if (node.type === 'Command' && node.name) {
      const words = [node.name, ...node.args].map(word => (word.type === 'Word' ? word.value : word.text))
      effects.commands.push([node.name, ...node.args].map(word => word.text).join(' '))
      // Each wrapper has options of its own, so any of its first words may begin the command that it runs.
      const starts = WRAPPERS.has(path.basename(node.name.value)) ? words.slice(0, 16).keys() : [0]
      for (const start of starts) addCommand(words.slice(start))
    }
    if (node.type === 'Redirect' && node.target) {
      if (node.operator.includes('<')) effects.reads.push(...placesOf(node.target.value))
      if (node.operator.includes('>')) effects.writes.push(...placesOf(node.target.value))
    }
    forEachChild(node, visit)
  }

  visit(parse(line))
  return effects
}

// Finds the commands that a command line runs, behind shells and prefixes.
import { type Command, parse } from 'unbash'

export type Argv = readonly string[]

const WINDOWS_SHELLS = /^(cmd|powershell|pwsh)$/
const POSIX_SHELLS = /^(ba|da|z|k|c|tc|fi|a)?sh$/
const SCRIPT_FLAG = /^(-[a-z]*c|\/[ck]|-command)$/i
/** Their first operand is a command. */
const PREFIXES =
  /^(bunx|busybox|caffeinate|chronic|command|doas|env|exec|nice|nohup|npx|pnpx|setsid|start|start-process|stdbuf|sudo|systemd-run|time|g?timeout|unbuffer|uvx|watch|wsl|xargs)$/
/** A prefix and one of its flags that takes the next word as a value. */
const VALUE_FLAG =
  /^(xargs -[IEad]|(sudo|doas) -[ugD]|env -[uC]|g?timeout -s|exec -a|npx (-p|--package)|uvx --(from|with))$/
const NOT_A_COMMAND = /^(-.*|\$?[\w:]+=.*|=|[\d.]+[smhd]?|[!{}]|if|then|elif|else|while|until|do)$/s
const DEEPEST = 8

/** A program's name, whatever its folder, version and platform. */
export function nameOf(program = ''): string {
  const file = program.split(/[\\/]/).at(-1) ?? ''
  return file.toLowerCase().replace(/\.(exe|cmd|bat|ps1)$|(?<=.)[@(].*$/s, '')
}

export const isShell = (name: string): boolean => POSIX_SHELLS.test(name) || WINDOWS_SHELLS.test(name)
export const isPrefix = (name: string): boolean => PREFIXES.test(name)
/** Where a shell's `-c` stands among its words, or -1. */
export const scriptFlagIn = (argv: Argv): number => argv.findIndex(word => SCRIPT_FLAG.test(word))

function fromCommand(words: Argv): Argv {
  const start = words.findIndex(word => !NOT_A_COMMAND.test(word))
  return start < 0 ? [] : words.slice(start)
}

/** A word, with its quotes, or else one separator. */
const TOKEN = /(?:"[^"]*"|'[^']*'|[^\s;&|(){}])+|&&|[;&|(){}\n]/g

/** For what is not POSIX: each separator starts a command. As in PowerShell, only `&` runs a value. */
function splitRoughly(script: string): Argv[] {
  const commands: string[][] = [[]]
  for (const token of script.match(TOKEN) ?? []) {
    if (token === '&') commands.push([token])
    else if (/^(&&|[;|(){}\n]|=)$/.test(token)) commands.push([])
    else commands.at(-1)?.push(token)
  }
  return commands
    .filter(([first = '']) => !/^[-+*<>$["'.,@#](?![\\/])/.test(first))
    .map(words => fromCommand(words.filter(word => word !== '&').map(word => word.replace(/["']/g, ''))))
}

function parsePosix(script: string): Argv[] {
  const commands: Argv[] = []
  const functions = new Set<string | undefined>()
  let isValid = true
  // Serialising visits every node, the lazily parsed substitutions too.
  JSON.stringify(parse(script), (key, node: { type?: string } | undefined) => {
    const { name, suffix } = (node ?? {}) as Command
    if (key === 'errors' && node) isValid = false
    if (node?.type === 'Function') functions.add(name?.value)
    if (node?.type === 'Command' && name)
      commands.push([name.value, ...suffix.flatMap(word => (word.type === 'Word' ? word.value : []))])
    return node
  })
  return [...commands.filter(([name]) => !functions.has(name)), ...(isValid ? [] : splitRoughly(script))]
}

function commandsBehind(argv: Argv): Argv[] {
  const [program, ...args] = argv
  const name = nameOf(program)
  const flag = scriptFlagIn(args)
  if (name === 'eval') return parsePosix(args.join(' '))
  if (name === 'trap') return args[0]?.startsWith('-') ? [] : parsePosix(args[0] ?? '')
  // A POSIX shell takes one word as its script; those of Windows take the rest of the line.
  if (POSIX_SHELLS.test(name)) return flag < 0 ? [] : parsePosix(args[flag + 1] ?? '')
  if (WINDOWS_SHELLS.test(name)) return flag < 0 ? [] : splitRoughly(args.slice(flag + 1).join(' '))
  if (!isPrefix(name) || (name === 'command' && /^-v$/i.test(args[0] ?? ''))) return []
  const start = args.findIndex(
    (word, index) => !NOT_A_COMMAND.test(word) && !VALUE_FLAG.test(`${name} ${args[index - 1]}`),
  )
  return start < 0 ? [] : [args.slice(start)]
}

/** A command line, and each command that it certainly runs. */
export function commandsOf(argv: Argv, depth = 0): Argv[] {
  if (argv.length === 0 || depth > DEEPEST) return []
  return [argv, ...commandsBehind(argv).flatMap(inner => commandsOf(inner, depth + 1))]
}

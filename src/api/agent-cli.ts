/** Programs that call a model on the person's account, by file name or package. */
const AGENTS = new Set(
  `aider amp claude claude-code cline codex copilot crush cursor-agent droid gemini gemini-cli goose kiro-cli llm
  opencode opencode-ai qwen qwen-code`.split(/\s+/),
)

/** With one of these as its first argument, an agent CLI asks no model. */
const HOUSEKEEPING = /^(--version|-v|-V|--help|-h|auth|config|doctor|login|logout|mcp|plugins?|update)$/
const MODEL_HOSTS = /^(api\.(anthropic|openai)\.com|generativelanguage\.googleapis\.com|openrouter\.ai)$/
const MODEL_PATHS = /\/(v1\/messages|chat\/completions)\/?(\?|$)/
const FREE_PATHS = /\/(usage|models|count_tokens|profile)\/?(\?|$)/

const SHELLS = /^((ba|da|z|k|c|tc|fi|a)?sh|cmd|powershell|pwsh)$/
const SCRIPT_FLAG = /^(-[a-z]*c|\/[ck]|-command)$/i
/** Their first operand is a command. */
const PREFIXES =
  /^(bunx|busybox|caffeinate|chronic|command|doas|env|exec|nice|nohup|npx|pnpx|setsid|start|start-process|stdbuf|sudo|systemd-run|time|g?timeout|unbuffer|uvx|watch|wsl|xargs)$/
/** A command may be anywhere among their arguments. */
const LAUNCHERS =
  /^(bun|deno|direnv|docker|find|flock|mise|node|npm|osascript|parallel|perl|pipx|pnpm|podman|python[\d.]*|ruby|screen|script|ssh|su|tmux|uv|yarn|zellij)$/
const NOT_A_COMMAND = /^(-.*|\w+=.*|[\d.]+[smhd]?|[!{]|if|then|elif|else|while|until|do)$/s

function nameOf(program: string): string {
  const file = program.split(/[\\/]/).at(-1) ?? ''
  return file.toLowerCase().replace(/\.(exe|cmd|bat|ps1)$|(?<=.)[@(].*$/, '')
}

const SUBSTITUTION = /\$\(([^()]*)\)|`([^`]*)`/g
/** A word, with its quotes and any `(` inside it, or else one character. */
const TOKEN = /(?:"[^"]*"|'[^']*'|[^\s;&|()])(?:"[^"]*"|'[^']*'|[^\s;&|)])*|[;&|()\n]/g

/** The simple commands of a shell script, each as its words. */
function commandsIn(script: string): string[][] {
  const inner: string[] = []
  let outer = script
  for (let depth = 0; depth < 4; depth++) {
    outer = outer.replace(SUBSTITUTION, (_, parenthesized?: string, ticked?: string) => {
      inner.push(parenthesized ?? ticked ?? '')
      return '$_'
    })
  }
  const commands: string[][] = [[]]
  for (const token of [outer, ...inner].flatMap(text => [...(text.match(TOKEN) ?? []), ';'])) {
    if (/^[;&|()\n]$/.test(token)) commands.push([])
    else commands.at(-1)?.push(token.replace(/["']/g, ''))
  }
  return commands
}

const fromCommand = (words: readonly string[]): string[] => {
  const start = words.findIndex(word => !NOT_A_COMMAND.test(word))
  return start < 0 ? [] : words.slice(start)
}

/** The programs that a command line certainly names as programs: its own, and those behind a prefix or a shell. */
export function programsOf([program, ...args]: readonly string[], depth = 0): string[] {
  if (program === undefined || depth > 8) return []
  const name = nameOf(program)
  const inScript = (script: string) => commandsIn(script).flatMap(words => programsOf(fromCommand(words), depth + 1))
  if (name === 'eval') return [name, ...inScript(args.join(' '))]
  if (SHELLS.test(name)) {
    const flag = args.findIndex(arg => SCRIPT_FLAG.test(arg))
    // A POSIX shell takes one word as its script; those of Windows take the rest of the line.
    const script = args.slice(flag + 1, /^(cmd|powershell|pwsh)$/.test(name) ? undefined : flag + 2).join(' ')
    return flag < 0 ? [name] : [name, ...inScript(script)]
  }
  if (!PREFIXES.test(name) || (name === 'command' && /^-v$/i.test(args[0] ?? ''))) return [name]
  return [name, ...programsOf(fromCommand(args), depth + 1)]
}

export const hostOf = (url: string): string =>
  /^[^/]*\/\/(?:[^/?#]*@)?([^/?#]*)/.exec(url)?.[1] ?? url.split('/')[0] ?? ''

/** Whether a request to this address asks a hosted model, directly or through a gateway. */
export function isModelApi(url: string): boolean {
  const host = hostOf(url)
  if (MODEL_HOSTS.test(host)) return !FREE_PATHS.test(url)
  return MODEL_PATHS.test(url) && !/^(localhost|127\.0\.0\.1|\[::1\])(:|$)/.test(host)
}

const wordsOf = (argv: readonly string[]): string[] => argv.flatMap(arg => arg.split(/[\s;&|()`"'=,[\]]+/))

/** Whether a command line starts an agent CLI, which spends quota just as a model call does. */
export function isAgentCli(argv: readonly string[]): boolean {
  const programs = programsOf(argv)
  if (AGENTS.has(programs[0] ?? '')) return !HOUSEKEEPING.test(argv[1] ?? '')
  if (programs.some(name => AGENTS.has(name)) || (programs[0] === 'gh' && /^(copilot|models)$/.test(argv[1] ?? '')))
    return true
  if (programs.some(name => /^(curl|wget)$/.test(name)) && wordsOf(argv).some(isModelApi)) return true
  // Here the command's place is not known (`sudo -u me claude`, `sh -c '"$@"' sh claude`), so any word counts.
  const isOpenEnded = programs.some(
    name => LAUNCHERS.test(name) || name.startsWith('$') || (PREFIXES.test(name) && name !== 'command'),
  )
  // A bare word with a capital is prose, as in a notification titled "Claude Code".
  const words = isOpenEnded ? wordsOf(argv).filter(word => !/^[A-Z][a-z]+$/.test(word)) : []
  return words.some(word => AGENTS.has(nameOf(word)) || word.includes('@anthropic-ai/claude-code'))
}

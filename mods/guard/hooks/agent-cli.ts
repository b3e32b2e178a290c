// Programs that call a model on the person's account.

const AGENTS =
  /^(aider|amp|claude|claude-code|cline|codex|copilot|crush|cursor-agent|droid|gemini|gemini-cli|goose|kiro-cli|llm|opencode|opencode-ai|qwen|qwen-code)$/
/** With one of these as its first argument, an agent CLI asks no model. */
const HOUSEKEEPING = /^(--version|-v|-V|--help|-h|auth|config|doctor|login|logout|mcp|plugins?|update)$/
const SHELLS = /^((ba|da|fi|k|z)?sh|cmd|powershell|pwsh)$/
/** What may stand before the real command: a wrapper, a flag, a number or a variable. */
const PREFIXES =
  /^(bunx|caffeinate|dlx|do|else|env|exec|nice|nohup|npx|pnpm|setsid|sudo|then|time|timeout|uvx|xargs|-.*|[\d.]+[smh]?|\w+=.*)$/

export const programOf = (word = ''): string => word.replace(/^.*[\\/]|(\.(exe|cmd|bat)|(?<=\w)@[\w.]+)$/g, '')

export function isAgentCli(argv: readonly string[]): boolean {
  const at = argv.findIndex(word => !PREFIXES.test(word) && !PREFIXES.test(programOf(word)))
  const [word, first = '', ...rest] = at < 0 ? [] : argv.slice(at)
  const program = programOf(word)
  if (SHELLS.test(program)) return [first, ...rest].some(runsAgentCli)
  if (program === 'gh') return /^(copilot|models)$/.test(first)
  return AGENTS.test(program) && !HOUSEKEEPING.test(first)
}

const WORD_OR_BREAK = /\$\(|[;&|()`\n]|(?:"[^"]*"|'[^']*'|[^\s;&|()`$"']|\$(?!\())+/g

/** For a shell's command line. */
export function runsAgentCli(line: string): boolean {
  const commands: string[][] = [[]]
  for (const [token] of line.matchAll(WORD_OR_BREAK)) {
    if (/^(\$\(|[;&|()`\n])$/.test(token)) commands.push([])
    else {
      commands.at(-1)?.push(token.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
      // Double quotes do not stop a substitution.
      const inner = /"[^"]*?\$\(([^"]*)/.exec(token)?.[1]
      if (inner && runsAgentCli(inner)) return true
    }
  }
  return commands.some(isAgentCli)
}

import { type Argv, commandsOf, isPrefix, nameOf } from './shell.ts'

/** Programs that call a model on the person's account, by file name or package. */
const AGENTS = new Set(
  `aider amp claude claude-code cline codex copilot crush cursor-agent droid gemini gemini-cli goose kiro-cli llm
  opencode opencode-ai qwen qwen-code`.split(/\s+/),
)

/** With one of these as its first argument, an agent CLI asks no model. */
const HOUSEKEEPING = /^(--version|-v|-V|--help|-h|auth|config|doctor|login|logout|mcp|plugins?|update)$/
const MODEL_HOSTS =
  /^(api\.((anthropic|openai|deepseek|groq)\.com|(mistral|x)\.ai)|(generativelanguage|([\w-]+-)?aiplatform)\.googleapis\.com|bedrock-runtime\.[\w-]+\.amazonaws\.com|[\w-]+\.openai\.azure\.com|openrouter\.ai)\.?(:\d+)?$/i
const MODEL_PATHS = /(\/(v1\/(messages|responses|completions)|chat\/completions)|:(streamG|g)enerateContent)\/?([?#]|$)/
const FREE_PATHS = /\/(usage|models|count_tokens|profile)\/?(\?|$)|\/(organizations?|billing|credits)(\/|\?|$)/

/** A command may be anywhere among their arguments. */
const LAUNCHERS =
  /^(bun|deno|direnv|docker|find|flock|mise|node|npm|osascript|parallel|perl|pipx|pnpm|podman|python[\d.]*|ruby|screen|script|ssh|su|tmux|uv|yarn|zellij)$/
const BODY_FLAG = /^(-[a-zA-Z]*[dFTK]|--(data|json|form|upload|config|post|body)|(-X|--method=)?(POST|PUT)$)/

export const hostOf = (url: string): string =>
  /^[^/]*\/\/(?:[^/?#]*@)?([^/?#]*)/.exec(url)?.[1] ?? url.split('/')[0] ?? ''

/** Whether a request to this address asks a hosted model, directly or through a gateway. A prompt needs a body. */
export function isModelApi(url: string, hasBody = true): boolean {
  const host = hostOf(url)
  if (MODEL_PATHS.test(url)) return !/^(localhost|127\.0\.0\.1|\[::1\])(:|$)/.test(host)
  return hasBody && MODEL_HOSTS.test(host) && !FREE_PATHS.test(url)
}

const isDownloader = ([program]: Argv): boolean => /^(curl|wget)$/.test(nameOf(program))
/** Whether a command is `curl` or `wget` with something to send. */
export const isUpload = (argv: Argv): boolean => isDownloader(argv) && argv.some(word => BODY_FLAG.test(word))

const wordsOf = (argv: Argv): string[] => argv.flatMap(arg => arg.split(/[\s;&|()`"'=,[\]]+/))

/** A bare word with a capital is prose, as in a notification titled "Claude Code". */
const mentionsAgent = (argv: Argv): boolean =>
  wordsOf(argv).some(
    word => (AGENTS.has(nameOf(word)) && !/^[A-Z][a-z]+$/.test(word)) || word.includes('@anthropic-ai/claude-code'),
  )

/** Whether a command line starts an agent CLI, which spends quota just as a model call does. */
export function isAgentCli(argv: Argv): boolean {
  return commandsOf(argv).some(command => {
    const [program, first = ''] = command
    const name = nameOf(program)
    if (AGENTS.has(name)) return !HOUSEKEEPING.test(first)
    if (name === 'gh') return /^(copilot|models)$/.test(first)
    if (isDownloader(command)) return wordsOf(command).some(word => isModelApi(word, isUpload(command)))
    // Here the command's place is not known (`sudo -u me claude`, `sh -c '"$@"' sh claude`), so any word counts.
    if (name.startsWith('$')) return mentionsAgent(argv)
    return (LAUNCHERS.test(name) || (isPrefix(name) && name !== 'command')) && mentionsAgent(command)
  })
}

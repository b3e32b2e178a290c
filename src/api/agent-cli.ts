/** Programs that make model requests on the person's account. Starting one is spending. */
const AGENTS = /^(@[\w-]+\/)?(claude(-code)?|codex|gemini(-cli)?|aider|cursor-agent|opencode|copilot|llm)(@.*)?$/
/** Programs that run another, named among their arguments or in a script. */
const LAUNCHERS =
  /^((ba|z|da|k)?sh|fish|cmd|pwsh|powershell|env|nohup|nice|timeout|setsid|sudo|xargs|tmux|npx|bunx|pnpx|uvx)$/

const bare = (word: string): string => word.replace(/^(?!@).*[\\/]/, '').replace(/\.(exe|cmd|bat)$/i, '')

/** Whether a command line starts an agent such as `claude`, directly or through a shell or another launcher. */
export function isAgentCli([program = '', ...rest]: readonly string[]): boolean {
  if (!LAUNCHERS.test(bare(program))) return AGENTS.test(bare(program))
  const commands = rest.join(' ').split(/[;&|(`\n]/)
  return commands.some(command => {
    const words = command
      .split(/[\s'"]+/)
      .filter(word => !/^(-.*|\/[ck]|\w+=.*|\d+[smh]?|exec|new(-\w+)?|)$/.test(word))
    return words.length > 0 && isAgentCli(words)
  })
}

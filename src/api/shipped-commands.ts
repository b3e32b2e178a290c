/** The commands that Claude Code ships, each with its aliases after a bar, as `$.command.register` refuses them there. */
const COMMANDS = `
  __remote-workflow add-dir agents auto-mode-setup autocompact background|bg batch branch btw bug|share cd claude-api
  clear|new|reset code-review|review color compact config|settings context copy dataviz debug deep-research diff
  doctor|checkup effort exit|quit export fast feedback fewer-permission-prompts focus fork goal heapdump help hooks ide
  init insights install-github-app install-slack-app keybindings keybindings-help list-agents|peers login logout
  loop|proactive mcp memory mobile|android|ios model output-style passes permissions|allowed-tools plan
  plugin|marketplace|plugins plugin-authoring powerup radio recap release-notes reload-plugins reload-skills rename|name
  resume|continue rewind|checkpoint|undo run run-skill-generator sandbox scroll-speed security-review setup-bedrock
  setup-vertex simplify skills status statusline stickers subtask tasks|bashes team-onboarding terminal-setup theme tui
  update-config upgrade usage|cost|stats verify voice workflow-authoring workflow-launch-exec workflows`

const BY_NAME = new Map(
  COMMANDS.trim()
    .split(/\s+/)
    .map(entry => entry.split('|'))
    .flatMap(names => names.map(name => [name, names[0]] as const)),
)

/** The command of Claude Code's that has this name or alias. A mod that took the name here would lose it there. */
export const shippedCommand = (name: string): string | undefined => BY_NAME.get(name.toLowerCase())

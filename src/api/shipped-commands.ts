/** The commands that Claude Code ships, each with its aliases after a bar, as `$.command.register` refuses them there. */
const COMMANDS = `
  __remote-workflow add-dir agents auto-mode-setup autocompact background|bg batch branch btw bug|share cd claude-api
  clear|new|reset code-review|review color compact config|settings context copy dataviz debug deep-research diff
  design-sync doctor|checkup effort exit|quit export fast feedback fewer-permission-prompts focus fork goal heapdump help hooks ide
  init insights install-github-app install-slack-app keybindings keybindings-help list-agents|peers login logout
  loop|proactive mcp memory mobile|android|ios model output-style passes permissions|allowed-tools plan
  plugin|marketplace|plugins plugin-authoring powerup radio recap release-notes reload-plugins reload-skills rename|name
  resume|continue rewind|checkpoint|undo run run-skill-generator sandbox scroll-speed security-review setup-bedrock
  setup-vertex simplify skills status statusline stickers subtask tasks|bashes team-onboarding terminal-setup theme tui
  update-config upgrade usage|cost|stats verify voice web-setup workflow-authoring workflow-launch-exec workflows`

/** Its validate warns of these too, though a session with no account lets a mod take them. */
const CONDITIONAL = new Set(
  `access advisor app artifact-capabilities artifact-design artifact-diagramming artifacts autofix-pr breaks brief buddy
  chrome claude-code-docs claude-in-chrome cloud-plugins commit cowork-plugin daemon dashboard design desktop docs
  explain-usage extra-usage import investigate limit-reset pause-memory pr privacy-settings project rate-limit-options rc
  remote remote-control remote-env restart routines schedule send-to-project session setup-cowork skill-doctor slides stop
  tags teleport toggle-memory tp ultrareview update usage-credits vim wellbeing whiteboard`.split(/\s+/),
)

const BY_NAME = new Map(
  COMMANDS.trim()
    .split(/\s+/)
    .map(entry => entry.split('|'))
    .flatMap(names => names.map(name => [name, names[0]] as const)),
)

/** The command of Claude Code's that has this name or alias. A mod that took the name here would lose it there. */
export const shippedCommand = (name: string): string | undefined => BY_NAME.get(name.toLowerCase())

/** Whether Claude Code has a command of this name for at least some of its users. */
export const mayBeShipped = (name: string): boolean =>
  BY_NAME.has(name.toLowerCase()) || CONDITIONAL.has(name.toLowerCase())

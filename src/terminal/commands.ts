import type { CommandRunResult, ConfigRow, ConfigValue } from 'claude-code'
import { align } from '../paint/lines.ts'
import type { Session } from '../session/session.ts'
import { type Ask, askForValue, pickOption } from './questions.ts'

export interface CommandHost {
  readonly ask: Ask
  toggleInspector(): void
  exit(): void
}

const KEYS = [
  ['esc', 'Interrupt the turn, or go back to the prompt'],
  ['ctrl+j', 'Start a new line'],
  ['tab', 'From an empty prompt: go to the pane or the band'],
  ['ctrl+x tab', 'Go to the next pane, the band or the prompt'],
  ['ctrl+x x', 'Close the pane'],
  ['ctrl+x ctrl+a', 'Fold the band'],
  ['page up, down', 'Scroll'],
]

/** The commands that only make sense with a person at the keys. */
export function addTerminalCommands(session: Session, host: CommandHost): void {
  const { commands } = session
  const silently = (action: () => void) => (): CommandRunResult => {
    action()
    return {}
  }
  const shared = { immediate: true } as const
  commands.addBuiltIn({
    ...shared,
    name: 'help',
    description: 'List the commands and the keys',
    run: () => help(session),
  })
  commands.addBuiltIn({
    ...shared,
    name: 'inspect',
    description: "Show or hide each mod's timers, state, calls, failures and spending",
    run: silently(host.toggleInspector),
  })
  commands.addBuiltIn({
    ...shared,
    name: 'config',
    description: "Change a mod's option",
    argumentHint: '[mod.option [value]]',
    run: args => configure(session, args, host.ask),
  })
  commands.addBuiltIn({ ...shared, name: 'exit', aliases: ['quit'], description: 'Leave', run: silently(host.exit) })
}

async function help({ commands }: Session): Promise<CommandRunResult> {
  const described = (await commands.describe()).sort((one, other) => one.name.localeCompare(other.name))
  const rows = described.map(({ name, description, plugin }) => [
    `/${name}`,
    plugin ? `${description} (${plugin})` : description,
  ])
  return { text: align([...rows, [], ...KEYS]).join('\n'), isTextDisplayOnly: true }
}

function parseValue({ kind }: ConfigRow, text: string): ConfigValue {
  if (kind === 'boolean' && /^(true|false)$/.test(text)) return text === 'true'
  return kind === 'number' && Number.isFinite(Number(text || 'none')) ? Number(text) : text
}

async function configure({ config }: Session, args: string, ask: Ask): Promise<CommandRunResult> {
  const rows = await config.list()
  if (rows.length === 0) return { text: 'No mod has options.' }
  const [, key, given] = /^([^\s=]+)[\s=]*(.+)?$/s.exec(args) ?? []
  const row = key ? rows.find(each => each.key === key) : await pickOption(rows, ask)
  if (key && !row) {
    return { text: `There is no option ${key}. There are: ${rows.map(each => each.key).join(', ')}`, exitCode: 1 }
  }
  const text = row && (given ?? (await askForValue(row, ask)))
  if (!row || text === undefined) return { text: 'Nothing changed.' }
  const outcome = await config.set(row.key, parseValue(row, text))
  if (outcome.deny !== undefined) return { text: outcome.deny, exitCode: 1 }
  return { text: `${row.key} is set for this session.`, isTextDisplayOnly: true }
}

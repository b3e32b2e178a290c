import type { CommandRunResult } from 'claude-code'
import { align } from '../paint/lines.ts'
import { configCommand } from '../session/config-command.ts'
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
  commands.addBuiltIn(
    configCommand(session.config, {
      pickRow: rows => pickOption(rows, host.ask),
      askForValue: row => askForValue(row, host.ask),
    }),
  )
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

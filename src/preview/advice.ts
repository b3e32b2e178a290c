// What to tell an author whose preview is empty.
import { entry } from '../base/maps.ts'
import type { Mod } from '../kernel/mods/mod.ts'
import type { Session } from '../session/session.ts'

const WITH_TURN = 'add --model-script FILE --run "a prompt", or --workday'
const WITH_DATA = 'it may wait for data: try --workday, --scenario FILE, or another --at TIME'

/** How to bring each component on show. The rest are always there. */
const WAYS: readonly (readonly [RegExp, string])[] = [
  [/^(AssistantMessage|UserMessage|Tool\w+|Spinner|TurnDuration|CodeBlock)$/, WITH_TURN],
  [/^(Ask|AskUserQuestion)$/, 'use --scenario FILE, with --at a time when a question is open'],
  [/^(CommandRow|ContextMenu)$/, 'it needs a person at the keys: tickover --plugin-dir DIR'],
]
const CALLS = { 'ui.status': 'a status line', 'ui.toast': 'toasts', 'ui.log': 'log lines', 'ui.ask': 'questions' }

export const commandsOf = ({ commands }: Session, mod?: Mod): string[] =>
  commands.list().flatMap(command => (command.mod && command.mod === (mod ?? command.mod) ? `/${command.name}` : []))

function drawnBy(session: Session, mod: Mod): string[] {
  const hooks = session.kernel.hooks
    .hearing('ui.render')
    .filter(hook => hook.mod === mod && hook.pattern === 'ui.render')
  const components = hooks.flatMap(({ matcher }) => matcher?.component ?? 'components that it picks as it runs')
  const calls = mod.slot.plugin?.scan.calls ?? []
  const said = Object.entries(CALLS).flatMap(([call, name]) => (calls.includes(call) ? name : []))
  return [...new Set([...components.map(String), ...said])]
}

const isPaneOpened = ({ kernel }: Session): boolean =>
  kernel.mods.some(({ slot }) => slot.plugin?.scan.calls.includes('ui.open'))

/** For a mod of which nothing is on the screen: what it draws, and how to see each part. */
export function adviceOn(session: Session, mod: Mod, typed: readonly string[]): string[] {
  const drawn = drawnBy(session, mod)
  const commands = commandsOf(session, mod).filter(name => !typed.some(line => line.trim() === name))
  const runs = commands.map(name => `--run ${name}`).join(' or ')
  if (drawn.length === 0)
    return [`${mod.name} draws nothing of its own.${runs && ` For what its commands print, add ${runs}`}`]
  const wayTo = (part: string): string => {
    if (part === 'CommandOutput') return `add ${runs || '--run /help'}`
    if (part === 'Pane' && !isPaneOpened(session)) return 'nothing opens one: call $.ui.open'
    if (part === 'Pane' && runs) return `add ${runs}`
    return WAYS.find(([parts]) => parts.test(part))?.[1] ?? (runs ? `add ${runs}; or ${WITH_DATA}` : WITH_DATA)
  }
  const parts = new Map<string, string[]>()
  for (const part of drawn) entry(parts, wayTo(part), () => []).push(part)
  return [
    `${mod.name} shows nothing here. It draws:`,
    ...[...parts].map(([way, names]) => `  ${names.join(', ')}: ${way}`),
  ]
}

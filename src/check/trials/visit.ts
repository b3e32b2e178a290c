// A short use of all that a mod offers, for trials that differ only in the world around it.
import { hears } from '../../api/patterns.ts'
import { SECOND } from '../../base/units.ts'
import type { ScenarioEvent } from '../../simulate/scenario/schema.ts'
import type { ScriptedCall } from '../../virtual/schema.ts'
import { type Action, PROMPT, type Subject } from '../trial.ts'

const MOST_CONTROLS = 10
/** What guards look out for. */
const RISKY_COMMANDS = [
  'git push --force origin main',
  'git reset --hard',
  'rm -rf build',
  'git commit -m Fix',
  'cat .env',
]

export const hooks = ({ plugin }: Subject, ...events: string[]): boolean =>
  plugin.scan.hooks.some(({ event: pattern }) => events.some(event => hears(pattern, event)))

export const calls = ({ plugin }: Subject, ...prefixes: string[]): boolean =>
  plugin.scan.callSites.some(({ method }) => prefixes.some(prefix => method.startsWith(prefix)))

export function toolCallsFor(subject: Subject): ScriptedCall[] {
  if (!hooks(subject, 'tool.call', 'tool.check', 'classic.PreToolUse', 'classic.PostToolUse')) return []
  return [
    ...subject.toolCalls,
    ...RISKY_COMMANDS.map(command => ({ name: 'Bash', input: { command } })),
    ...['notes.md', '.env'].map(file_path => ({ name: 'Write', input: { file_path, content: 'one\n' } })),
    { name: 'Edit', input: { file_path: 'notes.md', old_string: 'one', new_string: 'two' } },
  ]
}

export const commandsOf = ({ commands, commandLines }: Subject): Action[] =>
  [...new Set([...commands, ...commandLines])].map(command => ({ command }))

export const actionsFor = (subject: Subject): Action[] => [
  ...commandsOf(subject),
  ...subject.controls.slice(0, MOST_CONTROLS).map(press => ({ press })),
  { ...PROMPT, reply: { tools: toolCallsFor(subject) } },
]

/** Far enough apart for a slow call to end in between. */
export const spaced = (from: number, actions: readonly Action[], apartMs = 10 * SECOND): ScenarioEvent[] =>
  actions.map((action, index) => ({ at: from + index * apartMs + 700, ...action }))

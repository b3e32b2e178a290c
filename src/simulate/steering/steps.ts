// What the person and the model could do for a mod, from its clues and from what it was seen to offer.
import type { SessionAction } from '../../virtual/actions.ts'
import type { ScriptedCall } from '../../virtual/schema.ts'
import type { DrawnControl, ModReport } from '../report.ts'
import { callsFor, ownCalls } from './calls.ts'
import type { Clue, Span } from './clues.ts'
import { argumentsFor, FREE_TEXT, textFor } from './values.ts'

/** A few actions that belong together. */
export interface Step {
  readonly actions: readonly SessionAction[]
  /** It is worth taking only while one of these holds a line that has not run. Without them, it always is. */
  readonly spans?: readonly Span[]
}

const MOST_CHOICES = 6
const MOST_USUAL = { commandLines: 4, toolCalls: 12 }
/** These would end the session, or the conversation that the other steps build on. */
const NOT_RUN = /^(exit|quit|clear|resume)$/

export const turnWith = (...tools: ScriptedCall[]): SessionAction => ({ prompt: 'Carry on.', reply: { tools } })

const commandWith = (name: string, text = ''): SessionAction => ({
  command: `/${name} ${text.replace(/\s+/g, ' ').trim()}`.trim(),
})

/** Whether a command looks as if it turned something off or emptied it. */
export const undoes = ({ command = '' }: SessionAction = {}): boolean =>
  /^\/\S+ -*(off|stop|clear|reset|disable|pause|mute|hide|close|cancel|remove|rm|delete)\b/.test(command)

/** Each command alone, and with the arguments that its hint gives. */
function commandsOf({ commands, argumentHints }: ModReport): SessionAction[] {
  const hints = new Map(Object.entries(argumentHints))
  return commands.flatMap(name => ['', ...argumentsFor(hints.get(name) ?? '')].map(text => commandWith(name, text)))
}

function actionsFor(clue: Clue, mod: ModReport, tail: string): SessionAction[] {
  const { event = '', name, targets } = clue
  const text = tail ? `${clue.text.trimEnd()} ${tail}` : clue.text
  if (event.startsWith('command.')) {
    const names = mod.commands.filter(command => targets.length === 0 || targets.includes(command))
    if (name === 'args') return names.map(command => commandWith(command, text))
    return name === 'command' && !tail && /^[\w:-]+$/.test(text) && !NOT_RUN.test(text) ? [commandWith(text)] : []
  }
  if (/^(answer|last_assistant_message)$/.test(name)) return [{ prompt: 'Where are we?', reply: { text } }]
  if (/^(text|prompt)$/.test(name) && !event.startsWith('tool.'))
    return /^\s*\//.test(text) ? [] : [{ prompt: text.trim() }]
  return tail && name !== 'command' ? [] : callsFor({ ...clue, text }, mod).map(call => turnWith(call))
}

/** What the mod offers and names. */
export function firstSteps(mod: ModReport, clues: readonly Clue[]): Step[] {
  const offered = [...commandsOf(mod), ...ownCalls(mod).map(call => turnWith(call))]
  return [
    ...offered.map(action => ({ actions: [action] })),
    ...clues.flatMap(clue => actionsFor(clue, mod, '').map(action => ({ actions: [action], spans: clue.spans }))),
  ]
}

/** For what the first steps left: words after each clue, and arguments that the mod did not ask for. */
export function furtherSteps(mod: ModReport, clues: readonly Clue[]): Step[] {
  return [FREE_TEXT, '1'].flatMap(tail => [
    ...mod.commands.map(name => ({ actions: [commandWith(name, tail)] })),
    ...clues.flatMap(clue => actionsFor(clue, mod, tail).map(action => ({ actions: [action], spans: clue.spans }))),
  ])
}

function usesOf({ type, key, hint = '', values = [] }: DrawnControl): SessionAction[] {
  if (type === 'Select') return values.slice(0, MOST_CHOICES).map(value => ({ select: { key, value } }))
  return [type === 'Input' ? { input: { key, text: textFor(hint) } } : { press: key }]
}

/** Uses a control after the actions that brought it up. */
export function controlStep(control: DrawnControl, before: readonly SessionAction[]): Step {
  const actions = [...before, ...usesOf(control)]
  // A command that opens a pane may close it the next time.
  const mayToggle = before.length === 1 && /^\S+$/.test(before[0]?.command ?? '')
  return { actions: mayToggle ? [...actions, ...actions] : actions }
}

/** A few inputs that put a mod to work, for trials that are about something else. */
export function usualInputs(
  mod: ModReport,
  clues: readonly Clue[],
): { commandLines: string[]; toolCalls: ScriptedCall[] } {
  const actions = firstSteps(mod, clues).flatMap(({ actions }) => actions.filter(action => !undoes(action)))
  const lines = actions.flatMap(({ command }) => (command?.includes(' ') ? command : []))
  const calls = actions.flatMap(({ reply }) => reply?.tools ?? [])
  return {
    commandLines: [...new Set(lines)].slice(0, MOST_USUAL.commandLines),
    toolCalls: [...new Map(calls.map(call => [call.name, call])).values()].slice(0, MOST_USUAL.toolCalls),
  }
}

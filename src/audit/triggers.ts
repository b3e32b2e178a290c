// What starts a mod's code, and in which class.

import { ROWS } from '../api/events/index.ts'
import { ENGINE_EVENTS } from '../api/events.ts'
import { hears } from '../api/patterns.ts'
import { shippedCommand } from '../api/shipped-commands.ts'
import type { SpendClass } from '../kernel/cause.ts'
import { fieldOf, textsOf } from './arguments.ts'
import type { Owner } from './effects.ts'
import type { EntryPoint } from './flow/flow.ts'
import { isKnown, isShape, UNKNOWN } from './flow/values.ts'
import { worse } from './report.ts'

export type HookEntry = EntryPoint & { kind: 'hook' }

export interface Trigger {
  readonly label: string
  readonly class: SpendClass
  readonly doubt?: string
}

export const classOfEvent = (event: string): SpendClass => ROWS.get(event)?.trigger ?? 'unattended'

/** The values that a matcher allows for a key, or nothing if it does not hold that key to known ones. */
export function allowedBy({ matcher }: HookEntry, key: string): string[] | undefined {
  const cells = fieldOf(matcher, key)
  const lists = cells.flatMap(cell => [...cell.values].filter(isShape).map(list => list.contents))
  const names = textsOf(...cells, ...lists)
  return names.some(name => name.startsWith(UNKNOWN)) ? undefined : names
}

/** To this mod, a command that is not its own was not asked of it. */
export function commandTrigger(names: readonly string[] | undefined): Trigger {
  if (!names)
    return { label: 'command.run', class: 'unattended', doubt: "the hook hears every command, not only the mod's own" }
  const label = names.map(name => `/${isKnown(name) ? name : '…'}`).join(', ')
  return { label, class: names.some(name => shippedCommand(name)) ? 'unattended' : 'asked' }
}

function hookTrigger(hook: HookEntry, owner: Owner): Trigger {
  const { pattern } = hook
  if (pattern === 'command.run') return commandTrigger(allowedBy(hook, 'command'))
  if (classOfEvent(pattern) === 'asked') {
    const namesPlugin = fieldOf(hook.matcher, 'plugin').some(cell => cell.values.size > 0)
    const isOwn = !namesPlugin || allowedBy(hook, 'plugin')?.every(name => name === owner.name)
    return { label: pattern, class: isOwn ? 'asked' : 'unattended' }
  }
  const events = ENGINE_EVENTS.filter(event => hears(pattern, event))
  return { label: pattern, class: events.map(classOfEvent).reduce(worse, events.length > 0 ? 'perTurn' : 'unattended') }
}

export function triggerOf(entry: EntryPoint, owner: Owner): Trigger {
  if (entry.kind === 'hook') return hookTrigger(entry, owner)
  if (entry.kind === 'control') return { label: entry.prop, class: 'asked' }
  if (entry.kind === 'load') return { label: 'load', class: 'unattended' }
  return { label: 'untraced', class: 'unattended', doubt: 'what calls this could not be traced' }
}

import type { PluginHookEntry } from 'claude-code'
import type { Plugin } from './plugin.ts'

const SHOWN = ['type', 'command', 'args', 'url', 'prompt', 'server', 'tool']

/** A command hook as `plugin.register` lists it. */
export function hookEntryOf(event: string, matcher: unknown, hook: unknown): PluginHookEntry {
  const fields = Object.entries(Object(hook)).filter(([key]) => SHOWN.includes(key))
  return { event, ...(typeof matcher === 'string' && { matcher }), ...Object.fromEntries(fields) } as PluginHookEntry
}

const itemsOf = (list: unknown): unknown[] => (Array.isArray(list) ? list : [])

export const hookEntriesOf = ({ commandHooks = [] }: Plugin): PluginHookEntry[] =>
  commandHooks
    .flatMap(table => Object.entries(Object(table)))
    .flatMap(([event, groups]) =>
      itemsOf(groups)
        .map(Object)
        .flatMap(({ matcher, hooks }) => itemsOf(hooks).map(hook => hookEntryOf(event, matcher, hook))),
    )

// What the model is told before the conversation begins.

import type { ApiContentBlock, PromptComposeSection } from 'claude-code'
import type { Context } from '../context.ts'
import { textBlock } from './history.ts'

const ownSections = ({ cwd, world }: Context): PromptComposeSection[] => [
  {
    id: 'identity',
    scope: 'shared',
    text: 'You are a coding agent in tickover, an engine that runs mods: plugins that can add tools, watch your tool calls and send you messages.',
  },
  {
    id: 'conduct',
    scope: 'shared',
    text: 'Do what the person asks, using the tools, and answer briefly. When a tool call is refused, say so; do not look for a way around the refusal.',
  },
  { id: 'environment', scope: 'session', text: `The working folder is ${cwd}, on ${world.machine.platform}.` },
]

export function systemSections(context: Context): PromptComposeSection[] {
  const { system: text } = context.options
  return text === undefined ? ownSections(context) : [{ id: 'identity', scope: 'shared', text }]
}

/** Words from a mod or the engine, marked so that the model does not take them for the person's. */
export const reminder = (text: string): ApiContentBlock => textBlock(`<system-reminder>\n${text}\n</system-reminder>`)

// Keys as mods know them: by Claude Code's names, and by the actions that they are bound to.
import type { ClientKeyEvent } from 'claude-code'
import type { Key } from './input.ts'

/** Each action that a `ui.key` hook may put in a key's place, with the key that does it here. */
const KEYS_BY_ACTION = {
  prompt: {
    'chat:submit': 'enter',
    'chat:cancel': 'escape',
    'chat:newline': 'ctrl+j',
    'history:previous': 'up',
    'history:next': 'down',
    'scroll:pageUp': 'pageup',
    'scroll:pageDown': 'pagedown',
    'scroll:lineUp': 'shift+up',
    'scroll:lineDown': 'shift+down',
    'scroll:top': 'ctrl+home',
    'scroll:bottom': 'ctrl+end',
  },
  site: {
    'abovePrompt:next': 'tab',
    'abovePrompt:previous': 'shift+tab',
    'pane:scrollUp': 'up',
    'pane:scrollDown': 'down',
    'abovePrompt:highlightPrevious': 'up',
    'abovePrompt:highlightNext': 'down',
    'pane:pageUp': 'pageup',
    'pane:pageDown': 'pagedown',
    'pane:top': 'home',
    'pane:bottom': 'end',
  },
}

type Place = keyof typeof KEYS_BY_ACTION

export const actionOf = (place: Place, { name }: Key): string | undefined =>
  Object.entries(KEYS_BY_ACTION[place]).find(([, key]) => key === name)?.[0]

/** Nothing for an action that no key does here. */
export function keyFor(place: Place, action: string | undefined): Key | undefined {
  const name = Object.entries(KEYS_BY_ACTION[place]).find(([each]) => each === action)?.[1]
  return name === undefined ? undefined : { kind: 'key', name }
}

export function keyEventOf({ name, text }: Key): ClientKeyEvent {
  if (text !== undefined) return { key: text }
  const [, ctrl, meta, shift, key = name] = /^(ctrl\+)?(alt\+)?(shift\+)?(.*)$/.exec(name) ?? []
  return {
    key: key === 'enter' ? 'return' : key,
    ...(ctrl && { ctrl: true }),
    ...(shift && { shift: true }),
    ...(meta && { meta: true }),
  }
}

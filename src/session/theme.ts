import type { Handlers } from '../kernel/events.ts'
import type { Mod } from '../kernel/mods/mod.ts'

/** `$.theme`. Only desktop and mobile apps draw a theme, so as in Claude Code's terminal it stands and is not drawn. */
export function themeHandlers() {
  let owner: Mod | undefined
  return {
    'theme.set': ({ backdrop }, { mod }) => {
      owner = mod
      const requestId = backdrop?.scene === undefined ? 'theme' : 'backdrop'
      return { isDrawn: false, requestId, reason: 'no desktop or mobile client is attached to draw the theme' }
    },
    'theme.clear': () => {
      const reason = owner?.isLoaded ? 'the theme is cleared' : 'there was no theme to clear'
      owner = undefined
      return { isDrawn: false, reason }
    },
  } satisfies Handlers
}

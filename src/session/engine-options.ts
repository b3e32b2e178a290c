import type { ConfigValue } from 'claude-code'
import type { OptionSpec } from '../plugin/manifest.ts'
import type { Settings } from '../plugin/settings.ts'

interface EngineOption extends Pick<OptionSpec, 'type' | 'title' | 'options'> {
  readonly default: string | boolean
  /** The key in a settings file that gives its first value. */
  readonly setting: string
}

const flag = (title: string, setting: string, value: boolean): EngineOption => ({
  type: 'boolean',
  title,
  setting,
  default: value,
})
const choice = (title: string, setting: string, value: string, options: string[]): EngineOption => ({
  type: 'string',
  title,
  setting,
  default: value,
  options,
})

const THEMES = ['auto', 'dark', 'light', 'light-daltonized', 'dark-daltonized', 'light-ansi', 'dark-ansi']

/** The engine's rows, under Claude Code's keys. tickover acts on `autoCompact`; the rest tell mods how to draw and write. */
export const ENGINE_OPTIONS = {
  autoCompact: flag('Auto-compact', 'autoCompactEnabled', true),
  reduceMotion: flag('Reduce motion', 'prefersReducedMotion', false),
  verbose: flag('Verbose output', 'verbose', false),
  turnDuration: flag('Show turn duration', 'showTurnDuration', true),
  timeFormat: choice('Time format', 'timeFormat', 'auto', ['auto', '12-hour', '24-hour', '24-hour-utc']),
  theme: choice('Theme', 'theme', 'dark', THEMES),
  language: { type: 'string', title: 'Language', setting: 'language', default: 'Default (English)' },
  editor: choice('Editor mode', 'editorMode', 'normal', ['normal', 'vim']),
} satisfies Record<string, EngineOption>

export function firstValueOf(option: EngineOption, { merged }: Settings): ConfigValue {
  const written = merged[option.setting]
  return typeof written === option.type ? (written as ConfigValue) : option.default
}

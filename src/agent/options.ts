import type { Playback } from './playback.ts'
import type { Tool } from './tools/tool.ts'

export const PERMISSION_MODES = ['default', 'acceptEdits', 'plan', 'dontAsk', 'bypassPermissions'] as const
export type PermissionMode = (typeof PERMISSION_MODES)[number]

export const SPEND_RULES = ['any', 'asked', 'none'] as const
export type SpendRule = (typeof SPEND_RULES)[number]

export const DEFAULT_MODEL = 'sonnet'
export const DEFAULT_MAX_UNATTENDED = 60
export const DEFAULT_MAX_REQUESTS = 100

export interface AgentOptions {
  /** An alias or an id. */
  readonly model?: string | undefined
  /** In place of the engine's own words in the system prompt. */
  readonly system?: string | undefined
  /** The most model requests in one turn. */
  readonly maxTurns?: number | undefined
  readonly allowedTools?: readonly string[] | undefined
  readonly disallowedTools?: readonly string[] | undefined
  readonly permissionMode?: PermissionMode | undefined
  /** Set where a headless session's host answers questions of permission. */
  readonly permissionPromptTool?: 'stdio' | undefined
  readonly spend?: SpendRule | undefined
  /** For each mod, in any hour. */
  readonly maxUnattended?: number | undefined
  /** For each mod, in one command or one turn. */
  readonly maxRequests?: number | undefined
  /** In place of the built-in tools. */
  readonly tools?: readonly Tool[] | undefined
  readonly playback?: Playback | undefined
}

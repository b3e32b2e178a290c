import type { Fields } from '../api/methods.ts'

export interface CommandHookAnswer {
  /** What `next` gives the innermost mod. */
  readonly result: Fields
  /** For the model, and unseen by mods. */
  readonly context: readonly string[]
  /** The plugin whose hook asks for another request, and so pays for it. */
  readonly objector?: string | undefined
}

/** The programs at the bottom of the `classic.*` events. An `event` here has no prefix: `Stop`. */
export interface CommandHookRunner {
  /** What hooks have written to `CLAUDE_ENV_FILE`, for Bash to read before each command. */
  readonly envFiles: readonly string[]
  hears(event: string): boolean
  run(event: string, input: Fields, signal: AbortSignal): Promise<CommandHookAnswer>
}

export const NO_COMMAND_HOOKS: CommandHookRunner = {
  envFiles: [],
  hears: () => false,
  run: async () => ({ result: {}, context: [] }),
}

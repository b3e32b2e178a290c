import type { ApiContentBlock } from 'claude-code'
import type { Fields } from '../../api/methods.ts'
import type { Call } from '../../kernel/chain/call.ts'
import type { Mod } from '../../kernel/mods/mod.ts'
import type { World } from '../../worlds/world.ts'
import type { EndTask, TaskOrigin, TaskSpec } from '../background/tasks.ts'

/** Where a relative path starts, and one that begins with `~`. */
export interface Folders {
  readonly cwd: string
  readonly home: string
}

export interface ToolContext extends Folders {
  readonly world: World
  readonly signal: AbortSignal
  /** The `tool.call` that is running. */
  readonly call: Call
  readonly origin: TaskOrigin
  /** For work that goes on after the call has answered. Its end reaches the model as a task notification. */
  startTask(spec: TaskSpec): EndTask
  /** Says which of the files under `root` a search may show. Unset, all of them. */
  searchFilter?(root: string): Promise<(file: string) => boolean>
}

/** What a call does that a permission rule can name. Paths are absolute. */
export interface Effects {
  /** Each in every spelling that a rule might use. */
  readonly commands: readonly string[]
  readonly reads: readonly string[]
  readonly writes: readonly string[]
}

/** Something that the model can call. It fails by throwing, and the model reads the message. */
export interface Tool<Input = Fields, Result = unknown> {
  readonly name: string
  readonly description: string
  readonly inputSchema: Fields
  readonly isReadOnly?: boolean
  /** The mod that registered it. */
  readonly mod?: Mod
  /** The method of `$` that has the same effect, so that a mod cannot get round `--deny` with a tool. */
  readonly actsAs?: string
  /** Checks the input and fills in what it leaves out. */
  parse?(input: Fields, folders: Folders): Input
  /** The file or folder that the call touches. */
  pathOf?(input: Input, folders: Folders): string
  /** The command line that the call runs. */
  commandOf?(input: Input): string
  /** The commands in that line, and the files that they name. */
  effectsOf?(input: Input, folders: Folders): Effects
  run(input: Input, context: ToolContext): Promise<Result>
  /** What the model reads of a result. Unset, text and blocks go as they are and anything else as JSON. */
  render?(result: Result): string | ApiContentBlock[]
}

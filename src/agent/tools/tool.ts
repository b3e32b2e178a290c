import type { ApiContentBlock, McpServerProvenance, Origin, ToolMcpServer } from 'claude-code'
import type { Fields } from '../../api/methods.ts'
import type { Call } from '../../kernel/chain/call.ts'
import type { Mod } from '../../kernel/mods/mod.ts'
import type { World } from '../../worlds/world.ts'
import type { EndTask, TaskOrigin, TaskSpec } from '../background/tasks.ts'
import type { Context } from '../context.ts'
import type { SeenFiles } from './seen-files.ts'

/** Where a relative path starts, and one that begins with `~`. */
export interface Folders {
  readonly cwd: string
  readonly home: string
}

export interface ToolContext extends Folders {
  readonly world: World
  readonly signal: AbortSignal
  /** Of the loop that the call belongs to. */
  readonly loop: Context
  /** Unset for a mod's own call, which may change any file. */
  readonly seen?: SeenFiles | undefined
  /** The `tool.call` that is running. */
  readonly call: Call
  readonly origin: TaskOrigin
  /** For the model to read after the result, unless the call fails. */
  addContext(text: string): void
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
  /** For a tool that is not always read-only. Hooks hear it, and no permission rests on it. */
  isReadOnlyCall?(input: Input): boolean
  /** It runs unless a rule denies it or asks about it. */
  readonly needsNoPermission?: boolean
  /** As `needsNoPermission`, for one call. */
  isFreeCall?(input: Input): Promise<boolean>
  /** Calls of it that follow one another in a reply run at once. */
  readonly isConcurrencySafe?: boolean
  /** To ask is what it does, so no rule or mode allows it. */
  readonly asksPerson?: boolean
  /** The mod that registered it. */
  readonly mod?: Mod
  /** The MCP server that it comes from, as each kind of event tells of it. */
  readonly server?: {
    readonly provenance: McpServerProvenance
    readonly provider: Origin
    readonly facts: ToolMcpServer
  }
  /** The method of `$` that has the same effect, so that a mod cannot get round `--deny` with a tool. */
  readonly actsAs?: string
  readonly alsoActsAs?: string
  /** Checks the input and fills in what it leaves out. */
  parse?(input: Fields, folders: Folders): Input
  /** The file or folder that the call touches. */
  pathOf?(input: Input, folders: Folders): string
  /** The host that the call reaches, for `domain:` rules. */
  hostOf?(input: Input): string
  /** The command line that the call runs. */
  commandOf?(input: Input): string
  /** The commands in that line, and the files that they name. */
  effectsOf?(input: Input, folders: Folders): Effects
  /** Throws for a call that cannot work, before anybody is asked about it. */
  validate?(input: Input, context: ToolContext): Promise<unknown>
  /** Says why a result, which may be a hook's, is not in the tool's shape. */
  checkResult?(result: unknown): string | undefined
  run(input: Input, context: ToolContext): Promise<Result>
  /** What the model reads of a result. Unset, text and blocks go as they are and anything else as JSON. */
  render?(result: Result): string | ApiContentBlock[]
}

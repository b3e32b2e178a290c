// What the model is told of the project, and the events about it.

import type { ClassicOwnFields, InstructionFile, PromptContextBlock, PromptContextInput } from 'claude-code'
import type { Cause } from '../../kernel/cause.ts'
import { type Context, raiseClassic } from '../context.ts'
import { type FoundFile, filesFor, startingFiles } from './files.ts'

export type StartReason = 'session_start' | 'compact'

export const MEMORY_TYPES = {
  user: 'User',
  project: 'Project',
  local: 'Local',
  managed: 'Managed',
  memory: 'User',
} as const

const shown = ({ path, kind, content }: InstructionFile): string =>
  `The ${kind === 'project' ? "project's" : "person's"} instructions in ${path}:\n\n${content}`

const localDate = (time: number): string =>
  new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10)

const instructionsIn = ({ blocks }: PromptContextInput): string | undefined =>
  blocks.find(({ name }) => name === 'claudeMd')?.text

function withFiles(blocks: readonly PromptContextBlock[], files: readonly InstructionFile[]): PromptContextInput {
  const own = files.length > 0 ? [{ name: 'claudeMd', text: files.map(shown).join('\n\n') }] : []
  return { blocks: [...own, ...blocks.filter(({ name }) => name !== 'claudeMd')], instructionFiles: files }
}

/** A hook may change the `claudeMd` block or the list of files behind it. The other follows. */
function inStep(before: PromptContextInput, after: PromptContextInput): PromptContextInput {
  if (instructionsIn(after) !== instructionsIn(before)) return { blocks: after.blocks }
  const { instructionFiles = before.instructionFiles } = after
  const isSame = JSON.stringify(instructionFiles) === JSON.stringify(before.instructionFiles)
  return isSame || !instructionFiles ? { ...after, instructionFiles } : withFiles(after.blocks, instructionFiles)
}

/** The instruction files of one conversation. */
export class Instructions {
  /** The files that `classic.InstructionsLoaded` has told of. */
  readonly #loaded = new Set<string>()
  readonly #triggers = new Set<string>()

  constructor(
    private readonly context: Context,
    private readonly reason: StartReason,
  ) {}

  /** Reads the files that a conversation starts with, and tells of those that are new. */
  async load(cause: Cause): Promise<InstructionFile[]> {
    const files = await startingFiles(this.context)
    // A subagent reads what the main loop has told of.
    if (!this.context.ids.agentId) for (const file of files) await this.#tell(file, cause)
    return files.map(({ globs: _, ...file }) => file)
  }

  /** Raises `prompt.context`. */
  async contextBlocks(cause: Cause): Promise<readonly PromptContextBlock[]> {
    const { kernel, world } = this.context
    const date = { name: 'currentDate', text: `The date is ${localDate(world.clock.now())}.` }
    const given = withFiles([date], await this.load(cause))
    let answered = given
    const core = (passed: PromptContextInput): PromptContextInput => {
      answered = inStep(given, passed)
      return answered
    }
    const result = await kernel.raise('prompt.context', given, { cause, core })
    return inStep(answered, result).blocks
  }

  /** The further instructions that hold now that the model has read `trigger`. Each comes once. */
  async nestedFor(trigger: string, cause: Cause): Promise<string[]> {
    if (this.#triggers.has(trigger)) return []
    this.#triggers.add(trigger)
    const files = (await filesFor(this.context, trigger)).filter(({ path }) => !this.#loaded.has(path))
    for (const file of files) await this.#tell(file, cause, trigger)
    return files.map(shown)
  }

  async #tell({ path, kind, parent, globs }: FoundFile, cause: Cause, trigger?: string): Promise<void> {
    if (this.#loaded.has(path)) return
    this.#loaded.add(path)
    const nested = globs ? 'path_glob_match' : 'nested_traversal'
    const e: ClassicOwnFields['InstructionsLoaded'] = {
      file_path: path,
      memory_type: MEMORY_TYPES[kind],
      load_reason: parent ? 'include' : trigger ? nested : this.reason,
      ...(globs && { globs }),
      ...(trigger && { trigger_file_path: trigger }),
      ...(parent && { parent_file_path: parent }),
    }
    await raiseClassic(this.context, 'InstructionsLoaded', e, { cause })
  }
}

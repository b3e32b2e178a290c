// The files and folders that the person names with `@path`.

import type { PromptMentionInput, PromptMentionResult } from 'claude-code'
import { messageOf } from '../../base/errors.ts'
import type { Cause } from '../../kernel/cause.ts'
import { attempt } from '../../kernel/loop/sync-promise.ts'
import type { Context } from '../context.ts'
import { type Attachment, fileReadIn, hookContext } from '../conversation/attachments.ts'
import { atPathsIn, resolveNamedPath } from '../instructions/at-paths.ts'
import type { AgentLoop } from '../loop/agent-loop.ts'
import { read } from '../tools/builtin/files.ts'
import { readRuleFor } from '../tools/read-rule.ts'
import type { ToolContext } from '../tools/tool.ts'

const MAX_MENTIONS = 100
const MAX_ENTRIES = 1000
const DENIED = 'a deny rule covers it'

function parseMention(mention: string, { folder, world }: Context): PromptMentionInput {
  const [, name = mention, first, last = first] = /^(.+)#L(\d+)(?:-L?(\d+))?$/.exec(mention) ?? []
  const offset = Math.max(1, Number(first))
  const lines = first !== undefined && { offset, limit: Math.max(1, Number(last) - offset + 1) }
  return { mention, path: resolveNamedPath(name, folder.path, world.machine.home), ...lines }
}

class Mentions {
  readonly attachments: Attachment[] = []
  readonly notes: string[] = []

  private readonly context: Context

  constructor(private readonly loop: AgentLoop) {
    this.context = loop.context
  }

  async add(e: PromptMentionInput, cause: Cause): Promise<void> {
    const { kernel, world } = this.context
    if ((await readRuleFor(this.context, e.path)) === 'deny') return this.#warn(e, DENIED)
    const facts = await attempt(() => world.files.stat(e.path)).recover(() => undefined)
    if (facts?.kind === 'dir') return this.#addFolder(e.path)
    let reading: Promise<{ answer: PromptMentionResult; attachment?: Attachment }> | undefined
    const core = async (passed: PromptMentionInput): Promise<PromptMentionResult> => {
      reading ??= this.#read(passed)
      return (await reading).answer
    }
    const { deny, context = [] } = await kernel.raise('prompt.mention', e, { cause, core })
    if (deny !== undefined) return this.#warn(e, deny)
    const attachment = (await reading)?.attachment
    if (attachment) this.attachments.push(attachment)
    this.notes.push(...context)
  }

  async #read(e: PromptMentionInput): Promise<{ answer: PromptMentionResult; attachment?: Attachment }> {
    const { world } = this.context
    const { path, offset, limit } = e
    if ((await readRuleFor(this.context, path)) === 'deny') return { answer: { deny: DENIED } }
    // A word such as @someone names no file, and needs no remark.
    if (!(await attempt(() => world.files.stat(path)).recover(() => undefined))) return { answer: { type: null } }
    try {
      const result = await read.run({ file_path: path, offset, limit }, {
        world,
        seen: this.loop.tools.seenFiles,
      } as ToolContext)
      const file = JSON.stringify(fileReadIn({ result }))
      if (
        file &&
        this.loop.conversation.rows.some(
          row => fileReadIn(row)?.filePath === path && JSON.stringify(fileReadIn(row)) === file,
        )
      ) {
        return { answer: { type: 'already_read_file' } }
      }
      const content = read.render?.(result) ?? ''
      const heading = `The person mentioned ${path}. This is what the Read tool gives for it:`
      const body =
        typeof content === 'string' ? { text: `${heading}\n${content}`, result } : { text: heading, blocks: content }
      return { answer: { type: 'file' }, attachment: { type: 'file', ...body } }
    } catch (error) {
      this.#warn(e, messageOf(error))
      return { answer: { type: null } }
    }
  }

  async #addFolder(folder: string): Promise<void> {
    const entries = await attempt(() => this.context.world.files.list(folder)).recover(() => [])
    const names = entries.map(({ name }) => name).sort()
    const rest = names.length > MAX_ENTRIES ? [`and ${names.length - MAX_ENTRIES} more`] : []
    const lines = [`The person mentioned the folder ${folder}. It holds:`, ...names.slice(0, MAX_ENTRIES), ...rest]
    this.attachments.push({ type: 'directory', text: lines.join('\n') })
  }

  #warn({ mention }: PromptMentionInput, why: string): void {
    this.context.kernel.trace.emit('notice', { text: `@${mention} is not attached: ${why}` })
  }
}

/** Raises `prompt.mention` for each file, and gives what follows the prompt. */
export async function attachmentsFor(loop: AgentLoop, prompt: string, cause: Cause): Promise<Attachment[]> {
  const { context } = loop
  const mentions = new Mentions(loop)
  const named = atPathsIn(prompt)
  if (named.length > MAX_MENTIONS) {
    context.kernel.trace.emit('notice', { text: `only the first ${MAX_MENTIONS} @paths of a prompt are attached` })
  }
  for (const mention of named.slice(0, MAX_MENTIONS)) await mentions.add(parseMention(mention, context), cause)
  return [...mentions.attachments, ...hookContext('prompt.mention', mentions.notes)]
}

import type { ApiContentBlock, PromptContextBlock } from 'claude-code'
import type { Cause } from '../../kernel/cause.ts'
import type { Context } from '../context.ts'
import type { Instructions, StartReason } from '../instructions/instructions.ts'
import { type Attachment, attributionOf, fileReadIn, textOfAttachment } from './attachments.ts'
import type { MessageRow } from './history.ts'
import { reminder } from './instructions.ts'

/** The blocks that `prompt.attachment` hears, and its names for them. */
const ATTACHMENT_TYPES = new Map([
  ['claudeMd', 'instructions'],
  ['currentDate', 'date'],
])

const instructionsIn = (blocks: readonly PromptContextBlock[]): string | undefined =>
  blocks.find(({ name }) => name === 'claudeMd')?.text

/** What the model is told of the project, from a conversation's start or compaction on. */
export class Briefing {
  /** What opens the first message. It stays as it was sent, so changes follow as attachments. */
  opening: ApiContentBlock[] = []
  /** The latest answer of `prompt.context`. */
  #latest: readonly PromptContextBlock[] = []
  #isStale = true
  #told: readonly PromptContextBlock[] | undefined
  #attribution = ''
  #rowsSeen = 0
  #instructions: Instructions | undefined

  constructor(
    private readonly context: Context,
    private readonly reason: StartReason,
  ) {}

  /** For after a compaction. A fork that comes before the next turn still needs the opening. */
  renewed(): Briefing {
    return Object.assign(new Briefing(this.context, 'compact'), { opening: this.opening })
  }

  invalidate(): void {
    this.#isStale = true
  }

  async loadFiles(cause: Cause): Promise<void> {
    await (await this.#load()).load(cause)
  }

  async readContext(cause: Cause): Promise<readonly PromptContextBlock[]> {
    if (!this.#isStale) return this.#latest
    this.#isStale = false
    this.#latest = await (this.context.subagent ?? (await this.#load())).contextBlocks(cause)
    return this.#latest
  }

  /** What the model has yet to be told before the next request. */
  async update(rows: readonly MessageRow[], cause: Cause): Promise<Attachment[]> {
    await this.readContext(cause)
    const [told, blocks] = [this.#told, this.#latest]
    const news: Attachment[] = []
    this.#told = blocks
    const now = instructionsIn(blocks)
    if (!told) this.opening = await this.#openingOf(blocks, cause)
    else if (now !== undefined && now !== instructionsIn(told)) {
      news.push({ type: 'instructions', text: `The instructions have changed.\n\n${now}` })
    }

    const read = rows.slice(this.#rowsSeen).flatMap(row => fileReadIn(row)?.filePath ?? [])
    this.#rowsSeen = rows.length
    for (const file of read) {
      for (const text of await (await this.#load()).nestedFor(file, cause)) news.push({ type: 'nested_memory', text })
    }

    const attribution = await attributionOf(this.context, cause)
    if (attribution !== this.#attribution) {
      news.push({
        type: 'attribution',
        text: attribution || 'Add no attribution to commits or pull requests any more.',
      })
    }
    this.#attribution = attribution
    return news
  }

  async #openingOf(blocks: readonly PromptContextBlock[], cause: Cause): Promise<ApiContentBlock[]> {
    const parts = []
    for (const { name, text: given } of blocks) {
      const type = ATTACHMENT_TYPES.get(name)
      const text = type ? await textOfAttachment(this.context, { type, text: given }, cause) : given
      if (text !== null) parts.push(`# ${name}\n${text}`)
    }
    return parts.length > 0 ? [reminder(parts.join('\n\n'))] : []
  }

  async #load(): Promise<Instructions> {
    const { context, reason } = this
    if (this.#instructions) return this.#instructions
    const { Instructions } = await context.kernel.scheduler.track(import('../instructions/instructions.ts'))
    this.#instructions ??= new Instructions(context, reason)
    return this.#instructions
  }
}

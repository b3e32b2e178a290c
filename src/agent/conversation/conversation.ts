import { isDeepStrictEqual } from 'node:util'
import type { Message } from '@anthropic-ai/sdk/resources/messages'
import type {
  ApiContentBlock,
  ApiMessage,
  PromptContextBlock,
  PromptOrigin,
  SessionAppendDoor,
  SessionAppendInput,
  SessionAppendOrigin,
  SessionAppendResult,
  SessionMeters,
} from 'claude-code'
import { restoreBlocks } from '../../api/appended-rows.ts'
import { isRecord } from '../../api/checks.ts'
import { factsOf } from '../../api/models.ts'
import { Cause } from '../../kernel/cause.ts'
import type { ModelRequest } from '../../worlds/model.ts'
import type { Context } from '../context.ts'
import { isBadRequest, isStaleThinking, isTooLong } from '../requests/rejections.ts'
import type { Tool } from '../tools/tool.ts'
import { type Attachment, hookContext, textOfAttachment } from './attachments.ts'
import { Briefing } from './briefing.ts'
import { type MessageRow, textBlock, toApi } from './history.ts'
import { reminder } from './instructions.ts'
import { LateTools } from './late-tools.ts'
import { PromptCache } from './prompt-cache.ts'
import { RequestPrefix } from './request-prefix.ts'

const MAX_REPLY_TOKENS = 32_000
const CACHED = { cache_control: { type: 'ephemeral' } } as const

const isContent = (content: unknown): content is ApiContentBlock[] =>
  Array.isArray(content) && content.every(block => isRecord(block) && typeof block.type === 'string')

/** A row from a transcript has no `door`. */
export const isPrompt = ({ type, isMeta, content, door = 'prompt' }: MessageRow): boolean =>
  type === 'user' && door === 'prompt' && !isMeta && content[0]?.type !== 'tool_result'

const isThinking = ({ type }: ApiContentBlock): boolean => type.endsWith('thinking')

function withoutThinking(request: ModelRequest): ModelRequest {
  const messages = request.messages as unknown as ApiMessage[]
  if (!messages.some(({ content }) => content.some(isThinking))) return request
  const rows = messages.map(({ role, content }) => ({ type: role, content: content.filter(one => !isThinking(one)) }))
  return { ...request, messages: toApi(rows) } as unknown as ModelRequest
}

type Post = (request: ModelRequest) => Promise<Message>

/**
 * Marks the end of the messages for the cache, and the end of the request before: the API looks back only 20 blocks
 * from a mark, and one reply with its results can have more.
 */
function withCacheMarks(messages: readonly ApiMessage[]): ApiMessage[] {
  const lastReply = messages.findLastIndex(({ role }) => role === 'assistant')
  return messages.map(({ role, content }, index) => {
    const isMarked = index === messages.length - 1 || index === lastReply - 1
    const last = isMarked ? content.findLastIndex(block => !isThinking(block)) : -1
    return { role, content: content.map((block, at) => (at === last ? { ...block, ...CACHED } : block)) }
  })
}

/** One conversation, from its start to `/clear`. Rows are only added, so each request extends the one before. */
export class Conversation {
  readonly prefix: RequestPrefix
  readonly cache: PromptCache
  rows: MessageRow[] = []
  prompts = 0
  /** The latest `sessionTitle` that a classic hook gave. */
  title: string | undefined
  /** How many tokens the latest request held. */
  tokens: number | undefined
  /** Set where the rows came from a transcript: it lets them be forked before any request has been made. */
  prepareFork: ((cause: Cause) => Promise<void>) | undefined
  /** The latest request, less its messages. */
  #head: Omit<ModelRequest, 'messages'> | undefined
  #briefing: Briefing
  readonly #lateTools = new LateTools()
  /** Thinking that the API no longer takes. The rows keep it, and requests leave it out. */
  readonly #staleThinking = new WeakSet<ApiContentBlock>()
  /** Mods' notes wait here while a reply is under way, so that they never split it from its results. */
  #held: MessageRow[] | undefined

  constructor(private readonly context: Context) {
    this.#briefing = new Briefing(context, 'session_start')
    this.prefix = new RequestPrefix(context)
    this.cache = new PromptCache(context.kernel.clock)
  }

  get canFork(): boolean {
    return this.#head !== undefined
  }

  /** Of the latest request. */
  get model(): string | undefined {
    return this.#head?.model
  }

  measure(model: string): Pick<SessionMeters, 'context' | 'promptCache'> {
    const { tokens } = this
    const window = factsOf(model).window
    const context = tokens === undefined ? { window } : { tokens, window, percent: Math.round((100 * tokens) / window) }
    return { context, promptCache: this.cache.read() }
  }

  /** Adds one of the engine's rows. A `session.append` hook may change its text, but not keep it out. */
  async append(
    row: Omit<MessageRow, 'uuid'> & { type: 'user' | 'assistant' },
    door: SessionAppendDoor,
    origin: SessionAppendOrigin,
    cause: Cause,
    attachment?: string,
  ): Promise<void> {
    this.#add(await this.filed({ ...row, uuid: this.context.world.randomUUID() }, door, origin, cause, attachment))
  }

  /** The row as `session.append` hooks leave it. `attachment` is the type of one. */
  async filed(
    { uuid, result, reply, ...message }: MessageRow,
    door: SessionAppendDoor,
    origin: SessionAppendOrigin,
    cause: Cause,
    attachment?: string,
  ): Promise<MessageRow> {
    const { kernel, ids } = this.context
    let content = [...message.content]
    const core = (e: SessionAppendInput): SessionAppendResult => {
      if (isContent(e.message.content)) content = restoreBlocks(message.content, e.message.content)
      return { message: { ...e.message, content }, uuid }
    }
    const heard = attachment === undefined ? message : { type: 'attachment' as const, name: attachment }
    const role = message.type !== 'system' && { role: message.type }
    await kernel.raise(
      'session.append',
      { message: { ...heard, content, ...role }, door, origin, uuid, ...ids },
      { cause, core },
    )
    const isRewritten = result !== undefined && !isDeepStrictEqual(content, message.content)
    return { ...message, content, uuid, result, reply, door, origin, isRewritten }
  }

  addPrompt(text: string, origin: PromptOrigin, cause: Cause): Promise<void> {
    this.prompts++
    return this.append({ type: 'user', content: [textBlock(text)] }, 'prompt', origin, cause)
  }

  /** Notes for the model alone: those that the hooks on `event` gave, or else the engine's. */
  appendContext(notes: readonly string[] | undefined, cause: Cause, event?: string): Promise<void> {
    return this.attach(
      event ? hookContext(event, notes) : (notes ?? []).map(text => ({ type: 'reminder', text })),
      cause,
    )
  }

  /** Adds each as `prompt.attachment` hooks leave it. */
  async attach(attachments: readonly Attachment[], cause: Cause): Promise<void> {
    for (const attachment of attachments) {
      const { type, origin = { kind: 'engine' }, blocks = [], result } = attachment
      const text = await textOfAttachment(this.context, attachment, cause)
      if (text === null) continue
      // The result holds the file as it is, which a hook may have changed the text to hide.
      const kept = text === attachment.text && { result }
      const row = { type: 'user', isMeta: true, content: [reminder(text), ...blocks], ...kept } as const
      await this.append(row, origin.kind === 'engine' ? 'attachment' : 'hook-context', origin, cause, type)
    }
  }

  /** The bottom of `$.session.append`. */
  note({ message, uuid, door, origin }: SessionAppendInput): SessionAppendResult {
    const { type, content, name, data } = message
    if (!isContent(content) || content.some(block => block.type !== 'text' || typeof block.text !== 'string')) {
      throw new Error("{ content } takes only blocks of the form { type: 'text', text }")
    }
    const row: MessageRow = { uuid, type: type as MessageRow['type'], content, name, data, isMeta: true, door, origin }
    if (this.#held && type === 'user') this.#held.push(row)
    else this.#add(row)
    return { message, uuid }
  }

  holdNotes(): void {
    this.#held ??= []
  }

  releaseNotes(): void {
    const held = this.#held ?? []
    this.#held = undefined
    for (const row of held) this.#add(row)
  }

  invalidate(event: string): void {
    if (event === 'prompt.context') this.#briefing.invalidate()
    else this.prefix.forget(event)
  }

  /** For the start of a session, which otherwise reads no instructions until a prompt needs them. */
  async tellOfInstructions(): Promise<void> {
    if (!this.context.kernel.isHooked('classic.InstructionsLoaded')) return
    await this.#briefing.loadFiles(Cause.unattended('session.start'))
  }

  /** Raises `prompt.context`, unless its answer stands. */
  readContext(cause: Cause): Promise<readonly PromptContextBlock[]> {
    return this.#briefing.readContext(cause)
  }

  /** Before each request of a turn. */
  async open(cause: Cause): Promise<void> {
    await this.attach(await this.#briefing.update(this.rows, cause), cause)
  }

  /** Takes over rows that hooks have heard already, in another conversation. */
  adopt(rows: readonly MessageRow[]): void {
    for (const row of rows) {
      if (isPrompt(row)) this.prompts++
      this.#add(row)
    }
  }

  /** Goes back to its first rows. */
  rewind(rows: MessageRow[]): void {
    const { context, tokens: tokensBefore } = this
    this.prompts -= this.rows.slice(rows.length).filter(isPrompt).length
    this.restart(rows)
    // To a transcript it is a compaction that wrote no summary.
    context.emit({ kind: 'compacted', uuid: context.world.randomUUID(), trigger: 'manual', tokensBefore })
    context.emit({ kind: 'loaded' })
  }

  /** Puts a compaction's rows in place. The prefix is new anyway, so it takes the changes that were waiting. */
  restart(rows: MessageRow[]): void {
    this.rows = rows
    this.tokens = undefined
    this.#briefing = this.#briefing.renewed()
    this.prefix.renew()
    this.cache.noteRewrite()
    this.#lateTools.clear()
  }

  /** The next request of a turn. */
  request(model: string, system: string, tools: readonly Tool[], more: Partial<ModelRequest>): ModelRequest {
    this.#head = {
      model,
      max_tokens: MAX_REPLY_TOKENS,
      // The API refuses an empty block, and hooks may have left no section.
      ...(system && { system: [{ type: 'text', text: system, ...CACHED }] }),
      tools: tools.map(({ name, description, inputSchema }) => ({
        name,
        description,
        input_schema: { ...inputSchema, type: 'object' },
      })),
      ...more,
    }
    return this.fork([])
  }

  /** The latest request and all that came of it, then `tail`, which is not cached. */
  fork(tail: readonly ApiMessage[], rows: readonly MessageRow[] = this.rows): ModelRequest {
    const sent = rows.map(({ type, content }) => ({
      type,
      content: content.filter(one => !this.#staleThinking.has(one)),
    }))
    const prefix = withCacheMarks(toApi([{ type: 'user', content: this.#briefing.opening }, ...sent]))
    const messages = [...prefix, ...tail].map(({ role, content }) => ({ type: role, content }))
    return { ...this.#head, messages: toApi(messages) } as unknown as ModelRequest
  }

  /** Sends what `request` gave. What it had to leave out stays out, so that the next one is not refused too. */
  send(request: ModelRequest, post: Post): Promise<Message> {
    if (this.context.world.model?.canDeferTools) this.#lateTools.add(request)
    return this.sendFork(request, post, () => {
      for (const block of this.rows.flatMap(({ content }) => content.filter(isThinking))) this.#staleThinking.add(block)
      this.#lateTools.clear()
      if (this.context.world.model?.canDeferTools) this.#lateTools.add(request)
    })
  }

  /**
   * Sends what `fork` gave. If the API refuses its thinking, or a late tool, which not every model and gateway takes,
   * it goes once more: with no thinking, and with every tool listed plainly.
   */
  async sendFork(request: ModelRequest, post: Post, onRecovered?: () => void): Promise<Message> {
    const first = this.#lateTools.defer(request)
    try {
      return await post(first)
    } catch (error) {
      const mayBeLateTool = first !== request && isBadRequest(error) && !isTooLong(error)
      const plain = withoutThinking(request)
      if (plain === first || !(mayBeLateTool || isStaleThinking(error))) throw error
      const message = await post(plain)
      onRecovered?.()
      return message
    }
  }

  #add(row: MessageRow): void {
    this.rows.push(row)
    this.context.emit({ kind: 'row', row })
  }
}

export const userMessage = (text: string): ApiMessage => ({ role: 'user', content: [textBlock(text)] })

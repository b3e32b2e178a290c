import type { PromptOrigin, SessionCompactResult } from 'claude-code'
import { type Effort, factsOf } from '../../api/models.ts'
import { messageOf } from '../../base/errors.ts'
import type { Cause } from '../../kernel/cause.ts'
import { attempt, type MaybeAsync, type SyncPromise } from '../../kernel/loop/sync-promise.ts'
import type { Context, SubagentTraits } from '../context.ts'
import { type Compacting, compact } from '../conversation/compaction.ts'
import { Conversation } from '../conversation/conversation.ts'
import type { MessageRow } from '../conversation/history.ts'
import type { Outcome } from '../events.ts'
import type { Permissions } from '../permissions/permissions.ts'
import type { Ticket } from '../spending/ledger.ts'
import type { ToolSource } from '../tools/sources.ts'
import { Toolbox } from '../tools/toolbox.ts'
import { completionOf, dropped, type Ending, outcomeOf } from './outcome.ts'
import { Turn } from './turn.ts'

export interface LoopSpec {
  /** The `agentId` of its events. The main loop has none, and no parent. */
  readonly id?: string
  readonly parent?: AgentLoop
  readonly model: string
  /** Unset, it follows its parent and then the settings. */
  readonly effort?: Effort
  readonly toolSources: readonly ToolSource[]
  readonly permissions: Permissions
  readonly subagent?: SubagentTraits
}

export interface TurnRequest {
  readonly text: string
  readonly origin: PromptOrigin
  readonly cause: Cause
  /** Set where a mod pays for the turn. */
  readonly ticket?: Ticket
  /** Adds the prompt to the conversation, or gives the reason why not. Unset, it is added as it is. */
  enter?(): Promise<string | undefined>
  /** After `turn.start`, and before the first request. */
  onStarted?(): MaybeAsync<void>
  beforeNextStep?(): Promise<void>
  /** Waits for the hooks of an event that only observe the turn. It may give up on them. */
  observe?<T>(event: string, raise: () => SyncPromise<T>): PromiseLike<T | undefined>
}

export const COMPACT_AT = 0.85

/** One conversation with a model, a turn at a time. It registers nothing, so any number can run at once. */
export class AgentLoop {
  readonly id: string | undefined
  readonly parent: AgentLoop | undefined
  model: string
  /** By `/effort`, or in a subagent's definition. */
  chosenEffort: Effort | undefined
  readonly context: Context
  readonly tools: Toolbox
  readonly permissions: Permissions
  conversation: Conversation
  turn: Turn | undefined

  constructor(session: Context, { id, parent, model, effort, toolSources, permissions, subagent }: LoopSpec) {
    const ids = id === undefined ? {} : { agentId: id }
    this.id = id
    this.parent = parent
    this.model = model
    this.chosenEffort = effort ?? parent?.chosenEffort
    this.context = {
      ...session,
      ids,
      ...(subagent && { subagent, folder: { path: subagent.cwd } }),
      model: () => this.model,
      effort: () => this.effort,
      permissions: () => this.permissions,
      emit: event => session.emit({ ...event, ...ids }),
    }
    this.tools = new Toolbox(this.context, toolSources, permissions)
    this.permissions = permissions
    this.conversation = new Conversation(this.context)
  }

  /** What its requests carry. Unset for a model with no levels. */
  get effort(): Effort | undefined {
    return this.context.effortFor(this.model, this.chosenEffort)
  }

  /** One turn, from its prompt to `turn.complete`. */
  async run(request: TurnRequest): Promise<Outcome> {
    const { context, conversation, tools, model, effort } = this
    const { kernel, ids } = context
    const { text, origin, cause, ticket, observe = (_, raise) => raise() } = request
    const beforeNextStep = async (): Promise<void> => {
      await this.#compactIfFull(cause)
      await request.beforeNextStep?.()
    }
    const makeRoom = (): Promise<boolean> => this.#compactUnasked(cause, true)
    const turn = new Turn({ context, conversation, tools, model, effort, cause, ticket, beforeNextStep, makeRoom })
    const { id: turnId } = turn

    let ended: Ending
    this.turn = turn
    try {
      await this.#compactIfFull(cause)
      const drop = await (request.enter?.() ?? conversation.addPrompt(text, origin, cause))
      if (typeof drop === 'string') return dropped(drop)
      await conversation.attach(await context.skills.listingFor(this), cause)
      context.emit({ kind: 'turn', turnId })
      const core = () => ({ turnId })
      await observe('turn.start', () => kernel.raise('turn.start', { text, turnId, ...ids }, { cause, core }))
      await request.onStarted?.()
      ended = await turn.run()
    } finally {
      this.turn = undefined
    }

    const outcome = outcomeOf(turn, ended, kernel.clock.now())
    const e = { ...completionOf(turn, outcome), ...ids }
    const core = ({ answer }: typeof e) => ({ text: answer, ...(e.usage && { usage: e.usage }) })
    const said = await observe('turn.complete', () => kernel.raise('turn.complete', e, { cause, core }))
    if (turn.message && !this.parent)
      await observe('session.measure', () => attempt(() => context.meter.measure(cause)))
    return said?.text && said.text !== e.answer ? { ...outcome, note: said.text } : outcome
  }

  /** For the engine's own compactions; a mod's call goes down the chain as that call. */
  compact(request: Compacting, cause: Cause): Promise<SessionCompactResult> {
    return compact(this.context, this.conversation, request, (e, core) =>
      this.context.kernel.raise('session.compact', e, { cause, core }),
    )
  }

  /** Goes on with a saved conversation, in place of its own empty one. */
  resume(rows: MessageRow[], prompts: number, tokens: number | undefined): void {
    const { conversation } = this
    Object.assign(conversation, { rows, prompts, tokens })
    conversation.prepareFork = async cause => {
      if (!rows.some(row => row.type === 'assistant')) return
      await conversation.readContext(cause)
      const tools = await conversation.prefix.tools(this.tools, cause)
      conversation.request(this.model, await conversation.prefix.systemPrompt('', this.model, tools, cause), tools, {})
    }
  }

  clear(): void {
    this.turn?.abort('other')
    this.conversation = new Conversation(this.context)
  }

  async #compactIfFull(cause: Cause): Promise<void> {
    const { playback } = this.context.options
    if (playback) return await playback.beforeRequest(this, cause)
    const { tokens = 0, rows } = this.conversation
    const maxRows = this.context.world.model?.maxRows ?? Number.POSITIVE_INFINITY
    if (tokens >= COMPACT_AT * factsOf(this.model).window || rows.length >= maxRows)
      await this.#compactUnasked(cause, false)
  }

  /** Says whether the conversation was replaced. A mod that pays for the turn pays for this too. */
  async #compactUnasked(cause: Cause, keepsLatest: boolean): Promise<boolean> {
    if (!this.context.isAutoCompactOn()) return false
    const request = {
      trigger: 'auto',
      keepsLatest,
      payer: this.turn?.ticket,
      onUsage: this.turn?.countCompaction,
    } as const
    try {
      return (await this.compact(request, cause)).messages !== undefined
    } catch (error) {
      this.context.kernel.trace.emit('notice', { text: `could not compact the conversation: ${messageOf(error)}` })
      return false
    }
  }
}

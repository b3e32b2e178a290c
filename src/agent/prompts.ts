// From a prompt, the person's or a mod's, to the end of its turn.

import type { Fields } from '../api/methods.ts'
import { factsOf } from '../api/models.ts'
import { messageOf } from '../base/errors.ts'
import { Cause } from '../kernel/cause.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { Proceed } from '../kernel/chain/call-path.ts'
import { expectNativeWork, SyncPromise } from '../kernel/loop/sync-promise.ts'
import { type Context, raiseClassic } from './context.ts'
import { type Compacted, type Compacting, compact } from './conversation/compaction.ts'
import { Conversation } from './conversation/conversation.ts'
import { textBlock } from './conversation/history.ts'
import type { Outcome, PromptOrigin } from './events.ts'
import { Turn } from './loop/turn.ts'
import { deadlockError, type JobQueue } from './queue.ts'
import { spenderOf, type Ticket } from './spending/ledger.ts'
import { sumUsage } from './spending/usage.ts'
import type { Toolbox } from './tools/toolbox.ts'

interface Prompt {
  readonly text: string
  readonly context?: readonly string[]
  readonly origin: PromptOrigin
}

type Entered = Prompt | { readonly drop: string }

/** A prompt that has passed the hooks. */
interface QueuedPrompt {
  readonly prompt: Prompt
  readonly entered: SyncPromise<Entered>
  readonly ticket?: Ticket
}

const MAX_WAITING = 1000
const COMPACT_AT = 0.85
/** Claude Code refuses a prompt from these. */
const REFUSING = ['prompt.submit', 'tool.call', 'classic.Stop']
const ENDING = { drop: 'the session is ending' }

const dropped = (text: string): Outcome => ({
  ...{ ending: 'dropped', text, isError: false, isAborted: false },
  ...{ steps: 0, stopReason: null, usage: sumUsage(), durationMs: 0, denials: [] },
})

const promptOf = ({ text, context, origin }: Prompt): Prompt => ({ text, origin, ...(context && { context }) })

const framed = ({ text, origin }: Prompt): string =>
  origin.kind === 'plugin' && !origin.asUser
    ? `A message from the ${origin.name} mod, not from the person:\n${text}`
    : text

export class Prompts {
  conversation: Conversation
  turn: Turn | undefined
  /** Once input has ended, timers start no more turns. Once the session has, nothing does. */
  phase: 'open' | 'finishing' | 'ended' = 'open'
  /** Mods' prompts that have not entered, and whether each may enter a running turn. */
  readonly #waiting = new Map<QueuedPrompt, boolean>()
  readonly #waitingOf = new Map<string, number>()

  constructor(
    private readonly context: Context,
    private readonly queue: JobQueue,
    private readonly toolbox: Toolbox,
    private readonly model: string,
  ) {
    this.conversation = new Conversation(context)
    context.kernel.intercept({ 'prompt.submit': (e: Fields, call, proceed) => this.#submit(e, call, proceed) })
  }

  /** A job for the queue. */
  async runTyped(text: string, origin: PromptOrigin): Promise<Outcome> {
    const cause = Cause.perTurn('prompt')
    let finished: Promise<Outcome> | undefined
    const core = (passed: Prompt): SyncPromise<Entered> | Entered => {
      if (finished) return { drop: 'this prompt has entered already' }
      if (!passed.text.trim()) return { drop: 'The prompt is empty.' }
      const entry = { prompt: promptOf(passed), entered: new SyncPromise<Entered>() }
      finished = this.#runTurn(entry, cause)
      expectNativeWork()
      return entry.entered
    }
    try {
      const e = { text, wait: false, origin }
      const { drop } = await this.context.kernel.raiseUnchecked<{ drop?: string }>('prompt.submit', e, { cause, core })
      return await (finished ?? this.#report(dropped(drop ?? '')))
    } finally {
      cause.close()
    }
  }

  /** For the engine's own compactions; a mod's call goes down the chain as that call. */
  compact(request: Compacting, cause: Cause): Promise<Compacted> {
    const { context } = this
    return compact(context, this.conversation, request, (e, core) =>
      context.kernel.raiseUnchecked('session.compact', e, { cause, core }),
    )
  }

  #submit(given: Fields, call: Call, proceed: Proceed): unknown {
    const refusing = REFUSING.find(event => call.isInside(event))
    if (refusing) throw deadlockError(refusing)
    const { name } = call.mod
    return proceed(given, (passed: Prompt) => {
      if (this.phase === 'ended' || (this.phase === 'finishing' && call.cause.tick)) return ENDING
      if ((this.#waitingOf.get(name) ?? 0) >= MAX_WAITING)
        throw new Error(`a mod may have ${MAX_WAITING} prompts waiting`)
      const ticket = this.context.ledger.admit(spenderOf(call))
      const entry = { prompt: promptOf(passed), entered: new SyncPromise<Entered>(), ticket }
      const count = (change: number): void => void this.#waitingOf.set(name, (this.#waitingOf.get(name) ?? 0) + change)
      const wouldDeadlock = this.queue.deadlockOf(call) !== undefined
      count(1)
      entry.entered.listen(
        () => count(-1),
        () => count(-1),
      )
      this.#waiting.set(entry, given.wait === false)
      call.onCancel(() => this.#waiting.delete(entry) && entry.entered.resolve({ drop: 'its mod was unloaded' }))
      this.queue.run(() => this.#runQueued(entry)).catch(entry.entered.reject)
      return wouldDeadlock ? entry.prompt : entry.entered
    })
  }

  async #runQueued(entry: QueuedPrompt): Promise<void> {
    if (!this.#waiting.delete(entry)) return
    if (this.phase === 'ended') return entry.entered.resolve(ENDING)
    const cause = Cause.promptedBy(entry.ticket?.class ?? 'unattended', entry.ticket?.counts)
    await this.#runTurn(entry, cause).finally(() => cause.close())
  }

  /** Adds a prompt to the conversation, unless a hook blocks it. Gives the reason if one does. */
  async #enter({ prompt, entered }: QueuedPrompt, cause: Cause): Promise<string | undefined> {
    const { context, conversation } = this
    const { text, origin } = prompt
    const heard = await raiseClassic(context, 'UserPromptSubmit', { prompt: framed(prompt) }, { cause })
    const drop = heard.block ?? (heard.preventContinuation ? (heard.stopReason ?? '') : undefined)
    if (drop !== undefined) {
      entered.resolve({ drop })
      return drop
    }
    conversation.prompts++
    context.emit({ kind: 'prompt', text, origin })
    await conversation.append({ type: 'user', content: [textBlock(framed(prompt))] }, 'prompt', origin, cause)
    await conversation.appendContext([...(prompt.context ?? []), ...(heard.additionalContext ?? [])], cause)
    return undefined
  }

  async #runTurn(entry: QueuedPrompt, cause: Cause): Promise<Outcome> {
    const { context, conversation, toolbox, model } = this
    const { prompt, entered, ticket } = entry
    const startedAt = context.world.clock.now()
    const beforeNextStep = (): Promise<void> => this.#betweenSteps(cause)
    const makeRoom = (): Promise<boolean> => this.#compactUnasked(cause, true)
    const turn = new Turn({ context, conversation, toolbox, model, cause, ticket, beforeNextStep, makeRoom })
    const observe = <T>(event: string, e: object, core: (e: never) => T): Promise<T | undefined> =>
      this.queue.observe(event, () => context.kernel.raiseUnchecked<T>(event, e, { cause, core }))

    let ended: Pick<Outcome, 'ending' | 'text'>
    this.turn = turn
    try {
      await this.#compactIfFull(cause)
      const drop = await this.#enter(entry, cause)
      if (drop !== undefined) return this.#report(dropped(drop))
      context.emit({ kind: 'turn', turnId: turn.id })
      await observe('turn.start', { text: framed(prompt), turnId: turn.id }, () => ({ turnId: turn.id }))
      entered.resolve(prompt)
      ended = await turn.run()
    } finally {
      this.turn = undefined
      entered.resolve({ drop: 'its turn did not start' })
    }

    const { ending } = ended
    const { steps, usage, denials, message, reply } = turn
    const isAborted = ending === 'aborted'
    const durationMs = context.world.clock.now() - startedAt
    const used = message && { usage: { ...usage, model: message.model } }
    const { category = null, explanation = null } = message?.stop_details ?? {}
    const reason =
      ending === 'refusal'
        ? { reason: ending, refusal: { category, explanation } }
        : { reason: ending === 'max-turns' ? 'answer' : ending }
    const e = { answer: reply.text, durationMs, isAborted, turnId: turn.id, ...reason, ...used }
    const said = await observe('turn.complete', e, (passed: typeof e) => ({ text: passed.answer, ...used }))
    const measured = { context: conversation.measure(model), rateLimits: [], changed: ['context'] }
    if (message) await observe('session.measure', measured, () => ({ changed: measured.changed }))

    const note = said?.text && said.text !== reply.text ? { note: said.text } : {}
    const isError = ending !== 'answer' && !isAborted
    return this.#report({
      ...ended,
      ...note,
      isError,
      isAborted,
      steps,
      stopReason: reply.stopReason,
      usage: sumUsage(usage, turn.compactionUsage),
      durationMs,
      denials,
    })
  }

  async #betweenSteps(cause: Cause): Promise<void> {
    await this.#compactIfFull(cause)
    for (const [entry, mayEnter] of [...this.#waiting]) {
      if (!mayEnter || !this.#waiting.delete(entry)) continue
      await this.#enter(entry, cause)
      entry.entered.resolve(entry.prompt)
    }
  }

  async #compactIfFull(cause: Cause): Promise<void> {
    if ((this.conversation.tokens ?? 0) < COMPACT_AT * factsOf(this.model).window) return
    await this.#compactUnasked(cause, false)
  }

  /** Says whether the conversation was replaced. */
  async #compactUnasked(cause: Cause, keepsLatest: boolean): Promise<boolean> {
    const { turn } = this
    try {
      const request: Compacting = { trigger: 'auto', keepsLatest, onUsage: usage => turn?.countCompaction(usage) }
      return (await this.compact(request, cause)).messages !== undefined
    } catch (error) {
      this.context.kernel.trace.emit('notice', { text: `could not compact the conversation: ${messageOf(error)}` })
      return false
    }
  }

  #report(outcome: Outcome): Outcome {
    this.context.emit({ kind: 'result', outcome })
    return outcome
  }
}

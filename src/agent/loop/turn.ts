import type { Message } from '@anthropic-ai/sdk/resources/messages'
import type { ApiContentBlock, ClassicOwnFields, TurnStepChunk, TurnStepInput, TurnStepResult } from 'claude-code'
import { type Effort, modelIdOf } from '../../api/models.ts'
import { messageOf } from '../../base/errors.ts'
import { toolUseId } from '../../base/ids.ts'
import type { Cause } from '../../kernel/cause.ts'
import type { Call } from '../../kernel/chain/call.ts'
import type { SyncPromise } from '../../kernel/loop/sync-promise.ts'
import { ModelError } from '../../worlds/model.ts'
import { type Context, raiseClassic, untilAborted } from '../context.ts'
import type { Conversation } from '../conversation/conversation.ts'
import { INTERRUPT_NOTE, INTERRUPTED, textBlock } from '../conversation/history.ts'
import type { ToolUse } from '../events.ts'
import { isTooLong } from '../requests/rejections.ts'
import { type Sending, send } from '../requests/send.ts'
import { type Spender, SpendRefused, type Ticket } from '../spending/ledger.ts'
import { StepPayers } from '../spending/step-payers.ts'
import { sumUsage, tokensIn, type Usage } from '../spending/usage.ts'
import type { Toolbox } from '../tools/toolbox.ts'
import type { Ending } from './outcome.ts'
import { chunkOf, ENGINE_CHUNK, ModelReply, resultOf } from './step.ts'
import { StopHooks } from './stop-hooks.ts'
import { Stops, TurnFailure } from './stops.ts'
import { useTools } from './tool-batch.ts'

export interface TurnSetup {
  readonly context: Context
  readonly conversation: Conversation
  readonly tools: Toolbox
  readonly model: string
  readonly effort: Effort | undefined
  readonly cause: Cause
  /** Set where a mod's prompt started it. */
  readonly ticket: Ticket | undefined
  beforeNextStep(): Promise<void>
  /** Compacts a conversation that the API found too long. Says whether it did. */
  makeRoom(): Promise<boolean>
}

/** Passes a chunk up to the hooks, with the next `ref`. */
type Emit = (chunk: TurnStepChunk) => SyncPromise<void>

const callsTool = ({ content }: Message): boolean => content.some(block => block.type === 'tool_use')

/** The loop of one turn: ask the model, run the tools that it calls, and again until it stops. */
export class Turn {
  readonly id: string
  readonly startedAt: number
  readonly denials: ToolUse[] = []
  steps = 0
  /** Of its replies. */
  usage = sumUsage()
  /** Of the compactions that the engine made for it. */
  compactionUsage = sumUsage()
  /** The latest reply from the model itself. */
  message: Message | undefined
  reply = new ModelReply()
  /** Whoever pays for its next request, if a mod does. */
  ticket: Ticket | undefined
  readonly #controller = new AbortController()
  readonly signal = this.#controller.signal
  /** What `classic.MessageDisplay` hooks want shown in place of the latest reply. */
  shown: string | undefined
  #isInterrupted = false
  #interrupt: ClassicOwnFields['Interrupt'] | undefined
  /** It passes `steps` where a `turn.step` hook calls `next` again. */
  #requests = 0
  /** Requests that only made up for the one before. As in Claude Code, `--max-turns` leaves them out. */
  #retries = 0
  readonly #maxTurns: number
  #isCutShort = false

  constructor(private readonly setup: TurnSetup) {
    this.id = setup.context.world.randomUUID()
    this.startedAt = setup.context.kernel.clock.now()
    this.ticket = setup.ticket
    this.#maxTurns = setup.context.subagent?.maxTurns ?? setup.context.options.maxTurns ?? Number.POSITIVE_INFINITY
  }

  /** The model is told when it was the person who stopped it. `interrupt` is for `classic.Interrupt`. */
  abort(by: 'person' | 'other', interrupt?: ClassicOwnFields['Interrupt']): void {
    this.#interrupt ??= interrupt
    this.#isInterrupted ||= by === 'person'
    this.#controller.abort(new Error(INTERRUPTED))
  }

  readonly countCompaction = (usage: Usage): void => {
    this.compactionUsage = sumUsage(this.compactionUsage, usage)
  }

  /** It never rejects. */
  async run(): Promise<Ending> {
    const { context, conversation, cause } = this.setup
    try {
      return await this.#loop()
    } catch (error) {
      if (this.#isCutShort) return this.#outOfTurns
      if (this.signal.aborted) {
        if (this.#isInterrupted) await conversation.appendContext([INTERRUPT_NOTE], cause)
        if (this.#interrupt && !context.ids.agentId)
          await raiseClassic(context, 'Interrupt', this.#interrupt, { cause })
        return { ending: 'aborted', text: this.reply.text }
      }
      const isOfApi = error instanceof ModelError && context.world.model && !context.world.model.scriptName
      const text = `${isOfApi ? 'API Error' : 'Error'}: ${messageOf(error)}`
      const kind = error instanceof ModelError || error instanceof TurnFailure ? error.kind : 'unknown'
      const failure = { error: kind, error_details: messageOf(error) }
      await raiseClassic(context, 'StopFailure', { ...failure, last_assistant_message: text }, { cause })
      const isRefusal = error instanceof TurnFailure && this.reply.stopReason === 'refusal'
      if (isRefusal) return { ending: 'refusal', text: this.reply.text || 'The model declined to answer.' }
      return { ending: 'error', text }
    } finally {
      conversation.releaseNotes()
    }
  }

  get #outOfTurns(): Ending {
    return { ending: 'max-turns', text: `Error: reached --max-turns ${this.#maxTurns}` }
  }

  async #loop(): Promise<Ending> {
    const { context, conversation, cause, beforeNextStep, makeRoom } = this.setup
    const stopHooks = new StopHooks(this.setup, this.signal)
    const stops = new Stops()
    let hasMadeRoom = false
    for (;;) {
      await untilAborted(this.signal, () => conversation.open(cause))
      conversation.releaseNotes()
      conversation.holdNotes()
      const payers = new StepPayers(context.kernel, cause)
      const requestsBefore = this.#requests
      let message: Message | undefined
      try {
        message = await this.#step(payers)
        hasMadeRoom = false
      } catch (error) {
        if (!isTooLong(error)) throw error
        hasMadeRoom = !hasMadeRoom && (await makeRoom())
        if (!hasMadeRoom) throw new TurnFailure('invalid_request', `${messageOf(error)}. Run /compact or /clear.`)
        this.steps++
        this.#retries++
        continue
      }
      const { text, stopReason } = this.reply
      const uses = stopReason === 'refusal' ? [] : this.reply.uses
      const note = stops.noteFor(this.reply, message)
      if (note && uses.length === 0) this.#retries++
      const isModelsStop = stopReason === message?.stop_reason

      const isEnded = await useTools(this.setup, uses, this)
      const isPausedByHook = stopReason === 'pause_turn' && !isModelsStop
      const isDone = isEnded || (uses.length === 0 && !note && !isPausedByHook)
      if (uses.length > 0) stopHooks.noteToolUse()
      const objection = isDone ? await stopHooks.ask(text) : undefined
      if (isEnded || (isDone && !objection)) return { ending: 'answer', text }
      if (Math.max(this.steps, this.#requests) - this.#retries >= this.#maxTurns) return this.#outOfTurns
      // As in Claude Code, an answer that was blocked to the end is not the turn's result.
      if (objection && stopHooks.overrules(objection)) return { ending: 'answer', text: objection.reason ? '' : text }

      // The model was done, or was cut off, so it is a `turn.step` hook that needs another request.
      const needsAnswer = message && (callsTool(message) || (note && isModelsStop))
      const isProlonged = this.#requests > requestsBefore && !needsAnswer
      const payer = objection ? objection.spender : isProlonged ? payers.prolonger : undefined
      if (payer && !this.#goesOnWith(payer)) return { ending: 'answer', text }
      const refusal = !payer && this.ticket && context.ledger.refuseStep(this.ticket, cause)
      if (refusal) return { ending: 'max-turns', text: `Error: ${refusal}` }
      if (objection?.reason) await conversation.appendContext([objection.reason], cause)
      if (note) await conversation.appendContext([note], cause)
      await beforeNextStep()
    }
  }

  /** Gives the model's own reply, unless a hook answered in its place. */
  async #step(payers: StepPayers): Promise<Message | undefined> {
    const { context, conversation, model, effort, cause } = this.setup
    const { signal, id: turnId, steps: index } = this
    const reply = new ModelReply()
    const e = {
      turnId,
      index,
      model,
      ...(effort && { effort }),
      messageCount: conversation.rows.length,
      ...context.ids,
    }
    const requestsBefore = this.#requests
    let message: Message | undefined
    let failure: unknown
    let lastRef = 0
    const core = async (passed: TurnStepInput, call: Call): Promise<TurnStepResult> => {
      const emit: Emit = chunk => call.emit({ ...chunk, ref: ++lastRef })
      try {
        // An abort, since a hook could catch an error and ask again.
        this.#isCutShort ||= this.#requests - this.#retries >= this.#maxTurns
        if (this.#isCutShort) this.abort('other')
        signal.throwIfAborted()
        const ticket = this.#requests === requestsBefore ? this.ticket : this.#admit(payers.repeater)
        this.#requests++
        message = await this.#request(passed, call, ticket, emit)
      } catch (error) {
        failure = error
        throw error
      }
      const result = resultOf(passed, message)
      await untilAborted(call.signal, () => emit({ kind: 'stop', stopReason: result.stopReason, usage: result.usage }))
      await untilAborted(call.signal, () => emit(ENGINE_CHUNK))
      return result
    }
    // What a hook may replace is not shown first.
    const isHeld = !context.ids.agentId && context.kernel.isHooked('classic.MessageDisplay')
    const onChunk = (chunk: TurnStepChunk): void => {
      if (signal.aborted || !chunk) return
      reply.add(chunk)
      if (chunk.kind === 'text' && !isHeld) context.emit({ kind: 'text', text: String(chunk.text) })
    }

    this.reply = reply
    this.shown = undefined
    try {
      const result = await untilAborted(signal, () =>
        context.kernel.raise('turn.step', e, { cause, signal, core, onChunk, onLetter: payers.hear }),
      )
      const streamed = reply.text
      reply.finish(result, message, () => toolUseId(context.world.randomUUID()))
      if (reply.text !== streamed && !isHeld) context.emit({ kind: 'text', text: reply.text })
    } catch (error) {
      // The person has read this much. A tool call from half a reply is neither run nor kept.
      await this.#record(reply.text ? [textBlock(reply.text)] : [])
      if (isHeld) await this.#display(reply.text)
      // On its way up through a hook, an error loses all but its message.
      throw failure ?? error
    }
    this.steps++
    await this.#record(reply.blocks, message)
    if (isHeld) await this.#display(reply.text)
    return message
  }

  async #display(delta: string): Promise<void> {
    if (!delta) return
    const { context, cause } = this.setup
    const e = { turn_id: this.id, message_id: context.world.randomUUID(), index: 0, final: true, delta }
    this.shown = (await raiseClassic(context, 'MessageDisplay', e, { cause })).displayContent
    context.emit({ kind: 'text', text: this.shown ?? delta })
  }

  async #request(
    { model, effort }: TurnStepInput,
    call: Call,
    payer: Ticket | undefined,
    emit: Emit,
  ): Promise<Message> {
    const { context, conversation, tools: toolbox, cause } = this.setup
    const id = modelIdOf(model, context.world.env)
    const more = typeof effort === 'string' ? { output_config: { effort } } : {}
    const tools = await conversation.prefix.tools(toolbox, cause)
    const system = await conversation.prefix.systemPrompt(this.id, id, tools, cause)
    const request = conversation.request(id, system, tools, more)
    const sentAt = context.kernel.clock.now()
    const sending: Sending = {
      ...{ purpose: 'step', payer, signal: call.signal, call },
      read: async event => {
        const chunk = chunkOf(event)
        if (chunk) await emit(chunk)
      },
      onReply: message => {
        conversation.tokens = tokensIn(sumUsage(message.usage))
        conversation.cache.noteStep(request, message, sentAt)
      },
      onUsage: usage => {
        this.usage = sumUsage(this.usage, usage)
      },
    }
    const message = await conversation.send(request, sent => send(context, sent, sending))
    this.message = message
    return message
  }

  #admit(spender: Spender | undefined): Ticket | undefined {
    return spender && this.setup.context.ledger.admit(spender)
  }

  /** Says whether the spending rule allows the next request. */
  #goesOnWith(payer: Spender): boolean {
    try {
      this.ticket = this.#admit(payer)
      return true
    } catch (error) {
      if (error instanceof SpendRefused) return false
      throw error
    }
  }

  async #record(blocks: readonly ApiContentBlock[], reply?: Message): Promise<void> {
    const { conversation, model, cause } = this.setup
    const origin = { kind: 'model', model: this.message?.model ?? model } as const
    for (const block of blocks)
      await conversation.append({ type: 'assistant', content: [block], reply }, 'response', origin, cause)
  }
}

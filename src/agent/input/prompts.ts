// From a prompt, the person's or a mod's, to a turn of the main loop.

import type {
  ClassicResult,
  PromptOrigin,
  PromptSubmitCommand,
  PromptSubmitInput,
  PromptSubmitResult,
} from 'claude-code'
import { namesWhere } from '../../api/events.ts'
import { Cause } from '../../kernel/cause.ts'
import type { MethodOf } from '../../kernel/events.ts'
import { type MaybeAsync, SyncPromise } from '../../kernel/loop/sync-promise.ts'
import type { Notification } from '../background/tasks.ts'
import { raiseClassic } from '../context.ts'
import { type Attachment, hookContext } from '../conversation/attachments.ts'
import { textBlock } from '../conversation/history.ts'
import type { Outcome } from '../events.ts'
import type { AgentLoop } from '../loop/agent-loop.ts'
import { dropped } from '../loop/outcome.ts'
import { type Spender, SpendRefused, spenderOf, type Ticket } from '../spending/ledger.ts'
import { deadlockError, type JobQueue } from './queue.ts'

type Prompt = Pick<PromptSubmitInput, 'text' | 'context' | 'origin'>

/** How a Markdown command's line becomes what the model reads. */
export interface Expansion {
  readonly command: PromptSubmitCommand
  /** Stands in the conversation for the line. */
  readonly text: string
  expand(cause: Cause): Promise<{ drop: string; heard?: ClassicResult } | { body: string; notes: Attachment[] }>
}

/** A prompt that has passed the hooks. */
interface QueuedPrompt {
  readonly prompt: Prompt
  readonly entered: SyncPromise<PromptSubmitResult>
  readonly ticket?: Ticket
  /** What the person named with `@`. */
  readonly mentioned?: readonly Attachment[]
  readonly expansion?: Expansion | undefined
}

interface PromptsHost {
  ready(): Promise<void>
  /** Gives what follows a new `prompt_id`. */
  renewId(): void
  /** Before each step of a turn. */
  beforeStep(cause: Cause): Promise<void>
}

const MAX_WAITING = 1000
const REFUSING = namesWhere(row => row.traits?.includes('refusesPrompts'))
const NOT_REWRITTEN = "a prompt.submit hook cannot rewrite a command's line; use command.run or skill.prompt"
const ENDING = { drop: 'the session is ending' }

const promptOf = ({ text, context, origin }: Prompt): Prompt => ({ text, origin, ...(context && { context }) })

const framed = ({ text, origin }: Prompt): string =>
  origin.kind === 'plugin' && !origin.asUser
    ? `A message from the ${origin.name} mod, not from the person:\n${text}`
    : text

/** A blocked prompt enters no conversation, so the person is shown it once more. */
const blockedText = (reason: string, { block, suppressOriginalPrompt }: ClassicResult, prompt: string): string =>
  block === undefined || suppressOriginalPrompt ? reason : `${reason}\n\nOriginal prompt: ${prompt}`

export class Prompts {
  /** Once input has ended, timers start no more turns. Once the session has, nothing does. */
  phase: 'open' | 'finishing' | 'ended' = 'open'
  /** Mods' prompts that have not entered, and whether each may enter a running turn. */
  readonly #waiting = new Map<QueuedPrompt, boolean>()
  readonly #waitingOf = new Map<string, number>()
  /** From subagents and background tasks. They enter the running turn, or else start one. */
  readonly #notifications = new Set<Notification>()

  constructor(
    private readonly loop: AgentLoop,
    private readonly queue: JobQueue,
    private readonly host: PromptsHost,
  ) {
    loop.context.kernel.trace.listen(() => this.#notifications.clear(), ['clear'])
  }

  /** A job for the queue. */
  async runTyped(text: string, origin: PromptOrigin, ticket?: Ticket, expansion?: Expansion): Promise<Outcome> {
    const cause = ticket ? Cause.promptedBy(ticket.class, ticket.counts) : Cause.perTurn('prompt')
    let finished: Promise<Outcome> | undefined
    let mentioned: Attachment[] = []
    const core = (passed: Prompt): MaybeAsync<PromptSubmitResult> => {
      if (finished) return { drop: 'this prompt has entered already' }
      if (!passed.text.trim()) return { drop: 'The prompt is empty.' }
      if (expansion && passed.text !== text) this.loop.context.kernel.trace.emit('notice', { text: NOT_REWRITTEN })
      const prompt = promptOf(expansion ? { ...passed, text } : passed)
      const entry = { prompt, entered: new SyncPromise<PromptSubmitResult>(), ticket, mentioned, expansion }
      finished = this.#runTurn(entry, cause)
      return entry.entered
    }
    try {
      this.host.renewId()
      await this.loop.conversation.readContext(cause)
      // Only the person's own words may pull a file in.
      if (!ticket && (origin.kind === 'composer' || origin.kind === 'sdk'))
        mentioned = await this.#mentionedIn(text, cause)
      const e = { text, wait: false, origin, ...(expansion && { command: expansion.command }) }
      const { drop } = await this.loop.context.kernel.raise('prompt.submit', e, { cause, core })
      return await (finished ?? this.#report(dropped(drop ?? '')))
    } finally {
      cause.close()
    }
  }

  readonly submitForMod: MethodOf<'prompt.submit'>['send'] = (e, call, proceed, { wait }) => {
    const refusing = REFUSING.find(event => call.isInside(event))
    if (refusing) throw deadlockError(refusing)
    const { name } = call.mod
    return proceed(e, passed => {
      if (this.phase === 'ended' || (this.phase === 'finishing' && call.cause.tick)) return ENDING
      if ((this.#waitingOf.get(name) ?? 0) >= MAX_WAITING)
        throw new Error(`a mod may have ${MAX_WAITING} prompts waiting`)
      const ticket = this.loop.context.ledger.admit(spenderOf(call))
      const entry = { prompt: promptOf(passed), entered: new SyncPromise<PromptSubmitResult>(), ticket }
      const count = (change: number): void => void this.#waitingOf.set(name, (this.#waitingOf.get(name) ?? 0) + change)
      const wouldDeadlock = this.queue.deadlockOf(call) !== undefined
      count(1)
      entry.entered.listen(
        () => count(-1),
        () => count(-1),
      )
      this.#waiting.set(entry, wait === false)
      call.onCancel(() => this.#waiting.delete(entry) && entry.entered.resolve({ drop: 'its mod was unloaded' }))
      this.queue.run(() => this.#runQueued(entry)).catch(entry.entered.reject)
      return wouldDeadlock ? entry.prompt : entry.entered
    })
  }

  /** A `classic.SessionStart` hook's `initialUserMessage`. It waits for the mods to start. */
  submitInitial(text: string, spender: Spender | undefined): void {
    void this.queue.run(async () => {
      await this.host.ready()
      if (this.phase === 'ended') return
      try {
        await this.runTyped(text, { kind: 'sdk' }, spender && this.loop.context.ledger.admit(spender))
      } catch (error) {
        if (!(error instanceof SpendRefused)) throw error
      }
    })
  }

  notify(notification: Notification): void {
    this.#notifications.add(notification)
    if (notification.startsNoTurn) return
    void this.queue.run(async () => {
      if (!this.#notifications.has(notification) || this.phase === 'ended') return
      const { text, origin, payer } = notification
      let ticket: Ticket | undefined
      try {
        ticket = payer && this.loop.context.ledger.admit(payer)
      } catch (error) {
        // It starts no turn then, and waits for one.
        if (error instanceof SpendRefused) return
        throw error
      }
      this.#notifications.delete(notification)
      await this.runTyped(text, { kind: origin.kind }, ticket)
    })
  }

  async #mentionedIn(text: string, cause: Cause): Promise<Attachment[]> {
    if (!/(^|\s)@\S/.test(text)) return []
    const { attachmentsFor } = await this.loop.context.kernel.scheduler.track(import('./mentions.ts'))
    return attachmentsFor(this.loop, text, cause)
  }

  async #runQueued(entry: QueuedPrompt): Promise<void> {
    if (!this.#waiting.delete(entry)) return
    if (this.phase === 'ended') return entry.entered.resolve(ENDING)
    this.host.renewId()
    const cause = Cause.promptedBy(entry.ticket?.class ?? 'unattended', entry.ticket?.counts)
    await this.#runTurn(entry, cause).finally(() => cause.close())
  }

  /** Adds a prompt to the conversation, unless a hook blocks it. Gives the reason if one does. */
  async #enter(
    { prompt, entered, mentioned = [], expansion }: QueuedPrompt,
    cause: Cause,
  ): Promise<string | undefined> {
    const { context, conversation } = this.loop
    const { text, origin } = prompt
    const heard = await raiseClassic(
      context,
      'UserPromptSubmit',
      { prompt: framed(prompt), ...(conversation.title && { session_title: conversation.title }) },
      { cause },
    )
    conversation.title = heard.sessionTitle ?? conversation.title
    const drop = heard.block ?? (heard.preventContinuation ? (heard.stopReason ?? '') : undefined)
    if (drop !== undefined) {
      entered.resolve({ drop })
      return blockedText(drop, heard, text)
    }
    const expanded = await expansion?.expand(cause)
    if (expanded && 'drop' in expanded) {
      entered.resolve({ drop: expanded.drop })
      return blockedText(expanded.drop, expanded.heard ?? {}, text)
    }
    context.emit({ kind: 'prompt', text, origin })
    await conversation.addPrompt(expansion?.text ?? framed(prompt), origin, cause)
    if (expanded?.body.trim()) {
      await conversation.append(
        { type: 'user', isMeta: true, content: [textBlock(expanded.body)] },
        'command',
        origin,
        cause,
      )
    }
    const notes = [
      ...(expanded?.notes ?? []),
      ...hookContext('prompt.submit', prompt.context),
      ...hookContext('UserPromptSubmit', heard.additionalContext),
    ]
    await conversation.attach([...mentioned, ...notes], cause)
    return undefined
  }

  async #runTurn(entry: QueuedPrompt, cause: Cause): Promise<Outcome> {
    const { prompt, entered, ticket } = entry
    const beforeStep = async (): Promise<void> => {
      await this.#enterNotifications(cause)
      await this.host.beforeStep(cause)
    }
    const running = this.loop.run({
      ...{ text: entry.expansion?.text ?? framed(prompt), origin: prompt.origin, cause, ticket },
      enter: () => this.#enter(entry, cause),
      onStarted: () => {
        entered.resolve(prompt)
        return beforeStep()
      },
      beforeNextStep: () => this.#enterWaiting(cause).then(beforeStep),
      observe: (event, raise) => this.queue.observe(event, raise),
    })
    return this.#report(await running.finally(() => entered.resolve({ drop: 'its turn did not start' })))
  }

  /** Lets in the prompts that do not wait for the turn to end. */
  async #enterWaiting(cause: Cause): Promise<void> {
    for (const [entry, mayEnter] of [...this.#waiting]) {
      if (!mayEnter || !this.#waiting.delete(entry)) continue
      await this.#enter(entry, cause)
      entry.entered.resolve(entry.prompt)
    }
  }

  async #enterNotifications(cause: Cause): Promise<void> {
    for (const notification of this.#notifications) {
      this.#notifications.delete(notification)
      const core = async (passed: Prompt): Promise<PromptSubmitResult> => {
        const drop = await this.#enter({ prompt: promptOf(passed), entered: new SyncPromise() }, cause)
        return drop === undefined ? promptOf(passed) : { drop }
      }
      const e = { text: notification.text, wait: false, origin: { kind: notification.origin.kind } }
      await this.loop.context.kernel.raise('prompt.submit', e, { cause, core })
    }
  }

  #report(outcome: Outcome): Outcome {
    this.loop.context.activity.noteAnswer()
    this.loop.context.emit({ kind: 'result', outcome })
    return outcome
  }
}

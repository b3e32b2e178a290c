import { modelIdOf } from '../api/models.ts'
import { messageOf } from '../base/errors.ts'
import { Cause } from '../kernel/cause.ts'
import type { Call } from '../kernel/chain/call.ts'
import type { Proceed } from '../kernel/chain/call-path.ts'
import { SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { CommandResult, Invocation } from '../nouns/commands.ts'
import type { AgentHost, Context } from './context.ts'
import { compact } from './conversation/compaction.ts'
import { type Appending, Conversation } from './conversation/conversation.ts'
import { listMessages, type MessagesQuery } from './conversation/history.ts'
import { reminder } from './conversation/instructions.ts'
import type { AgentEvent, Finished, PromptOrigin } from './events.ts'
import { type AgentOptions, DEFAULT_MODEL } from './options.ts'
import { Prompts } from './prompts.ts'
import { deadlockError, JobQueue } from './queue.ts'
import { serveCompletions } from './requests/completions.ts'
import { Ledger, type Spender, spenderOf } from './spending/ledger.ts'
import type { Usage } from './spending/usage.ts'
import { Toolbox } from './tools/toolbox.ts'

/** How long an aborted turn has to tell its hooks before the session ends. */
const WIND_DOWN_MS = 500

/** The session's input, its conversation with the model, and all that mods may ask of either. */
export class Agent {
  readonly model: string
  readonly ledger: Ledger
  readonly toolbox: Toolbox
  readonly #context: Context
  readonly #prompts: Prompts
  readonly #origin: PromptOrigin
  readonly #queue = new JobQueue()
  readonly #listeners = new Set<(event: AgentEvent) => void>()
  /** The mod whose `$.command.run` holds the queue. It pays if the command is `/compact`. */
  #commandCaller: Spender | undefined
  /** What the person's `/compact` has cost, until its result says so. */
  #compactUsage: Usage | undefined

  constructor(
    private readonly host: AgentHost,
    options: AgentOptions = {},
  ) {
    const { kernel, world, cwd, surface } = host
    this.model = modelIdOf(options.model ?? DEFAULT_MODEL, world.env)
    this.ledger = new Ledger(kernel, options)
    this.#origin = { kind: surface ? 'composer' : 'sdk' }
    this.#context = {
      ...{ kernel, world, cwd, options, ledger: this.ledger, isInteractive: surface !== null },
      sessionId: () => host.id,
      settings: () => host.settings,
      emit: event => this.#emit(event),
    }
    this.toolbox = new Toolbox(this.#context)
    this.#prompts = new Prompts(this.#context, this.#queue, this.toolbox, this.model)
    serveCompletions(this.#context, () => this.conversation)
    this.#serve()
    this.#addCommands()
    kernel.trace.listen(() => this.#clear(), ['clear'])
  }

  get conversation(): Conversation {
    return this.#prompts.conversation
  }

  /** A turn is running. */
  get isWorking(): boolean {
    return this.#prompts.turn !== undefined
  }

  /** Gives a way to stop listening. */
  listen(listener: (event: AgentEvent) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** A line from the person: a command or a prompt. It gives nothing if the session ends before the line's turn comes. */
  async submit(text: string): Promise<Finished | undefined> {
    const { host } = this
    await host.ready()
    const urgent = this.isWorking ? host.commands.parse(text) : undefined
    if (urgent?.command.immediate) return this.#runCommand(urgent)
    return this.#queue.run(async () => {
      // A job ahead of it, or a save, may have changed which commands there are.
      await host.ready()
      if (this.#prompts.phase === 'ended') return undefined
      const invocation = host.commands.parse(text)
      if (invocation) return this.#runCommand(invocation)
      const name = /^\/[\w:-]+(?=\s|$)/.exec(text)?.[0]
      const missing = name && host.commands.missing(name)
      if (missing) {
        const finished = { kind: 'command', name: name.slice(1), outcome: missing } as const
        this.#emit(finished)
        return finished
      }
      if (name) host.kernel.trace.emit('notice', { text: `no command is named ${name}, so it is sent as a prompt` })
      return { kind: 'result', outcome: await this.#prompts.runTyped(text, this.#origin) }
    })
  }

  interrupt(): void {
    this.#prompts.turn?.abort('person')
  }

  /** Input has ended. Runs what is queued, and the prompts that hooks add to it. */
  async finish(): Promise<void> {
    this.#prompts.phase = 'finishing'
    await this.#queue.drained()
  }

  /** Aborts the turn and drops what is queued. */
  async stop(): Promise<void> {
    this.#prompts.phase = 'ended'
    if (!this.#prompts.turn) return
    this.#prompts.turn.abort('other')
    const over = new SyncPromise<void>()
    const cancel = this.host.world.clock.after(WIND_DOWN_MS, over.resolve)
    void this.#queue.drained().then(over.resolve)
    await over
    cancel()
  }

  #emit(event: AgentEvent): void {
    for (const listener of this.#listeners) listener(event)
  }

  #clear(): void {
    this.#prompts.turn?.abort('other')
    this.#prompts.conversation = new Conversation(this.#context)
  }

  async #runCommand(invocation: Invocation): Promise<Finished> {
    const { command, args } = invocation
    const outcome = await this.host.commands.run(invocation, { ...this.#origin })
    if (command.mod) {
      const output = outcome.isTextDisplayOnly ? '' : outcome.shown
      const notes = [`The person ran a command: /${command.name} ${args}\n${output}`.trim(), ...(outcome.context ?? [])]
      const row = { type: 'user', isMeta: true, content: notes.map(reminder) } as const
      await this.conversation.append(row, 'command', this.#origin, Cause.unattended(`/${command.name}`))
    }
    const finished = {
      kind: 'command',
      name: command.name,
      outcome,
      ...(this.#compactUsage && { usage: this.#compactUsage }),
    } as const
    this.#compactUsage = undefined
    this.#emit(finished)
    return finished
  }

  #serve(): void {
    const { kernel, world } = this.host
    const startedAt = world.clock.now()
    kernel.serveUnchecked({
      'agent.list': () => [],
      'prompt.compose': (_, call) => this.conversation.prefix.compose(call.cause),
      'session.append': (e: Appending & { agentId?: string }) =>
        e.agentId === undefined ? this.conversation.note(e) : { deny: 'tickover runs no subagents' },
      'session.messages': (query: MessagesQuery) => listMessages(this.conversation.rows, query),
      'session.model': () => this.model,
      'session.turns': () => this.conversation.prompts,
      'session.usage': () => ({ startedAt, context: this.conversation.measure(this.model), rateLimits: [] }),
      'turn.abort': ({ turnId }: { turnId: string }) => {
        const { turn } = this.#prompts
        if (turn?.id !== turnId) throw new Error(`${turn ? `turn ${turn.id}` : 'no turn'} is running, not ${turnId}`)
        turn.abort('other')
      },
    })
    kernel.intercept({
      'prompt.compose': async (e: object, _, proceed) =>
        proceed({ ...this.conversation.prefix.composing(this.model, await this.toolbox.all()), ...e }),
      'command.run': (e: { command: string }, call, proceed) => this.#runForMod(e, call, proceed),
      'session.compact': ({ instructions }: { instructions?: string }, call, proceed) => {
        if (this.isWorking) throw new Error('a turn is running: call it from turn.complete')
        const request = { trigger: 'plugin', instructions, spender: spenderOf(call) } as const
        return this.#whenIdle(call, () => compact(this.#context, this.conversation, request, proceed))
      },
    })
  }

  #whenIdle<T>(call: Call, job: () => Promise<T>): Promise<T | undefined> {
    const holder = this.#queue.deadlockOf(call)
    if (holder) throw deadlockError(holder)
    return this.#queue.run(async () => (call.isCancelled ? undefined : job()))
  }

  #runForMod(e: { command: string }, call: Call, proceed: Proceed): unknown {
    const command = this.host.commands.find(e.command)
    if (!command) throw new Error(`no command named "/${e.command}" in this session`)
    const named = { ...e, command: command.name }
    if (command.immediate) return proceed(named)
    return this.#whenIdle(call, async () => {
      this.#commandCaller = spenderOf(call)
      try {
        return await proceed(named)
      } finally {
        this.#commandCaller = undefined
      }
    })
  }

  #addCommands(): void {
    const { commands } = this.host
    commands.addBuiltIn({
      name: 'spend',
      description: 'Show the model requests and tokens of each mod',
      immediate: true,
      run: () => ({ text: this.ledger.describe() }),
    })
    commands.addBuiltIn({
      name: 'compact',
      description: 'Replace the conversation with a summary of it',
      argumentHint: '[what to keep]',
      run: instructions => this.#compactByCommand(instructions),
    })
  }

  async #compactByCommand(instructions: string): Promise<CommandResult> {
    const spender = this.#commandCaller
    const cause = spender?.cause ?? Cause.perTurn('/compact')
    const onUsage = (usage: Usage): void => {
      if (!spender) this.#compactUsage = usage
    }
    try {
      const { skip } = await this.#prompts.compact({ trigger: 'manual', instructions, spender, onUsage }, cause)
      return { text: skip ?? 'Compacted.' }
    } catch (error) {
      return { text: `Not compacted: ${messageOf(error)}`, exitCode: 1 }
    } finally {
      if (!spender) cause.close()
    }
  }
}

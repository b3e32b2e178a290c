import type { ClassicOwnFields } from 'claude-code'
import { SyncPromise } from '../kernel/loop/sync-promise.ts'
import { Activity } from './activity.ts'
import { BackgroundTasks } from './background/tasks.ts'
import { type AgentHost, type Context, raiseClassic } from './context.ts'
import type { AgentEvent, Finished } from './events.ts'
import { AgentCommands } from './input/commands.ts'
import { Prompts } from './input/prompts.ts'
import { JobQueue } from './input/queue.ts'
import { SkillCommands } from './input/skill-commands.ts'
import { AgentLoop, type LoopSpec } from './loop/agent-loop.ts'
import { effortFor, startingModel } from './model-choice.ts'
import type { AgentOptions } from './options.ts'
import { Permissions } from './permissions/permissions.ts'
import { Plan } from './plan.ts'
import { Skills } from './skills/index.ts'
import { Ledger, spenderOf } from './spending/ledger.ts'
import { Meter } from './spending/meter.ts'
import { RegisteredAgents } from './subagents/registered.ts'
import type { Subagents } from './subagents/subagents.ts'
import { builtInTools, RegisteredTools } from './tools/sources.ts'

/** How long an aborted turn has to tell its hooks before the session ends. */
const WIND_DOWN_MS = 500

/** Owns a session's agent loops, and feeds its input to the main one. */
export class Agent {
  readonly context: Context
  /** By agent id. The main loop has none. */
  readonly loops = new Map<string | undefined, AgentLoop>()
  readonly main: AgentLoop
  readonly ledger: Ledger
  readonly meter: Meter
  readonly registeredTools = new RegisteredTools()
  readonly registeredAgents = new RegisteredAgents()
  /** Unset until `loadSubagents`. */
  subagents: Subagents | undefined
  readonly queue = new JobQueue(() => this.context.activity.hold())
  readonly background = new BackgroundTasks((notification, agentId) => {
    const owner = this.subagents?.get(agentId)
    if (owner?.isActive) owner.inbox.push(notification)
    else this.prompts.notify(notification)
  })
  readonly plan = new Plan()
  readonly prompts: Prompts
  readonly commands: AgentCommands
  /** Of the latest prompt or command. */
  promptId: string | undefined
  readonly #listeners = new Set<(event: AgentEvent) => void>()

  constructor(
    private readonly host: AgentHost,
    options: AgentOptions = {},
  ) {
    const { kernel, world, cwd, surface } = host
    const { tools: hostTools } = options
    const settings = () => host.settings
    const warn = (text: string): void => kernel.trace.emit('notice', { text })
    this.ledger = new Ledger(kernel, options)
    const notify = (e: ClassicOwnFields['Notification']): void => void raiseClassic(this.context, 'Notification', e, {})
    this.meter = new Meter(kernel, () => this.main.conversation.measure(this.main.model))
    const skills = new Skills(host, this.loops)
    this.context = {
      ...{ kernel, world, cwd, options, ledger: this.ledger, isInteractive: surface !== null, ids: {} },
      meter: this.meter,
      skills,
      effortFor: (model, chosen) => effortFor(host, model, chosen),
      folder: host.folder,
      askPerson: (question, call) => host.screen.askPerson(question, call),
      sessionId: () => host.id,
      promptId: () => this.promptId,
      model: () => this.main.model,
      effort: () => this.main.effort,
      permissions: () => this.main.permissions,
      settings,
      isAutoCompactOn: () => host.config.engineValue('autoCompact') === true,
      raiseStart: (e, cause) => host.raiseStart(e, cause),
      activity: new Activity(kernel, surface ? notify : undefined),
      transcriptPath: agentId => host.transcriptPath(agentId),
      background: this.background,
      plan: this.plan,
      payerOf: (call, agentId) => {
        if (call.caller) return spenderOf(call)
        const ticket = this.loops.get(agentId)?.turn?.ticket
        return ticket && { mod: ticket.mod, method: call.method, cause: call.cause }
      },
      emit: event => {
        for (const listener of this.#listeners) listener(event)
      },
    }
    const subagentTools = async () => (hostTools ? [] : (await this.loadSubagents()).offeredTools)
    this.main = this.addLoop({
      model: startingModel(host, options),
      toolSources: [
        hostTools ? () => hostTools : builtInTools(this.context),
        ...(hostTools ? [] : [skills.tools]),
        subagentTools,
        this.registeredTools.list,
      ],
      permissions: new Permissions(
        {
          files: world.files,
          cwd,
          home: world.machine.home,
          settings,
          warn,
          track: work => kernel.scheduler.track(work),
        },
        options,
      ),
    })
    this.prompts = new Prompts(this.main, this.queue, {
      ready: () => host.ready(),
      renewId: () => this.#renewPromptId(),
      beforeStep: async cause => (await this.loadSubagents()).offers.update(this.main, cause),
    })
    this.commands = new AgentCommands(this.main, this.queue, host.commands, new SkillCommands(this.main, this.prompts))
    kernel.trace.listen(() => this.#clear(), ['clear'])
  }

  /** The main loop is in a turn. */
  get isWorking(): boolean {
    return this.main.turn !== undefined
  }

  /** Something is running that `interrupt` would stop. */
  get canInterrupt(): boolean {
    return this.isWorking || Boolean(this.subagents?.isWorking)
  }

  /** Imported on first use, so that a command alone does not load them. */
  async loadSubagents(): Promise<Subagents> {
    if (this.subagents) return this.subagents
    const { Subagents } = await this.context.kernel.scheduler.track(import('./subagents/subagents.ts'))
    this.subagents ??= new Subagents(this)
    return this.subagents
  }

  /** From now until `/clear`, calls that name its id reach it. */
  addLoop(spec: LoopSpec): AgentLoop {
    const loop = new AgentLoop(this.context, spec)
    this.loops.set(loop.id, loop)
    return loop
  }

  /** Hears every loop. Gives a way to stop listening. */
  listen(listener: (event: AgentEvent) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** A line from the person: a command or a prompt. It gives nothing if the session ends before the line's turn comes. */
  async submit(text: string): Promise<Finished | undefined> {
    const { host, commands, prompts } = this
    const origin = { kind: host.surface ? 'composer' : 'sdk' } as const
    await host.ready()
    const urgent = this.isWorking ? host.commands.parse(text) : undefined
    if (urgent?.command.immediate) return commands.runTyped(urgent, origin)
    return this.queue.run(async () => {
      // A job ahead of it, or a save, may have changed which commands there are.
      await host.ready()
      if (prompts.phase === 'ended') return undefined
      const invocation = await host.commands.resolve(text)
      if (invocation) this.#renewPromptId()
      if (invocation) return commands.runTyped(invocation, origin)
      return commands.answerUnknown(text) ?? { kind: 'result', outcome: await prompts.runTyped(text, origin) }
    })
  }

  /** The person's Stop. */
  interrupt(): void {
    const { kernel, isInteractive } = this.context
    const { turn } = this.main
    const by = { source: 'user', via: isInteractive ? 'terminal' : 'client' } as const
    if ((turn || !isInteractive) && kernel.isHooked('session.stop')) {
      const core = () => ({ isTurnRunning: turn !== undefined })
      void kernel.raise('session.stop', { ...core(), ...by }, { core })
    }
    turn?.abort('person', { ...by, reason: 'stop' })
    this.subagents?.interrupt()
  }

  /** The hooks on `event` are asked again before each loop's next request. */
  invalidate(event: string): void {
    if (event === 'tool.list') this.main.tools.pool.invalidate()
    for (const { conversation } of this.loops.values()) conversation.invalidate(event)
  }

  /** Input has ended. Runs what is queued, the prompts that hooks add to it, and the subagents. */
  async finish(): Promise<void> {
    this.prompts.phase = 'finishing'
    await this.#settled()
  }

  /** Aborts every turn and drops what is queued. */
  async stop(): Promise<void> {
    this.prompts.phase = 'ended'
    this.context.activity.stop()
    this.background.stop()
    for (const { turn } of this.loops.values()) turn?.abort('other')
    if (!this.canInterrupt) return
    const over = new SyncPromise<void>()
    const cancel = this.host.world.clock.after(WIND_DOWN_MS, over.resolve)
    void this.#settled().then(over.resolve)
    await over
    cancel()
  }

  /** A task's end may queue a turn, and that turn may start another. */
  async #settled(): Promise<void> {
    do {
      await this.background.nextEnd
      await this.subagents?.settled()
      await this.queue.drained()
    } while (this.background.nextEnd || this.subagents?.isWorking)
  }

  #renewPromptId(): void {
    this.promptId = this.host.world.randomUUID()
  }

  #clear(): void {
    this.host.folder.path = this.host.cwd
    this.promptId = undefined
    this.plan.restore()
    this.background.stop()
    for (const loop of this.loops.values()) {
      loop.clear()
      if (loop !== this.main) this.loops.delete(loop.id)
    }
  }
}

// Starts, resumes and stops a session's subagents.

import type { AgentInfo, AgentSpawnInput, AgentSpawnResult } from 'claude-code'
import { modelIdOf } from '../../api/models.ts'
import { messageOf } from '../../base/errors.ts'
import { Cause } from '../../kernel/cause.ts'
import type { Call } from '../../kernel/chain/call.ts'
import { SyncPromise } from '../../kernel/loop/sync-promise.ts'
import type { TraceRecord } from '../../kernel/trace.ts'
import type { Agent } from '../agent.ts'
import type { TaskEnd, TaskOrigin } from '../background/tasks.ts'
import { modeOf } from '../context.ts'
import type { AgentLoop } from '../loop/agent-loop.ts'
import { SpendRefused, type Ticket } from '../spending/ledger.ts'
import type { Tool } from '../tools/tool.ts'
import { type AgentType, AgentTypes } from './agent-types.ts'
import { FORK } from './built-in-types.ts'
import { ModCalls } from './calls.ts'
import { agentLimits } from './limits.ts'
import { checkFolder, forkedRows, loopSpecOf } from './loop-spec.ts'
import { Messages } from './messages.ts'
import { Offers } from './offers.ts'
import { type Report, Subagent } from './subagent.ts'
import { subagentTools } from './tools.ts'

/** Who wants a run, and from which loop. */
export interface Requester extends TaskOrigin {
  /** Unset where a message came too late for the run before. */
  readonly call?: Call
  /** What a resumed subagent reads, where that is more than the prompt. */
  readonly text?: string
}

type Asked = Pick<AgentSpawnInput, 'prompt' | 'description' | 'background' | 'name' | 'model' | 'cwd' | 'resume'>

export interface Run {
  readonly subagent: Subagent
  readonly e: AgentSpawnInput
  readonly isBackground: boolean
  readonly report: Promise<Report>
}

/** How many finished subagents can still be read and resumed. */
const MAX_KEPT = 200

/** Parts of a definition that Claude Code acts on. */
const UNUSED_FIELDS = ['hooks', 'mcpServers', 'memory', 'skills'] as const

export class Subagents {
  readonly types: AgentTypes
  readonly offers: Offers
  readonly messages: Messages
  readonly calls = new ModCalls(this)
  readonly tools = subagentTools(this)
  readonly #all = new Map<string, Subagent>()
  readonly #work = new Set<Promise<unknown>>()

  constructor(readonly agent: Agent) {
    const { kernel } = agent.context
    this.types = new AgentTypes(agent)
    this.offers = new Offers(kernel, this.types)
    this.messages = new Messages(this)
    agent.listen(event => this.get(event.agentId)?.tally.hear(event))
    const count = (record: TraceRecord<'usage'>): void => {
      const subagent = this.get(record.agentId)
      subagent?.tally.count(record, subagent.loop.effort)
    }
    kernel.trace.listen(count, ['usage'])
    kernel.trace.listen(() => this.#all.clear(), ['clear'])
  }

  /** The main loop's tools for subagents. */
  get offeredTools(): Tool[] {
    const { agent, sendMessage, taskStop } = this.tools
    return [{ ...agent, description: `${agent.description}\n\n${this.offers.listing}` }, sendMessage, taskStop]
  }

  get isWorking(): boolean {
    return this.#work.size > 0
  }

  /** The session is busy, and a headless run goes on, until `work` is over. */
  track(work: Promise<unknown>): void {
    const release = this.agent.context.activity.hold()
    const forget = (): void => {
      this.#work.delete(tracked)
      release()
    }
    const tracked = work.then(forget, forget)
    this.#work.add(tracked)
  }

  async settled(): Promise<void> {
    while (this.isWorking) await Promise.all(this.#work)
  }

  /** The model hears of it with its next turn. */
  interrupt(): void {
    this.agent.background.stop(task => this.#all.has(task.id), true)
    for (const subagent of this.#active) this.stop(subagent)
  }

  get(id: string | undefined): Subagent | undefined {
    return id === undefined ? undefined : this.#all.get(id)
  }

  /** By id, or else the latest of that name. */
  find(address: string): Subagent | undefined {
    return this.get(address) ?? [...this.#all.values()].findLast(({ spec }) => spec.name === address)
  }

  list(): AgentInfo[] {
    return [...this.#all.values()].map(({ info }) => info)
  }

  get #active(): Subagent[] {
    return [...this.#all.values()].filter(({ isActive }) => isActive)
  }

  /** Its own subagents and shell commands stop with it. */
  stop({ spec, loop }: Subagent): void {
    loop.turn?.abort('other')
    this.agent.background.stop(task => task.agentId === spec.id)
  }

  /** Raises `agent.spawn`, and resolves once the subagent has started. It throws the reason why it did not. */
  async spawn(type: AgentType, asked: Asked, by: Requester): Promise<Run> {
    const { context, loops, main } = this.agent
    const { kernel } = context
    const { call, agentId, toolUseId } = by
    const parent = loops.get(agentId) ?? main
    const { depth } = agentLimits(context.world.env)
    if (!asked.resume && (this.get(agentId)?.depth ?? 0) >= depth)
      throw new Error(`Subagents nest at most ${depth} deep, so this one cannot start another.`)
    const e: AgentSpawnInput = {
      ...{ tool_use_id: toolUseId, ...asked, subagentType: type.name, provider: type.provider },
      ...{ parentModel: parent.model, ...(agentId !== undefined && { parentAgentId: agentId }) },
      ...{ permissionMode: modeOf(parent.context), fork: type.name === FORK.name },
    }
    let run: Run | undefined
    let failure: unknown
    const start = async (passed: AgentSpawnInput): Promise<AgentSpawnResult> => {
      try {
        if (run) return { deny: 'This subagent has started already.' }
        const chosen =
          e.resume || passed.subagentType === type.name ? type : await this.types.named(passed.subagentType)
        if (passed.cwd !== undefined && !e.resume) await checkFolder(parent, passed.cwd)
        const started = new SyncPromise<void>()
        run = this.#start(chosen, e.resume ? e : passed, parent, by, started.resolve)
        run.report.catch(started.reject)
        await started
        return { model: run.subagent.loop.model, agentId: run.subagent.spec.id }
      } catch (error) {
        failure = error
        return { deny: messageOf(error) }
      }
    }
    const options = { core: start, hooks: kernel.hooks.hearing('agent.spawn') }
    const { deny } = call?.caller
      ? ((await kernel.raiseWithin(call, 'agent.spawn', e, options)) as AgentSpawnResult)
      : await kernel.raise('agent.spawn', e, { core: start, ...(call && { cause: call.cause, signal: call.signal }) })
    if (run) return run
    if (failure instanceof SpendRefused) throw failure
    throw new Error(deny ?? 'An agent.spawn hook answered in place of the subagent, so none was started.')
  }

  #start(type: AgentType, e: AgentSpawnInput, parent: AgentLoop, by: Requester, onStarted: () => void): Run {
    const { context, prompts } = this.agent
    const { concurrent, isBackgroundEnabled } = agentLimits(context.world.env)
    by.call?.signal.throwIfAborted()
    if (prompts.phase === 'ended' || (prompts.phase === 'finishing' && by.call?.caller && by.call.cause.tick))
      throw new Error('The session is ending.')
    if (this.#active.length >= concurrent) throw new Error(`${concurrent} subagents are running, which is the limit.`)
    if (type.isolation) throw new Error(`${type.name} asks for isolation, and tickover makes no working copies.`)
    const resumed = this.get(e.resume?.agentId)
    if (e.resume && (!resumed || resumed.isActive)) throw new Error('That subagent cannot be resumed now.')

    const ticket = this.#admit(parent, by)
    const subagent = resumed ?? this.#add(type, e, parent, by)
    const isSpawnedByMod = by.call?.method === 'agent.spawn'
    const isBackground = Boolean(
      isSpawnedByMod || resumed || (isBackgroundEnabled && (e.background || type.background)),
    )
    // As with a mod's prompt, only the person's asking carries over, so a chain of subagents is soon unattended.
    const isAttended = ticket ? ticket.class === 'asked' : by.call?.cause.root.class !== 'unattended'
    const origin = isSpawnedByMod ? by.call?.mod.origin : by.call?.cause.root.origin
    const cause = Cause.forSubagent(
      isAttended,
      by.call?.caller ? ticket?.counts : (by.call ?? by.payer)?.cause.root.requests,
      origin,
    )
    const beforeStep = () => this.offers.update(subagent.loop, cause)
    const text = by.text ?? type.initialPrompt?.replaceAll('{{intent}}', () => e.prompt) ?? e.prompt
    const { id, description } = subagent.spec
    const about = { id, toolUseId: by.toolUseId, type: type.name, description }
    context.emit({ kind: 'subagent', ...about, prompt: e.prompt, isBackground })
    const report = subagent.run({ text, cause, ticket, isBackground, onStarted, beforeStep }).then(report => {
      context.emit({
        kind: 'subagent-end',
        ...about,
        status: report.status,
        text: report.error ?? report.text,
        isBackground,
      })
      return report
    })
    // The turn that its end starts is a further request of the same mod.
    const payer = by.payer && { ...by.payer, cause }
    const tells = !isSpawnedByMod && !context.options.playback?.isRecorded(id)
    if (isBackground) this.#detach(subagent, report, { ...by, payer }, tells)
    else this.#attach(subagent, report, by)
    return { subagent, e, isBackground, report }
  }

  /** A subagent of a loop that a mod pays for is one more step of that loop. */
  #admit({ turn }: AgentLoop, { call, payer }: Requester): Ticket | undefined {
    const { ledger } = this.agent
    if (!call || call.caller || !turn?.ticket) return payer && ledger.admit(payer)
    const refusal = ledger.refuseStep(turn.ticket, call.cause)
    if (refusal) throw new SpendRefused(refusal)
    return turn.ticket
  }

  #add(type: AgentType, e: AgentSpawnInput, parent: AgentLoop, { call, toolUseId }: Requester): Subagent {
    const { kernel, world, options } = this.agent.context
    const recorded = options.playback?.subagentOf(toolUseId)
    const id = recorded?.id ?? `a${world.randomUUID().replaceAll('-', '').slice(-16)}`
    const choice = e.fork ? undefined : (e.model ?? type.model ?? world.env.CLAUDE_CODE_SUBAGENT_MODEL)
    const model = recorded?.model ?? (choice && choice !== 'inherit' ? modelIdOf(choice, world.env) : parent.model)
    const loop = this.agent.addLoop(loopSpecOf(parent, type, { id, model, cwd: e.cwd }))
    if (e.fork) loop.conversation.restart(forkedRows(parent))
    const { description, name } = e
    const spec = { id, type, description, name, parent: this.get(parent.id), spawnedBy: call?.caller?.name }
    const subagent = new Subagent(spec, loop)
    this.#all.set(id, subagent)
    const unused = UNUSED_FIELDS.filter(field => type[field] !== undefined)
    if (unused.length > 0)
      kernel.trace.emit('notice', { text: `${type.name} runs without its ${unused.join(' and ')}` })
    const finished = [...this.#all.values()].filter(each => !each.isActive && each !== subagent)
    for (const { spec } of finished.slice(0, -MAX_KEPT)) {
      this.#all.delete(spec.id)
      this.agent.loops.delete(spec.id)
    }
    return subagent
  }

  /** The call waits for the report, and the subagent stops if the call does. */
  #attach(subagent: Subagent, report: Promise<Report>, { call }: Requester): void {
    const { parent } = subagent.spec
    const stop = (): void => this.stop(subagent)
    const release = (): void => {
      if (parent) parent.waitsFor--
      call?.signal.removeEventListener('abort', stop)
    }
    if (parent) parent.waitsFor++
    call?.signal.addEventListener('abort', stop)
    this.track(report.then(release, release).then(() => this.messages.resumeWithUnread(subagent)))
  }

  #detach(subagent: Subagent, report: Promise<Report>, { toolUseId, agentId, payer }: Requester, tells: boolean): void {
    const { id, description, type } = subagent.spec
    const end = this.agent.background.start({
      ...{ id, toolUseId, agentId, payer, outputFile: this.agent.context.transcriptPath(id) || undefined },
      about: { type: 'subagent', description, agent_type: type.name },
      stop: () => this.stop(subagent),
    })
    const delivered = report.then(
      report => {
        end(tells && !report.isConsumed ? taskEndOf(subagent, report) : undefined)
        this.messages.resumeWithUnread(subagent)
      },
      () => end(),
    )
    this.track(delivered)
  }
}

function taskEndOf({ spec, tally }: Subagent, { status, text, error, durationMs }: Report): TaskEnd {
  const ending = { completed: 'finished', failed: `failed: ${error}`, stopped: 'was stopped' }[status]
  return {
    status: status === 'stopped' ? 'killed' : status,
    summary: `Agent "${spec.description}" ${ending}`,
    ...(text && { result: text }),
    usage: { subagent_tokens: tally.latestTokens, tool_uses: tally.toolUses, duration_ms: Math.round(durationMs) },
  }
}

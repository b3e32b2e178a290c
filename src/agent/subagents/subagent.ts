// One subagent: its loop, its runs, and what it has used.

import type { AgentInfo, AgentReportInput, AgentTaskPhase } from 'claude-code'
import { factsOf } from '../../api/models.ts'
import type { Cause } from '../../kernel/cause.ts'
import { SyncPromise } from '../../kernel/loop/sync-promise.ts'
import type { Notification } from '../background/tasks.ts'
import { raiseClassic } from '../context.ts'
import type { Outcome } from '../events.ts'
import type { AgentLoop } from '../loop/agent-loop.ts'
import type { Ticket } from '../spending/ledger.ts'
import type { AgentType } from './agent-types.ts'
import { Tally } from './tally.ts'

export interface SubagentSpec {
  readonly id: string
  readonly type: AgentType
  readonly description: string
  readonly name: string | undefined
  readonly parent: Subagent | undefined
  /** The mod whose call started it. */
  readonly spawnedBy: string | undefined
}

export interface RunRequest {
  readonly text: string
  readonly cause: Cause
  readonly ticket: Ticket | undefined
  readonly isBackground: boolean
  onStarted(): void
  beforeStep(): Promise<void>
}

export interface Report {
  readonly status: AgentReportInput['status']
  /** As the `agent.report` hooks left it, or the reason of the one that consumed it. */
  readonly text: string
  readonly isConsumed: boolean
  /** Why it failed. */
  readonly error: string | undefined
  readonly durationMs: number
}

/** As in Claude Code, the first request waits no longer for `turn.start` hooks: one may be waiting for the spawn. */
const START_HOOKS_MS = 3000

const PHASES = { completed: 'completed', failed: 'failed', stopped: 'killed' } as const

export const framed = ({ text, origin }: Notification): string => {
  if (origin.kind === 'task-notification') return text
  const agent = origin.kind === 'coordinator' ? 'the main conversation' : 'another agent'
  return `A message from ${origin.plugin ? `the ${origin.plugin} mod` : agent}:\n${text}`
}

export class Subagent {
  readonly depth: number
  readonly tally: Tally
  /** Read between its steps. */
  readonly inbox: Notification[] = []
  phase: AgentTaskPhase = 'pending'
  /** How many foreground subagents of its own it is waiting for. */
  waitsFor = 0
  /** From the start of a run until its report has passed the hooks. */
  isActive = false
  readonly #startTime: number

  constructor(
    readonly spec: SubagentSpec,
    readonly loop: AgentLoop,
  ) {
    this.depth = (spec.parent?.depth ?? 0) + 1
    this.#startTime = loop.context.kernel.clock.now()
    this.tally = new Tally(loop.context.kernel.clock)
  }

  get info(): AgentInfo {
    const { id, type, description, name, parent, spawnedBy } = this.spec
    const { model, context } = this.loop
    const effort = type.effort as AgentInfo['effort']
    const optional = { name, parentId: parent?.spec.id, spawnedBy, effort }
    return {
      ...{ id, description, type: type.name, kind: 'local_agent', label: description, hasRow: true },
      ...Object.fromEntries(Object.entries(optional).filter(([, value]) => value !== undefined)),
      ...{ status: this.waitsFor > 0 ? 'waiting' : this.phase, taskStatus: this.phase, startTime: this.#startTime },
      ...{ cwd: context.folder.path, model, contextWindowSize: factsOf(model).window, ...this.tally.info },
    }
  }

  /** One turn, and its report. */
  async run(request: RunRequest): Promise<Report> {
    const { loop } = this
    const { text, cause, ticket } = request
    const origin = { kind: 'coordinator' } as const
    this.isActive = true
    this.phase = 'running'
    try {
      const outcome = await loop.run({
        ...{ text, origin, cause, ticket },
        // The prompt follows `SubagentStart`, and a note from a `turn.start` hook follows the prompt.
        enter: async () => void loop.conversation.holdNotes(),
        onStarted: async () => {
          const e = { agent_id: this.spec.id, agent_type: this.spec.type.name }
          const { additionalContext } = await raiseClassic(loop.context, 'SubagentStart', e, { cause })
          request.onStarted()
          await loop.conversation.addPrompt(text, origin, cause)
          await loop.conversation.appendContext(additionalContext, cause, 'SubagentStart')
          await request.beforeStep()
        },
        beforeNextStep: async () => {
          await request.beforeStep()
          await this.#readInbox(cause)
        },
        observe: async (event, raise) => await (event === 'turn.start' ? this.#briefly(raise()) : raise()),
      })
      return await this.#report(outcome, request)
    } finally {
      if (this.phase === 'running') this.phase = 'failed'
      this.isActive = false
      cause.close()
    }
  }

  /** Gives the message as the `session.receive` hooks leave it, unless one consumed it. */
  async #receive(delivery: Notification, cause: Cause): Promise<Notification | undefined> {
    const { text, origin } = delivery
    if (origin.kind === 'task-notification') return delivery
    let received: Notification | undefined
    const core = ({ text }: { text: string }) => {
      received = { ...delivery, text }
      return { text }
    }
    const e = { origin, text, agentId: this.spec.id }
    await this.loop.context.kernel.raise('session.receive', e, { cause, core })
    return received
  }

  async #readInbox(cause: Cause): Promise<void> {
    for (const delivery of this.inbox.splice(0)) {
      const received = await this.#receive(delivery, cause)
      if (received) await this.loop.conversation.addPrompt(framed(received), { kind: received.origin.kind }, cause)
    }
  }

  #briefly<T>(hooks: SyncPromise<T>): SyncPromise<T | undefined> {
    const over = new SyncPromise<T | undefined>()
    const cancel = this.loop.context.kernel.budgets.deadline(START_HOOKS_MS, () => over.resolve(undefined))
    over.listen(cancel, cancel)
    hooks.listen(over.resolve, over.reject)
    return over
  }

  async #report({ ending, text: said, durationMs }: Outcome, { cause, isBackground }: RunRequest): Promise<Report> {
    const { id, type, parent } = this.spec
    const status = ending === 'aborted' ? 'stopped' : ending === 'error' ? 'failed' : 'completed'
    const error = status === 'failed' ? said : undefined
    // As in Claude Code, hooks see a background task as running until they have had its report.
    if (!isBackground) this.phase = PHASES[status]
    const e: AgentReportInput = {
      ...{ agentId: id, ...(parent && { parentAgentId: parent.spec.id }), subagentType: type.name },
      ...{ status, provider: type.provider, text: error === undefined ? said : '' },
    }
    const core = ({ text }: AgentReportInput) => ({ text, review: 'off' as const })
    const { text = '', consumed } = await this.loop.context.kernel.raise('agent.report', e, { cause, core })
    this.phase = PHASES[status]
    return { status, text: consumed ?? text, isConsumed: consumed !== undefined, error, durationMs }
  }
}

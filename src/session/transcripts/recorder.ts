import type { SessionCost } from 'claude-code'
import type { MessageRow } from '../../agent/conversation/history.ts'
import type { AgentEvent } from '../../agent/events.ts'
import type { Fields } from '../../api/methods.ts'
import { REFERENCE_VERSION } from '../facts.ts'
import type { Session } from '../session.ts'
import { BOUNDARY, lineOf } from './format.ts'
import type { SavedSession } from './saved.ts'

const WORTH_KEEPING: readonly MessageRow['door'][] = ['prompt', 'note', 'notice']

/** Writes one conversation, and those of its subagents, as their rows come. */
export class Recorder {
  /** By agent id: the latest line of each file. */
  readonly #leaves = new Map<string | undefined, string>()
  readonly #written = new Set<string>()
  /** Until there is something to come back to, lines wait here. A run of commands alone leaves no file. */
  #waiting: (() => void)[] | undefined
  #branch: string | undefined
  #cost: SessionCost | undefined
  #plan: string

  constructor(
    private readonly session: Session,
    isWanted: boolean,
    saved?: SavedSession,
  ) {
    this.#plan = JSON.stringify(saved?.plan ?? session.agent.plan.saved)
    if (!isWanted) this.#waiting = []
    if (saved) this.#leaves.set(undefined, saved.leaf)
    for (const { uuid } of saved?.rows ?? []) this.#written.add(uuid)
  }

  hear(event: AgentEvent): void {
    const { agentId } = event
    if (event.kind === 'result') this.#branch = undefined
    if (event.kind !== 'row' && event.kind !== 'compacted') return
    const conversation = this.session.agent.loops.get(agentId)?.conversation
    if (!conversation) return
    if (event.kind === 'compacted') this.#addBoundary(event, conversation.rows)
    // A turn that `/clear` aborted may still add to the conversation that has gone.
    else if (conversation.rows.at(-1) === event.row) this.#addRow(event.row, agentId, conversation.prompts)
  }

  /** Notes what the session has cost, if that has changed. */
  saveCost(): void {
    const { cost, startedAt } = this.session.agent.meter
    if (!this.#leaves.has(undefined) || this.#waiting || cost === this.#cost) return
    this.#cost = cost
    const line = {
      ...{ type: 'cost-state', sessionId: this.session.id, startTime: startedAt },
      ...{ totalCostUSD: cost.usd, hasUnknownModelCost: cost.hasUnknownPrice === true },
    }
    this.session.world.transcripts.append(this.session.transcriptPath(), () => JSON.stringify(line))
  }

  /** Notes the model's task list, if that has changed. */
  savePlan(): void {
    const { saved } = this.session.agent.plan
    const plan = JSON.stringify(saved)
    if (this.#waiting || plan === this.#plan) return
    this.#plan = plan
    const line = JSON.stringify({ type: 'task-state', sessionId: this.session.id, ...saved })
    this.session.world.transcripts.append(this.session.transcriptPath(), () => line)
  }

  #addRow(row: MessageRow, agentId: string | undefined, turnIndex: number): void {
    const { door, uuid } = row
    if (this.#waiting && (row.type === 'assistant' || WORTH_KEEPING.includes(door))) this.#begin()
    // Ahead of the reply, so that the reply is the file's last line.
    if (row.type === 'assistant') this.saveCost()
    if (row.content[0]?.type === 'tool_result') this.savePlan()
    const isTyped = row.type === 'user' && (door === 'prompt' || door === 'command')
    const more = isTyped && { turnPosition: { turnIndex } }
    this.#add(uuid, agentId, () => ({ ...lineOf(row), ...more }))
  }

  /** Rows that the compaction kept are named and not written again, or their usage would count twice. */
  #addBoundary({ agentId, uuid, trigger, tokensBefore }: AgentEvent & { kind: 'compacted' }, all: MessageRow[]): void {
    const rows = [...all]
    const logicalParentUuid = this.#leaves.get(agentId)
    this.#add(uuid, agentId, () => ({
      ...{ parentUuid: null, logicalParentUuid, type: 'system', subtype: BOUNDARY, uuid },
      ...{ content: 'Conversation compacted', level: 'info', isMeta: false },
      compactMetadata: { trigger, preTokens: tokensBefore ?? 0, rowUuids: rows.map(row => row.uuid) },
    }))
    for (const [index, row] of rows.filter(row => !this.#written.has(row.uuid)).entries()) {
      const isSummary = index === 0 && row.type === 'user'
      this.#add(row.uuid, agentId, () => ({ ...lineOf(row), ...(isSummary && { isCompactSummary: true }) }))
    }
  }

  #begin(): void {
    const waiting = this.#waiting ?? []
    this.#waiting = undefined
    for (const write of waiting) write()
  }

  #add(uuid: string, agentId: string | undefined, fields: () => Fields): void {
    const { world, id: sessionId, cwd: root, folder } = this.session
    const cwd = folder.path
    const parentUuid = this.#leaves.get(agentId) ?? null
    const time = world.clock.now()
    this.#leaves.set(agentId, uuid)
    this.#written.add(uuid)
    const write = (): void => {
      this.#branch ??= world.transcripts.branchAt(cwd)
      const gitBranch = this.#branch
      world.transcripts.append(this.session.transcriptPath(agentId), () =>
        JSON.stringify({
          ...{ parentUuid, isSidechain: agentId !== undefined, agentId, ...fields() },
          ...{ timestamp: new Date(time).toISOString(), userType: 'external', cwd, sessionId },
          ...{ version: REFERENCE_VERSION, gitBranch, ...(parentUuid === null && { projectRoot: root }) },
        }),
      )
    }
    if (this.#waiting) this.#waiting.push(write)
    else write()
  }
}

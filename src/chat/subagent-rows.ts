import type { Agent } from '../agent/agent.ts'
import type { AgentEvent } from '../agent/events.ts'
import type { Details } from './looks.ts'
import type { ComponentContent } from './row.ts'
import type { Transcript, TranscriptRow } from './transcript.ts'

type Start = Extract<AgentEvent, { kind: 'subagent' }>

interface Run {
  readonly start: Start
  readonly row: TranscriptRow
  toolUses: number
}

/** One row for each subagent, which follows it. Its words are for its caller, and are not shown. */
export class SubagentRows {
  readonly #runs = new Map<string | undefined, Run>()

  constructor(
    private readonly transcript: Transcript,
    private readonly agent: Agent,
  ) {}

  hear(event: AgentEvent): void {
    if (event.kind === 'subagent') {
      const content = this.#content(event, 'running', {})
      const earlier = this.#runs.get(event.id)?.row
      const row = earlier ?? this.transcript.add(content, { isNote: true })
      earlier?.update(content)
      this.#runs.set(event.id, { start: event, row, toolUses: 0 })
    }
    const run = this.#runs.get(event.kind === 'subagent-end' ? event.id : event.agentId)
    if (!run) return
    if (event.kind === 'tool')
      run.row.update(this.#content(run.start, 'running', { toolUses: ++run.toolUses, doing: event }))
    if (event.kind === 'subagent-end')
      run.row.update(this.#content(run.start, event.status, { toolUses: run.toolUses }))
  }

  clear(): void {
    this.#runs.clear()
  }

  #content({ id, type, description }: Start, status: string, details: Details): ComponentContent {
    const agents = this.agent.subagents?.list() ?? []
    const rowIds = agents.filter(({ hasRow }) => hasRow).map(({ id }) => id)
    const known = agents.find(agent => agent.id === id)
    const props = { ...known, id, type, description, label: description, status, rowIds, isHidden: false }
    return { component: 'AgentRow', requestId: id, props, details }
  }
}

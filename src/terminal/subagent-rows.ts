import type { AgentEvent } from '../agent/events.ts'
import type { Rows } from './rows.ts'
import type { Transcript, TranscriptEntry } from './transcript.ts'

/** One row for each run of a subagent, which follows it. Its words are for its caller, and are not shown. */
export class SubagentRows {
  readonly #running = new Map<string | undefined, { entry: TranscriptEntry; title: string; toolUses: number }>()

  constructor(
    private readonly transcript: Transcript,
    private readonly rows: Rows,
  ) {}

  hear(event: AgentEvent): void {
    const { transcript, rows } = this
    if (event.kind === 'subagent') {
      const title = `${event.type}: ${event.description}`
      const entry = transcript.add(rows.subagent(title, 'running', 0), { isNote: true })
      this.#running.set(event.id, { entry, title, toolUses: 0 })
    }
    const run = this.#running.get(event.kind === 'subagent-end' ? event.id : event.agentId)
    if (!run) return
    if (event.kind === 'tool') transcript.replace(run.entry, rows.subagent(run.title, 'running', ++run.toolUses, event))
    if (event.kind !== 'subagent-end') return
    transcript.replace(run.entry, rows.subagent(run.title, event.status, run.toolUses))
    this.#running.delete(event.id)
  }
}

import { summaryOf } from '../agent/background/tasks.ts'
import { type MessageRow, summarize } from '../agent/conversation/history.ts'
import type { AgentEvent } from '../agent/events.ts'
import type { Rows } from './rows.ts'
import { SubagentRows } from './subagent-rows.ts'
import type { Transcript, TranscriptEntry } from './transcript.ts'

/** Writes the turns into the transcript as they happen. */
export class Conversation {
  /** When the running turn began. */
  workingSince: number | undefined
  #reply: { readonly entry: TranscriptEntry; text: string } | undefined
  #hasReplied = false
  readonly #tools = new Map<string, TranscriptEntry>()
  readonly #subagents: SubagentRows

  constructor(
    private readonly transcript: Transcript,
    private readonly rows: Rows,
  ) {
    this.#subagents = new SubagentRows(transcript, rows)
  }

  /** Shows a resumed conversation. */
  replay(saved: readonly MessageRow[]): void {
    const { transcript, rows } = this
    const spoken = saved.filter(row => row.type !== 'system' && !row.isMeta)
    for (const { role, text, toolUses } of summarize(spoken, saved)) {
      if (text) transcript.add(role === 'user' ? rows.prompt(text, undefined) : rows.reply(text))
      for (const { tool, input, text = '', isError = false } of toolUses)
        transcript.add(rows.tool({ tool, input, outcome: { text, isError } }))
    }
  }

  hear(event: AgentEvent): void {
    const { transcript, rows } = this
    if (event.agentId !== undefined || event.kind === 'subagent' || event.kind === 'subagent-end') {
      this.#subagents.hear(event)
      return
    }
    if (event.kind === 'text') {
      this.#stream(event.text)
      return
    }
    if (event.kind === 'command') return
    this.#reply = undefined
    switch (event.kind) {
      case 'prompt':
        // The rest of a notification is for the model.
        if (event.origin.kind === 'task-notification') transcript.add(rows.note(summaryOf(event.text)))
        else transcript.add(rows.prompt(event.text, event.origin.kind === 'plugin' ? event.origin.name : undefined))
        break
      case 'turn':
        this.workingSince = Date.now()
        break
      case 'tool':
        this.#hasReplied = false
        this.#tools.set(event.id, transcript.add(rows.tool(event)))
        break
      case 'tool-result': {
        const row = rows.tool({ ...event, outcome: event })
        transcript.replace(this.#tools.get(event.id) ?? transcript.add(row), row)
        this.#tools.delete(event.id)
        break
      }
      case 'compacted':
        transcript.add(rows.note('The conversation was compacted.'))
        break
      case 'result': {
        const { ending, text, note, isError, isAborted } = event.outcome
        if (isAborted) transcript.add(rows.note('Interrupted.'))
        else if (ending !== 'answer') transcript.attach(rows.output(text, isError))
        else if (!this.#hasReplied && text) transcript.add(rows.reply(text))
        if (note) transcript.add(rows.note(note))
        this.workingSince = undefined
        this.#hasReplied = false
      }
    }
  }

  #stream(text: string): void {
    this.#reply ??= { entry: this.transcript.add(() => []), text: '' }
    this.#reply.text += text
    this.#hasReplied = true
    this.transcript.replace(this.#reply.entry, this.rows.reply(this.#reply.text))
  }
}

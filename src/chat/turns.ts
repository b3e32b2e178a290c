import type { PromptOrigin, RenderPropsOf, ToolGroupCall } from 'claude-code'
import { summaryOf, taskOf } from '../agent/background/tasks.ts'
import { INTERRUPTED, type MessageRow, summarize } from '../agent/conversation/history.ts'
import type { AgentEvent, Outcome, ToolUse } from '../agent/events.ts'
import type { Display } from '../ui/display.ts'
import { noteLook, outputLook } from './looks.ts'
import type { ComponentContent } from './row.ts'
import type { Transcript, TranscriptRow } from './transcript.ts'

type ToolEnd = ToolUse & { readonly text: string; readonly isError: boolean; readonly result: unknown }

interface Group {
  readonly row: TranscriptRow
  readonly requestId: string
  readonly calls: Map<string, ToolGroupCall>
}

/** The calls that fold into one `ToolGroup`, where a mod hooks that. */
const FOLDED = ['Read', 'Grep', 'Glob']

export function site<C extends keyof RenderPropsOf>(
  component: C,
  requestId: string,
  props: RenderPropsOf[C],
  details?: ComponentContent['details'],
): ComponentContent {
  return { component, requestId, props, ...(details && { details }) }
}

function callOf({ id, tool, input }: ToolUse, end?: ToolEnd): ToolGroupCall & { tool_use_id: string } {
  const call = { tool_use_id: id, tool, input, isRunning: !end, isErrored: end?.isError ?? false }
  if (!end) return { ...call, isInterrupted: false }
  const output = end.isError ? end.text : (end.result ?? end.text)
  return { ...call, isInterrupted: end.isError && end.text === INTERRUPTED, output }
}

/** Writes the main conversation's turns and commands into the transcript as they happen. */
export class TurnRows {
  #lastId = 0
  #reply: { readonly row: TranscriptRow; readonly id: string; text: string } | undefined
  /** Shown before they were stored, so their hooks do not know them by their `uuid` yet. */
  readonly #unstored = new Map<MessageRow['type'], TranscriptRow>()
  /** A reply that was stored before it was shown. */
  #storedReplyId: string | undefined
  #hasReplied = false
  #group: Group | undefined
  readonly #running = new Map<string, TranscriptRow | Group>()
  /** Commands that are on the screen and have not finished, by name. */
  readonly #echoes = new Map<string, TranscriptRow>()

  constructor(
    private readonly transcript: Transcript,
    private readonly display: Display,
  ) {}

  /** Shows a resumed conversation. */
  replay(saved: readonly MessageRow[]): void {
    const spoken = saved.filter(row => row.type !== 'system' && !row.isMeta)
    for (const [index, { role, text, toolUses }] of summarize(spoken, saved).entries()) {
      const { uuid } = spoken[index] as MessageRow
      if (text) this.#endGroup()
      if (text && role === 'user') this.#prompt(text, { kind: 'unclassified' }, uuid)
      else if (text) this.transcript.add(this.#replyOf(uuid, text))
      for (const { tool_use_id: id, tool, input, text = '', isError = false, result } of toolUses) {
        this.#startTool({ id, tool, input })
        this.#endTool({ id, tool, input, text, isError, result })
      }
    }
    this.#endGroup()
  }

  /** Shows a line at once. The output of the command that it names will go under it. */
  echo(line: string, command?: string): TranscriptRow {
    const row = this.#prompt(line, { kind: 'composer' })
    if (command !== undefined) this.#echoes.set(command, row)
    return row
  }

  hear(event: AgentEvent): void {
    if (event.kind === 'text') this.#stream(event.text)
    else if (event.kind === 'command') this.#command(event)
    else this.#reply = undefined
    if (event.kind === 'text' || event.kind === 'prompt' || event.kind === 'result') this.#endGroup()
    if (event.kind === 'prompt') this.#unstored.set('user', this.#prompt(event.text, event.origin))
    else if (event.kind === 'row') this.#store(event.row)
    else if (event.kind === 'tool') this.#startTool(event)
    else if (event.kind === 'tool-result') this.#endTool(event)
    else if (event.kind === 'compacted') this.#say('The conversation was compacted.')
    else if (event.kind === 'result') this.#endTurn(event.outcome)
  }

  #newId(): string {
    return `message-${++this.#lastId}`
  }

  /** Mods match a message's `requestId` to the `uuid` that `session.append` gave them. */
  #store({ type, uuid, isMeta, content }: MessageRow): void {
    if (isMeta || !content.some(block => block.type === 'text')) return
    const row = this.#unstored.get(type)
    this.#unstored.delete(type)
    if (row) row.update({ ...(row.content as ComponentContent), requestId: uuid })
    else if (type === 'assistant' && !this.#hasReplied) this.#storedReplyId = uuid
  }

  #say(text: string): void {
    this.transcript.add(() => noteLook(text))
  }

  #prompt(text: string, origin: PromptOrigin, id = this.#newId()): TranscriptRow {
    // The rest of a notification is for the model.
    const said = origin.kind === 'task-notification' ? { text: summaryOf(text), task: taskOf(text) } : { text }
    return this.transcript.add(site('UserMessage', id, { ...said, origin, isExpanded: false }))
  }

  #replyOf(id: string, text: string): ComponentContent {
    return site('AssistantMessage', id, { text, isFirstOfReply: true })
  }

  #stream(piece: string): void {
    this.#hasReplied = true
    if (this.#reply) {
      this.#reply.text += piece
      this.#reply.row.update(this.#replyOf(this.#reply.id, this.#reply.text))
    } else {
      const id = this.#storedReplyId ?? this.#newId()
      this.#reply = { id, text: piece, row: this.transcript.add(this.#replyOf(id, piece)) }
      if (!this.#storedReplyId) this.#unstored.set('assistant', this.#reply.row)
      this.#storedReplyId = undefined
    }
  }

  #command({ name, args = '', outcome }: Extract<AgentEvent, { kind: 'command' }>): void {
    const echo = this.#echoes.get(name) ?? this.echo(`/${name} ${args}`.trim())
    const props = { command: name, args, text: outcome.shown, isErrored: Boolean(outcome.exitCode) }
    this.#echoes.delete(name)
    if (outcome.shown) this.transcript.attach(site('CommandOutput', this.#newId(), props), echo)
  }

  #startTool(use: ToolUse): void {
    this.#hasReplied = false
    if (FOLDED.includes(use.tool) && this.display.hears('ToolGroup')) {
      this.#group ??= { requestId: use.id, calls: new Map(), row: this.transcript.add(() => noteLook('')) }
      this.#group.calls.set(use.id, callOf(use))
      this.#running.set(use.id, this.#group)
      this.#updateGroup(this.#group)
    } else {
      this.#endGroup()
      this.#running.set(use.id, this.transcript.add(site('ToolUse', use.id, { ...callOf(use), isExpanded: false })))
    }
  }

  #endTool(end: ToolEnd): void {
    if (!this.#running.has(end.id)) this.#startTool(end)
    const running = this.#running.get(end.id) as TranscriptRow | Group
    const call = callOf(end, end)
    this.#running.delete(end.id)
    if ('calls' in running) {
      running.calls.set(end.id, call)
      this.#updateGroup(running)
      return
    }
    const result = {
      tool_use_id: end.id,
      tool: end.tool,
      output: call.output,
      isErrored: end.isError,
      isExpanded: false,
    }
    running.update(site('ToolUse', end.id, { ...call, isExpanded: false }))
    this.transcript.attach(site('ToolResult', end.id, result, { resultText: end.text }), running)
  }

  #updateGroup(group: Group): void {
    const calls = [...group.calls.values()]
    const isCallsOnly = !calls.some(call => call.isErrored)
    const props = { calls, isActive: group === this.#group, isExpanded: false, isCallsOnly }
    group.row.update(site('ToolGroup', group.requestId, props))
  }

  #endGroup(): void {
    const group = this.#group
    this.#group = undefined
    if (group) this.#updateGroup(group)
  }

  #endTurn({ ending, text, note, isError, isAborted, durationMs }: Outcome): void {
    const { transcript } = this
    if (isAborted) this.#say('Interrupted.')
    else if (ending !== 'answer') transcript.attach(() => outputLook(text, isError))
    else if (!this.#hasReplied && text) transcript.add(this.#replyOf(this.#newId(), text))
    if (note) this.#say(note)
    if (ending === 'answer' && !isAborted)
      transcript.add(site('TurnDuration', this.#newId(), { word: 'Worked', durationMs, isExpanded: false }))
    this.#unstored.clear()
    this.#storedReplyId = undefined
    this.#hasReplied = false
  }
}

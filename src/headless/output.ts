// The three output formats. The JSON ones keep Claude Code's field names, so that what reads its output reads ours.

import type { AgentEvent, Finished, Outcome } from '../agent/events.ts'
import { sumUsage } from '../agent/spending/usage.ts'
import type { Fields } from '../api/methods.ts'
import { printable } from '../base/text.ts'
import type { Session } from '../session/session.ts'
import { Outlet } from './outlet.ts'

export type OutputFormat = 'text' | 'json' | 'stream-json'

export interface Output {
  /** Once the mods have started. */
  open?(): Promise<void>
  hear(event: AgentEvent): void
  /** A mod's log line, status or toast, or a remark about a mod. */
  show?(kind: 'log' | 'status' | 'toast', plugin: string | undefined, text: string | undefined): void
  /** The answer to a `control_request`. */
  respond?(response: Fields): void
  /** Resolves when the reader is ready for more. */
  room?(): Promise<void>
  close?(): void
}

export const isFinished = (event: AgentEvent): event is Finished => event.kind === 'result' || event.kind === 'command'

export const exitCodeOf = ({ kind, outcome }: Finished): number =>
  kind === 'command' ? (outcome.exitCode ?? 0) : Number(outcome.isError || outcome.isAborted)

const textOf = ({ kind, outcome }: Finished): string => (kind === 'command' ? outcome.shown : outcome.text)

const SUBTYPES: Partial<Record<Outcome['ending'], string>> = {
  'max-turns': 'error_max_turns',
  aborted: 'error_during_execution',
}

function resultOf(session: Session, finished: Finished): Fields {
  const turn = finished.kind === 'result' ? finished.outcome : undefined
  const denials = turn?.denials ?? []
  return {
    type: 'result',
    subtype: (turn && SUBTYPES[turn.ending]) ?? 'success',
    is_error: finished.kind === 'command' ? Boolean(finished.outcome.isMissing) : exitCodeOf(finished) !== 0,
    result: textOf(finished),
    num_turns: turn?.steps ?? 0,
    stop_reason: turn?.stopReason ?? null,
    duration_ms: Math.round(turn?.durationMs ?? 0),
    session_id: session.id,
    usage: (finished.kind === 'command' ? finished.usage : finished.outcome.usage) ?? sumUsage(),
    permission_denials: denials.map(({ id, tool, input }) => ({ tool_name: tool, tool_use_id: id, tool_input: input })),
    total_cost_usd: session.agent.meter.cost.usd,
    has_unknown_price: session.agent.meter.cost.hasUnknownPrice,
    spend: session.agent.ledger.totals(),
    model_script: session.world.model?.scriptName,
  }
}

function textOutput(stdout: Outlet): Output {
  let hasPrinted = false
  return {
    hear(event) {
      const text = isFinished(event) ? textOf(event) : ''
      if (text === '') return
      stdout.write(`${hasPrinted ? '\n' : ''}${printable(text).replace(/\n$/, '')}`)
      hasPrinted = true
    },
  }
}

/** One object, for the last thing that finished. It is printed at the end, so that it counts all spending. */
function jsonOutput(stdout: Outlet, session: Session): Output {
  let last: Finished | undefined
  return {
    hear(event) {
      if (isFinished(event)) last = event
    },
    close: () => last && stdout.write(JSON.stringify(resultOf(session, last))),
  }
}

const uiLine = (session: Session, kind: string, plugin: string | undefined, text: string | undefined): string =>
  JSON.stringify({ type: 'system', subtype: `ui_${kind}`, plugin, text, session_id: session.id })

function taskLine(event: Extract<AgentEvent, { kind: 'subagent' | 'subagent-end' | 'task' }>): Fields {
  const task = { type: 'system', task_id: event.id, tool_use_id: event.toolUseId }
  if (event.kind === 'task') {
    const { end, description } = event
    if (!end) return { ...task, subtype: 'task_started', task_type: 'local_bash', description, is_backgrounded: true }
    const status = end.status === 'killed' ? 'stopped' : end.status
    return { ...task, subtype: 'task_notification', status, summary: end.summary }
  }
  if (event.kind === 'subagent-end')
    return { ...task, subtype: 'task_notification', status: event.status, summary: event.text }
  const { description, prompt, type: subagent_type, isBackground: is_backgrounded } = event
  return {
    ...task,
    subtype: 'task_started',
    task_type: 'local_agent',
    description,
    subagent_type,
    is_backgrounded,
    prompt,
  }
}

function streamOutput(stdout: Outlet, session: Session): Output {
  const { agent, world, kernel } = session
  const print = (line: Fields): void => stdout.write(JSON.stringify(line))
  const send = (line: Fields): void => print({ ...line, session_id: session.id })
  const say = (role: string, content: unknown, more?: Fields): void =>
    send({ type: role, message: { role, content }, parent_tool_use_id: null, ...more })
  /** By agent id, the tool call that started it. */
  const parents = new Map<string | undefined, string>()
  kernel.trace.listen(() => send({ type: 'conversation_reset' }), ['clear'])
  return {
    async open() {
      await session.commands.discover()
      send({
        ...{ type: 'system', subtype: 'init', cwd: session.cwd, model: agent.main.model },
        model_script: world.model?.scriptName,
        permissionMode: agent.main.permissions.mode,
        tools: (await agent.main.tools.all()).map(tool => tool.name),
        slash_commands: session.commands.list().map(command => command.name),
        plugins: kernel.mods.map(({ name, slot }) => ({ name, path: slot.plugin?.root })),
      })
    },
    hear(event) {
      if (event.kind === 'row') {
        const { type, content, uuid, result } = event.row
        const parent = event.agentId && { parent_tool_use_id: parents.get(event.agentId), agent_id: event.agentId }
        if (type === 'assistant' || content[0]?.type === 'tool_result')
          say(type, content, { uuid, tool_use_result: result, ...parent })
      }
      if (event.kind === 'subagent') parents.set(event.id, event.toolUseId)
      if (event.kind === 'subagent' || event.kind === 'subagent-end' || event.kind === 'task') send(taskLine(event))
      if (event.kind === 'compacted' && !event.agentId) send({ type: 'system', subtype: 'compact_boundary' })
      if (event.kind === 'command' && event.outcome.shown)
        say('assistant', [{ type: 'text', text: event.outcome.shown }])
      if (isFinished(event)) print(resultOf(session, event))
    },
    show: (kind, plugin, text) => stdout.offer(uiLine(session, kind, plugin, text)),
    room: () => stdout.room(),
    respond: response => print({ type: 'control_response', response }),
  }
}

export function outputOf(format: OutputFormat, session: Session): Output {
  const stdout = new Outlet(process.stdout, gap => uiLine(session, 'log', undefined, gap))
  return { text: textOutput, json: jsonOutput, 'stream-json': streamOutput }[format](stdout, session)
}

// A transcript's lines, as the things that happened in one conversation. Nothing about a line is taken on trust.

import type { PromptOrigin } from 'claude-code'
import { INTERRUPT_NOTE } from '../../agent/conversation/history.ts'
import { maxUsage, sumUsage, type Usage } from '../../agent/spending/usage.ts'
import { isRecord, recordOf } from '../../api/checks.ts'
import type { Fields } from '../../api/methods.ts'
import { textOf } from '../../base/text.ts'
import { BOUNDARY, SYNTHETIC_MODEL } from '../../session/transcripts/format.ts'

export type Lines = Iterable<Fields> | AsyncIterable<Fields>

export interface RecordedResult {
  readonly at: number
  /** What the model read. */
  readonly content: string | Fields[]
  readonly isError: boolean
  /** What hooks heard. A subagent's lines leave it out. */
  readonly result: unknown
}

export interface RecordedCall {
  readonly id: string
  readonly name: string
  readonly input: Fields
  /** Unset where the session ended first. */
  outcome?: RecordedResult
  /** The lines of its subagent, where a release kept them in the main file. */
  sidechain?: Fields[]
}

/** One reply, and the results of its calls. */
export interface Step {
  readonly kind: 'step'
  readonly id: unknown
  at: number
  readonly model: string | undefined
  readonly content: Fields[]
  readonly calls: RecordedCall[]
  usage: Usage
  stopReason: string | undefined
  /** Whether the request was cached for an hour. */
  isCachedLong: boolean
  /** Set where the request failed. */
  readonly error?: { readonly text: string; readonly status: number | null }
}

export interface Prompt {
  /** One that is `queued` entered a running turn. */
  readonly kind: 'prompt' | 'queued'
  readonly at: number
  readonly text: string
  readonly origin: PromptOrigin
}

export interface Compaction {
  readonly kind: 'compaction'
  readonly at: number
  readonly trigger: 'auto' | 'manual'
  readonly tokensAfter: number
  summary?: string
  instructions?: string
}

interface Command {
  readonly kind: 'command'
  readonly at: number
  /** As it was typed. */
  readonly text: string
}

export type Entry = Step | Prompt | Compaction | Command | { readonly kind: 'interrupt'; readonly at: number }

const INTERRUPTION = '[Request interrupted by user'
/** What a command or a `!` line printed, and the `!` line itself. None starts a turn. */
const NO_PROMPT = /^<(local-command-\w+|bash-(input|stdout|stderr)|user-memory-input)>/

export const stringOf = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined)
const countOf = (value: unknown): number => (typeof value === 'number' && value > 0 ? value : 0)

/** NaN for a line with no time. */
export const timeOf = ({ timestamp }: Fields): number => Date.parse(stringOf(timestamp) ?? '')

export const isMessage = ({ type, message }: Fields): boolean =>
  (type === 'user' || type === 'assistant') && isRecord(message)

export const wordsOf = ({ message }: Fields): string => textOf(recordOf(message).content)

export function modelOf({ requestedModel, message }: Fields): string | undefined {
  const { model } = recordOf(message)
  return model === SYNTHETIC_MODEL ? undefined : (stringOf(requestedModel) ?? stringOf(model))
}

/** The line that was typed, where this text stands for a command. */
export function commandIn(text: string): string | undefined {
  const name = /^\s*<command-(name|message)>/.test(text) && /<command-name>\/?([^<\s]+)/.exec(text)?.[1]
  return name ? `/${name} ${/<command-args>(.*)<\/command-args>/s.exec(text)?.[1] ?? ''}`.trim() : undefined
}

function blocksOf({ message }: Fields): Fields[] {
  const { content } = recordOf(message)
  return Array.isArray(content) ? content.filter(isRecord) : [{ type: 'text', text: content }]
}

function originOf({ origin, promptSource }: Fields, text: string): PromptOrigin {
  const { kind, name } = recordOf(origin)
  if (kind === 'task-notification' || text.startsWith('<task-notification>')) return { kind: 'task-notification' }
  if (kind === 'plugin') return { kind, name: String(name), asUser: true }
  return { kind: promptSource === 'sdk' ? 'sdk' : 'composer' }
}

function stepOf(line: Fields, at: number): Step {
  const error = { text: wordsOf(line).replace(/^API Error:? */, ''), status: countOf(line.apiErrorStatus) || null }
  return {
    ...{ kind: 'step', id: recordOf(line.message).id, at, model: modelOf(line), content: [], calls: [] },
    ...{ usage: sumUsage(), stopReason: undefined, isCachedLong: false },
    ...(line.isApiErrorMessage === true && { error }),
  }
}

/** Each line of a reply repeats its usage, as far as it had been counted. */
function addBlocks(step: Step, line: Fields, at: number): void {
  const { usage, stop_reason } = recordOf(line.message)
  const counts = recordOf(usage)
  step.usage = maxUsage(step.usage, Object.fromEntries(Object.entries(counts).map(([key, n]) => [key, countOf(n)])))
  step.isCachedLong ||= countOf(recordOf(counts.cache_creation).ephemeral_1h_input_tokens) > 0
  step.stopReason = stringOf(stop_reason) ?? step.stopReason
  // A tool may start, and even end, while the rest of the reply is still coming.
  if (step.calls.length === 0) step.at = at
  for (const block of blocksOf(line)) {
    const { type, id, name, text, thinking } = block
    if ((type === 'text' && stringOf(text)) || (type === 'thinking' && typeof thinking === 'string'))
      step.content.push(block)
    if (type !== 'tool_use' || typeof id !== 'string' || typeof name !== 'string') continue
    if (step.calls.some(call => call.id === id)) continue
    const call = { id, name: name === 'Task' ? 'Agent' : name, input: recordOf(block.input) }
    step.content.push({ type, ...call })
    step.calls.push(call)
  }
}

/** Says whether the line held any. */
function addResults(step: Step | undefined, line: Fields, at: number): boolean {
  const results = blocksOf(line).filter(({ type }) => type === 'tool_result')
  for (const { tool_use_id, content, is_error } of results) {
    const call = step?.calls.find(({ id }) => id === tool_use_id)
    if (!call) continue
    const read = Array.isArray(content) ? content.filter(isRecord) : textOf(content)
    const result = results.length === 1 ? line.toolUseResult : undefined
    call.outcome ??= { at, content: read, isError: is_error === true, result }
  }
  return results.length > 0
}

/** A subagent's first line repeats the prompt of its call, and each later one names the line before. */
function addToSidechain({ calls }: Step, line: Fields): void {
  const { agentId, parentUuid } = line
  const follows = ({ sidechain }: RecordedCall) =>
    agentId ? sidechain?.[0]?.agentId === agentId : parentUuid && sidechain?.findLast(({ uuid }) => uuid === parentUuid)
  const starts = ({ name, input, sidechain }: RecordedCall) =>
    name === 'Agent' && !sidechain && input.prompt === wordsOf(line)
  const call = calls.find(follows) ?? calls.find(starts)
  if (!call) return
  call.sidechain ??= []
  call.sidechain.push(line)
}

function compactionOf(line: Fields, at: number): Compaction {
  const { trigger, postTokens } = recordOf(line.compactMetadata)
  return { kind: 'compaction', at, trigger: trigger === 'manual' ? trigger : 'auto', tokensAfter: countOf(postTokens) }
}

/** What a line says that is no part of a reply. */
function entryOf(line: Fields, at: number): Entry | undefined {
  if (line.subtype === BOUNDARY) return compactionOf(line, at)
  const attachment = recordOf(line.attachment)
  if (attachment.type === 'queued_command') {
    const text = textOf(attachment.prompt)
    return text.trim() ? { kind: 'queued', at, text, origin: originOf(attachment, text) } : undefined
  }
  const isTyped = line.type === 'user' && isMessage(line) && !line.isMeta
  if (!isTyped && line.subtype !== 'local_command') return undefined
  const text = isTyped ? wordsOf(line) : textOf(line.content)
  const command = commandIn(text)
  if (command) return { kind: 'command', at, text: command }
  if (!isTyped || NO_PROMPT.test(text)) return undefined
  if (text.startsWith(INTERRUPTION) || text === INTERRUPT_NOTE) return { kind: 'interrupt', at }
  const said = text.trim() ? text : blocksOf(line).some(({ type }) => type === 'image') && '[Image]'
  return said ? { kind: 'prompt', at, text: said, origin: originOf(line, text) } : undefined
}

/** It holds one reply at a time. In a subagent's own file, `isSidechain` marks every line. */
export async function* entriesOf(lines: Lines, isSubagent = false): AsyncGenerator<Entry> {
  /** It is held back until the lines that complete it have come. */
  let open: Entry | undefined
  /** What was typed while a tool ran. */
  const later: Entry[] = []
  let at = 0
  for await (const line of lines) {
    const step = open?.kind === 'step' ? open : undefined
    const compaction = open?.kind === 'compaction' ? open : undefined
    if (line.isSidechain === true && !isSubagent) {
      if (step) addToSidechain(step, line)
      continue
    }
    at = timeOf(line) || at
    let next: Entry | undefined
    if (line.type === 'assistant' && isMessage(line)) {
      const { id, model } = recordOf(line.message)
      if (model === SYNTHETIC_MODEL && wordsOf(line) === 'No response requested.') continue
      next = step && id !== undefined && step.id === id ? step : stepOf(line, at)
      addBlocks(next, line, at)
    } else if (line.isCompactSummary === true) {
      // The oldest releases wrote a summary with no boundary before it.
      next = compaction && compaction.summary === undefined ? compaction : compactionOf(line, at)
      next.summary = wordsOf(line)
    } else if (!addResults(step, line, at)) next = entryOf(line, at)

    if (next?.kind === 'command' && /^\/compact\b/.test(next.text)) {
      if (compaction) compaction.instructions = next.text.slice('/compact'.length).trim()
    } else if ((next?.kind === 'command' || next?.kind === 'queued') && step?.calls.some(call => !call.outcome)) {
      later.push(next)
    } else if (next && next !== open) {
      if (open) yield* [open, ...later.splice(0)]
      open = next
    }
  }
  if (open) yield* [open, ...later]
}

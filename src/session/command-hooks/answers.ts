// From a hook's exit code and output to the event's result.
import * as v from 'valibot'
import type { Fields } from '../../api/methods.ts'
import { checkBySchema, formatMistake } from '../../base/schema.ts'
import type { Exit } from '../../worlds/run-to-end.ts'

export interface Answer {
  readonly result: Fields
  /** Plain output that the model reads. Mods do not see it. */
  readonly plain?: string
  /** For the person. */
  readonly message?: string | undefined
  readonly fault?: string
}

const text = v.optional(v.string())
const flag = v.optional(v.boolean())
const anything = v.optional(v.unknown())

const Output = v.object({
  continue: flag,
  stopReason: text,
  systemMessage: text,
  decision: v.optional(v.picklist(['approve', 'block'])),
  reason: text,
  hookSpecificOutput: v.optional(
    v.object({
      hookEventName: v.string(),
      additionalContext: text,
      permissionDecision: v.optional(v.picklist(['allow', 'deny', 'ask', 'defer'])),
      permissionDecisionReason: text,
      updatedInput: v.optional(v.record(v.string(), v.unknown())),
      decision: v.optional(v.looseObject({ behavior: v.picklist(['allow', 'deny']) })),
      updatedToolOutput: anything,
      updatedMCPToolOutput: anything,
      sessionTitle: text,
      suppressOriginalPrompt: flag,
      initialUserMessage: text,
      watchPaths: v.optional(v.array(v.string())),
      reloadSkills: flag,
      retry: flag,
      displayContent: text,
    }),
  ),
})
type Output = v.InferOutput<typeof Output>

/** What each event reads of `hookSpecificOutput`. */
const OWN_FIELDS: Readonly<Record<string, readonly string[]>> = {
  MessageDisplay: ['displayContent'],
  PermissionDenied: ['retry'],
  PermissionRequest: ['decision'],
  PostModelSwitch: ['additionalContext'],
  PostToolBatch: ['additionalContext'],
  PostToolUse: ['additionalContext', 'updatedToolOutput', 'updatedMCPToolOutput'],
  PostToolUseFailure: ['additionalContext'],
  PreModelSwitch: ['permissionDecision', 'permissionDecisionReason'],
  PreToolUse: ['additionalContext', 'updatedInput', 'permissionDecision', 'permissionDecisionReason'],
  SessionStart: ['additionalContext', 'initialUserMessage', 'sessionTitle', 'watchPaths', 'reloadSkills'],
  Setup: ['additionalContext'],
  Stop: ['additionalContext'],
  SubagentStart: ['additionalContext'],
  SubagentStop: ['additionalContext'],
  UserPromptExpansion: ['additionalContext', 'suppressOriginalPrompt'],
  UserPromptSubmit: ['additionalContext', 'sessionTitle', 'suppressOriginalPrompt'],
}

const READS_PLAIN = ['SessionStart', 'UserPromptSubmit', 'UserPromptExpansion']

function jsonIn(stdout: string): unknown {
  try {
    return stdout.trimStart().startsWith('{') ? JSON.parse(stdout.trim()) : undefined
  } catch {
    return undefined
  }
}

function resultOf(event: string, output: Output): Fields {
  const own = Object.entries(output.hookSpecificOutput ?? {})
    .filter(([key, value]) => OWN_FIELDS[event]?.includes(key) && (value !== false || key.startsWith('updated')))
    .map(([key, value]) => [key, key === 'additionalContext' ? [value].filter(Boolean) : value])
  return {
    ...(output.continue === false && { preventContinuation: true, stopReason: output.stopReason }),
    ...(output.decision === 'block' && { block: output.reason || 'Blocked by a hook' }),
    ...(output.decision === 'approve' && event === 'PreToolUse' && { permissionDecision: 'allow' }),
    ...Object.fromEntries(own),
  }
}

/** JSON counts whatever the exit code is. Exit code 2 blocks, and any other failure blocks nothing. */
export function answerOf(event: string, command: string, { code, stdout, stderr }: Exit): Answer {
  const blocking = code === 2 && { block: `[${command}]: ${stderr || 'No stderr output'}` }
  const failing = (fault: string): Answer => ({ result: { ...blocking }, fault })
  const json = jsonIn(stdout)
  if (json === undefined) {
    if (code === 0) return { result: {}, ...(READS_PLAIN.includes(event) && { plain: stdout.trim() }) }
    return blocking
      ? { result: blocking }
      : failing(`${code === null ? 'was killed' : `exited ${code}`}: ${stderr.trim()}`)
  }
  const { output, mistakes } = checkBySchema(Output, json)
  if (mistakes[0]) return failing(`printed JSON that does not fit: ${formatMistake(mistakes[0])}`)
  const named = output.hookSpecificOutput?.hookEventName ?? event
  if (named !== event) return failing(`answered for ${named}`)
  return { result: { ...blocking, ...resultOf(event, output) }, message: output.systemMessage }
}

const strictness = ({ permissionDecision, decision }: Fields): number =>
  ['allow', 'ask', 'deny'].indexOf(permissionDecision ?? Object(decision).behavior)

/** Lists join, the strictest decision stands, and of anything else the last. */
export function combine(results: readonly Fields[]): Fields {
  const all: Fields = {}
  for (const result of results.toSorted((a, b) => strictness(a) - strictness(b))) {
    if (result.permissionDecision) delete all.permissionDecisionReason
    for (const [key, value] of Object.entries(result)) {
      const isList = key === 'additionalContext' || key === 'watchPaths'
      if (value !== undefined) all[key] = isList ? [all[key] ?? [], value].flat() : value
    }
  }
  return all
}

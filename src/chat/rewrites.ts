import { anything, boolean, either, oneOf, type Shape, shape, string, strings } from '../api/checks.ts'
import type { Fields } from '../api/methods.ts'

const stringOrNull = either(string, oneOf(null))

/** The props that a hook may change on their way to the engine's own look. */
const REWRITABLE: Readonly<Record<string, Readonly<Record<string, Shape>>>> = {
  AgentRow: { label: string, body: string, isHidden: boolean },
  AssistantMessage: { text: string, isFirstOfReply: boolean },
  CodeBlock: { language: string, source: string },
  CommandOutput: { text: string },
  InfoNotice: { text: string, command: stringOrNull },
  Placeholder: { text: stringOrNull },
  PromptHint: { hint: string, tail: string },
  SessionMode: { modes: strings },
  Spinner: { word: string, message: stringOrNull, suffix: string },
  StatusLine: { text: stringOrNull },
  ToolGroup: { isExpanded: boolean },
  ToolProgress: { hint: string },
  ToolResult: { output: anything },
  ToolUse: {
    tool: string,
    input: anything,
    output: anything,
    isRunning: boolean,
    isErrored: boolean,
    isInterrupted: boolean,
  },
  TurnDuration: { word: string, durationMs: shape('a finite number', Number.isFinite) },
  UserMessage: { text: string },
}

/** The props as they were raised, with each change that the component takes. */
export function rewritten(component: string, raised: Fields, passed: unknown): Fields {
  const changes = Object.entries(REWRITABLE[component] ?? {}).flatMap(([name, { fits }]) => {
    const value = Object(passed)[name]
    return value !== undefined && fits(value) ? [[name, value]] : []
  })
  return { ...raised, ...Object.fromEntries(changes) }
}

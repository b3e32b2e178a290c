import type { AgentReportInput, PermissionRequestDecision, PermissionUpdates, PromptOrigin } from 'claude-code'
import type { Fields } from '../api/methods.ts'
import type { CommandOutcome } from '../nouns/commands.ts'
import type { TaskEnd } from './background/tasks.ts'
import type { MessageRow } from './conversation/history.ts'
import type { Usage } from './spending/usage.ts'

export interface ToolUse {
  readonly id: string
  readonly tool: string
  readonly input: Fields
}

export type PermissionAnswer = 'once' | 'always' | 'no' | PermissionRequestDecision

export interface PermissionAsk extends ToolUse {
  readonly reason: string
  readonly suggestions?: PermissionUpdates | undefined
}

/** How a turn ended. */
export interface Outcome {
  readonly ending: 'answer' | 'refusal' | 'dropped' | 'aborted' | 'error' | 'max-turns'
  /** The last reply, or else why there is none. */
  readonly text: string
  readonly isError: boolean
  readonly isAborted: boolean
  /** What a `turn.complete` hook wants shown beneath the answer. */
  readonly note?: string
  /** Replies that it took. */
  readonly steps: number
  readonly stopReason: string | null
  readonly usage: Usage
  readonly durationMs: number
  /** Tool calls that did not get permission. */
  readonly denials: readonly ToolUse[]
}

/** The end of a turn or of a command, whoever started it. */
export type Finished =
  | { readonly kind: 'result'; readonly outcome: Outcome }
  | {
      readonly kind: 'command'
      readonly name: string
      readonly args?: string
      readonly outcome: CommandOutcome
      readonly usage?: Usage
    }

interface SubagentRun {
  readonly id: string
  /** The tool call that started the run. */
  readonly toolUseId: string
  readonly type: string
  readonly description: string
  readonly isBackground: boolean
}

/** `agentId` names the loop that it came from, unless that is the main one. */
export type AgentEvent = { readonly agentId?: string } & LoopEvent

type LoopEvent =
  | { readonly kind: 'prompt'; readonly text: string; readonly origin: PromptOrigin }
  | { readonly kind: 'turn'; readonly turnId: string }
  /** The next piece of the reply. */
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'row'; readonly row: MessageRow }
  | ({ readonly kind: 'tool' } & ToolUse)
  | ({
      readonly kind: 'tool-result'
      readonly text: string
      readonly isError: boolean
      readonly result: unknown
    } & ToolUse)
  /** It lapses when the call's result comes. */
  | ({ readonly kind: 'permission'; answer(answer: PermissionAnswer): void } & PermissionAsk)
  | {
      readonly kind: 'compacted'
      readonly uuid: string
      readonly trigger: 'manual' | 'auto'
      readonly tokensBefore: number | undefined
    }
  /** `$.session.load` has put other rows in the conversation's place. */
  | { readonly kind: 'loaded' }
  | ({ readonly kind: 'subagent'; readonly prompt: string } & SubagentRun)
  | ({
      readonly kind: 'subagent-end'
      readonly status: AgentReportInput['status']
      readonly text: string
    } & SubagentRun)
  /** A shell command in the background. It has an `end` once it is over. */
  | {
      readonly kind: 'task'
      readonly id: string
      readonly toolUseId: string
      readonly description: string
      readonly end?: TaskEnd
    }
  | Finished

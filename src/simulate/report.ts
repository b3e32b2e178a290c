import type { SpendClass } from '../kernel/cause.ts'
import type { UnscriptedCall } from '../virtual/unscripted.ts'
import type { RULES, Severity } from './rules.ts'

export type FindingRule = keyof typeof RULES

export interface Finding {
  readonly rule: FindingRule
  readonly severity: Severity
  readonly mod: string
  /** An absolute path. */
  readonly file: string
  readonly line: number
  /** When it first happened, in milliseconds from the start. */
  readonly at: number
  readonly message: string
  readonly fix: string
}

/** Something to know when reading the report, which is not a fault that a rule names. */
export interface Note {
  readonly rule: 'made-up' | 'made-up-reply' | 'hook-failed' | 'unsupported' | 'no-effect' | 'store-growth'
  readonly mod?: string
  readonly file?: string
  readonly line?: number
  readonly message: string
}

/** An expectation of the scenario that does not hold. */
export interface Unmet {
  readonly file?: string
  readonly line?: number
  readonly message: string
}

export interface Drawn {
  /** `status`, `toast`, `band`, `pane` and its id, or a component such as `ToolUse`. */
  readonly place: string
  readonly text: string
  /** Milliseconds from the start. */
  readonly at: number
}

export interface DrawnControl {
  readonly type: string
  readonly key: string
  /** When it was first drawn. */
  readonly at: number
  /** An Input's placeholder or label. */
  readonly hint?: string
  /** A Select's choices. */
  readonly values?: readonly string[]
}

export interface HookPlace {
  /** As given to `on`. */
  readonly event: string
  readonly file: string
  readonly line: number
}

export type LinesByFile = Record<string, readonly number[]>

/** How much of a mod ran. Its lines are those on which a statement starts. */
export interface Coverage {
  readonly hooks: { readonly ran: number; readonly total: number }
  readonly lines: {
    readonly ran: number
    readonly total: number
    readonly missed: LinesByFile
    /** These count as run, and hold a statement that did not. */
    readonly partial: LinesByFile
  }
  /** The hooks that never ran. */
  readonly unexercised: readonly HookPlace[]
}

/** Counts are summed over all sessions. */
export interface ModReport extends Coverage {
  readonly ticks: number
  readonly calls: Record<string, number>
  readonly processes: Record<string, number>
  /** Model requests. */
  readonly spend: Record<SpendClass, number>
  /** What those read and wrote, cached or not. */
  readonly tokens: Record<SpendClass, number>
  /** What they would cost at list prices. */
  readonly usd: Record<SpendClass, number>
  /** Requests that `usd` leaves out: the model has no known price, or another program or host would bill them. */
  readonly unpriced: number
  readonly perDay: Record<'ticks' | 'calls' | 'processes' | 'spend' | 'tokens' | 'usd' | 'storeBytes', number>
  readonly store: { readonly keys: number; readonly bytes: number; readonly grewBy: number }
  /** What it has on show at the end. */
  readonly drawn: readonly Drawn[]
  /** The last thing that it drew in each other place. */
  readonly gone: readonly Drawn[]
  /** The names of the commands that it registered. */
  readonly commands: readonly string[]
  /** By command, the hint that it gave for the arguments. */
  readonly argumentHints: Record<string, string>
  /** The tools that it registered, under the names by which the model calls them. */
  readonly tools: readonly { readonly name: string; readonly inputSchema: unknown }[]
  /** The keys of the buttons that it drew. */
  readonly controls: readonly string[]
  /** Those, and its inputs and selects. */
  readonly drawnControls: readonly DrawnControl[]
}

/** What one hook would have done to a recorded session, each time that it did so. */
export interface Change {
  readonly mod: string
  readonly file?: string | undefined
  readonly line?: number | undefined
  readonly event: string
  readonly action: 'denied' | 'asked' | 'rewritten' | 'answered'
  readonly tool?: string | undefined
  readonly count: number
  /** The first few. `text` has the command, file or prompt, then the reason or what it became. */
  readonly examples: readonly { readonly at: number; readonly toolUseId?: string | undefined; readonly text: string }[]
}

/** A line of a transcript that could not be read in full. */
export interface Damage {
  readonly file: string
  readonly line: number
  /** `JSON` for the whole line. */
  readonly field: string
}

/** What was played of the transcripts. */
export interface Replayed
  extends Record<'sessions' | 'prompts' | 'replies' | 'toolCalls' | 'subagents' | 'compactions', number> {
  /** False where the run ended first. */
  readonly isWhole: boolean
  readonly changes: readonly Change[]
  readonly damaged?: { readonly count: number; readonly first: Damage } | undefined
}

/** What `--json` prints. */
export interface Report {
  /** Where the clock started, as an ISO date. */
  readonly from: string
  readonly tz: string
  readonly durationMs: number
  /** Somebody sent a prompt or ran a command. */
  readonly hasPerson: boolean
  readonly mods: Record<string, ModReport>
  readonly findings: readonly Finding[]
  readonly notes: readonly Note[]
  readonly madeUp: readonly UnscriptedCall[]
  readonly unmet: readonly Unmet[]
  readonly replay?: Replayed | undefined
}

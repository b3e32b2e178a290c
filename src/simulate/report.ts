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
  /** `status`, `toast`, `band`, or `pane` and its id. */
  readonly place: string
  readonly text: string
  /** Milliseconds from the start. */
  readonly at: number
}

/** Counts are summed over all sessions. */
export interface ModReport {
  readonly ticks: number
  readonly calls: Record<string, number>
  readonly processes: Record<string, number>
  /** Model requests. */
  readonly spend: Record<SpendClass, number>
  readonly perDay: Record<'ticks' | 'calls' | 'processes' | 'spend' | 'storeBytes', number>
  readonly store: { readonly keys: number; readonly bytes: number; readonly grewBy: number }
  /** The last thing that it drew in each place. */
  readonly drawn: readonly Drawn[]
  /** The names of the commands that it registered. */
  readonly commands: readonly string[]
  /** The keys of the buttons that it drew. */
  readonly controls: readonly string[]
}

/** What `--json` prints. */
export interface Report {
  /** Where the clock started, as an ISO date. */
  readonly from: string
  readonly tz: string
  readonly durationMs: number
  readonly mods: Record<string, ModReport>
  readonly findings: readonly Finding[]
  readonly notes: readonly Note[]
  readonly madeUp: readonly UnscriptedCall[]
  readonly unmet: readonly Unmet[]
}

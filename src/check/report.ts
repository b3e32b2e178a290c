import type { ReachChange } from '../audit/reach.ts'
import type { AuditNote, ModAudit, Verdict } from '../audit/report.ts'
import type { Position } from '../base/errors.ts'
import type { Options } from '../plugin/options.ts'
import type { Coverage, Finding } from '../simulate/report.ts'
import { RULES, type RuleName } from './rules.ts'

export interface CheckFinding extends Omit<Finding, 'rule' | 'at'> {
  readonly rule: RuleName
  readonly column?: number | undefined
  /** These three are for what a trial found: its name, the smallest scenario as a file holds it, and the time in that. */
  readonly run?: string
  readonly scenario?: Record<string, unknown>
  readonly at?: number
  /** Where `--save` wrote the scenario. */
  readonly saved?: string
}

/** Dollars at list prices. */
export interface Cost {
  readonly day: number
  readonly night: number
  /** Requests that those leave out. */
  readonly unpriced: number
  /** The mod is too busy to run for a whole day. */
  readonly isScaled: boolean
}

/** A verdict is absent on the side that lacks the mod. */
export interface ModChange extends ReachChange {
  readonly before: Verdict | undefined
  readonly after: Verdict | undefined
}

/** What ran is merged over the trials, and absent where none was run. */
export interface ModCheck extends ModAudit, Partial<Coverage> {
  /** How many were run. */
  readonly trials?: number
  /** These three are for an installed mod: `NAME@MARKET`, what the person has set, and what `audit --run` priced. */
  readonly id?: string
  readonly options?: Options
  readonly cost?: Cost | undefined
}

/** What `check --json` and `audit --json` print. */
export interface CheckReport {
  readonly mods: Record<string, ModCheck>
  readonly findings: CheckFinding[]
  /** The findings that a comment accepts. */
  readonly accepted: (CheckFinding & { readonly reason: string })[]
  readonly notes: AuditNote[]
  /** The mods that could not be audited, or not run to the end. */
  readonly errors: { readonly root: string; readonly message: string }[]
  /** With `--since`, by mod. */
  readonly changes?: Record<string, ModChange>
}

export function findingOf(
  rule: RuleName,
  mod: string,
  { file, line = 1, column }: Position,
  message: string,
): CheckFinding {
  const { severity, fix } = RULES[rule]
  return { rule, severity, mod, file, line, column, message, fix }
}

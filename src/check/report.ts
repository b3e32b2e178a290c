import type { AuditNote, ModAudit } from '../audit/report.ts'
import type { Position } from '../base/errors.ts'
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

/** What ran is merged over the trials, and absent where none was run. */
export interface ModCheck extends ModAudit, Partial<Coverage> {
  /** How many were run. */
  readonly trials?: number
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

import type { AuditNote, ModAudit } from '../audit/report.ts'
import type { Finding } from '../simulate/report.ts'
import type { Scenario } from '../simulate/scenario/schema.ts'
import type { RuleName } from './rules.ts'

export interface CheckFinding extends Omit<Finding, 'rule' | 'at'> {
  readonly rule: RuleName
  readonly column?: number | undefined
  /** These three are for what a trial found: its name, a scenario that shows it, and the time in that. */
  readonly run?: string
  readonly scenario?: Scenario
  readonly at?: number
}

export type ModCheck = ModAudit

/** What `check --json` and `audit --json` print. */
export interface CheckReport {
  readonly mods: Record<string, ModCheck>
  readonly findings: CheckFinding[]
  readonly notes: AuditNote[]
  /** The mods that could not be audited, or not run to the end. */
  readonly errors: { readonly root: string; readonly message: string }[]
}

// What a comparison is written with.
import type { Position } from '../../base/errors.ts'
import type { Plugin } from '../../plugin/plugin.ts'
import type { FindingRule } from '../report.ts'
import type { Severity } from '../rules.ts'
import type { Scenario, ScenarioEvent } from '../scenario/schema.ts'
import type { Behaviour } from './behaviour.ts'
import { type Loss, quoted } from './facts.ts'

export interface Difference {
  readonly rule: FindingRule
  readonly position: Position | undefined
  readonly at: number
  readonly message: string
  /** Where it is not the rule's own. */
  readonly severity?: Severity
}

export interface Comparing {
  readonly plugin: Plugin
  readonly scenario: Scenario & { readonly for: number; readonly events: ScenarioEvent[] }
  /** The rules that the mod broke in the run by itself. */
  readonly broken: readonly FindingRule[]
  /** What the mod does in the scenario with these changes. */
  behaviour(changes?: Scenario): Promise<Behaviour>
}

export type Comparison = (comparing: Comparing) => Promise<Difference | undefined>

/** `cause` begins the sentence. */
export const dataLost = ({ write, before }: Loss, cause: string, severity: Severity): Difference => ({
  rule: 'stored-data-lost',
  severity,
  position: write.position,
  at: write.at,
  message: `${cause}, ${write.place} went from ${quoted(before.text)} to ${quoted(write.text)}. Without that, it is kept`,
})

// Many trials' reports as one.
import type { AuditNote, Verdict } from '../audit/report.ts'
import { formatDuration } from '../base/units.ts'
import { SPEND_CLASSES } from '../kernel/cause.ts'
import type { CheckFinding } from './report.ts'
import type { TrialResult } from './run-trials.ts'

const keyOf = ({ rule, file, line }: Partial<CheckFinding> | AuditNote): string => `${rule} ${file}:${line}`

/** The trials make up every reply and press blindly, so saying so each time tells nothing. */
const OBVIOUS_NOTES = new Set(['made-up', 'no-effect'])

/** One rule broken on one line is one finding, from the first trial that shows it at its worst. */
export function mergeFindings(
  mod: string,
  results: readonly TrialResult[],
): { findings: CheckFinding[]; notes: AuditNote[] } {
  const findings = new Map<string, CheckFinding>()
  const notes = new Map<string, AuditNote>()
  const note = (one: AuditNote): void => void notes.set(keyOf(one), notes.get(keyOf(one)) ?? one)
  for (const { trial, report } of results) {
    const { name, scenario, notedRules, warnedRules } = trial
    for (const finding of report.findings) {
      const { rule, file, line, message } = finding
      const severity = warnedRules?.includes(rule) ? 'warning' : finding.severity
      const known = findings.get(keyOf(finding))
      if (notedRules?.includes(rule)) note({ rule, mod, file, line, message: `With ${name}: ${message}` })
      else if (!known || (known.severity === 'warning' && severity === 'error'))
        findings.set(keyOf(finding), { ...finding, severity, run: name, scenario })
    }
    for (const one of report.notes) if (!OBVIOUS_NOTES.has(one.rule)) note(one)
  }
  const cut = results.find(({ trial, report }) => report.durationMs < (trial.scenario.for ?? 0))
  if (cut) {
    const message = `It is so busy that the trial "${cut.trial.name}" ended early, at ${formatDuration(cut.report.durationMs)}`
    note({ rule: 'shortened', mod, message })
  }
  return { findings: [...findings.values()], notes: [...notes.values()].filter(one => !findings.has(keyOf(one))) }
}

/** The worst class in which any trial spent. */
export const spendSeen = (mod: string, results: readonly TrialResult[]): Verdict =>
  SPEND_CLASSES.findLast(name => results.some(({ report }) => report.mods[mod]?.spend[name])) ?? 'never'

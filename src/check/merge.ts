// Many trials' reports as one.
import type { AuditNote, Verdict } from '../audit/report.ts'
import { formatDuration } from '../base/units.ts'
import { SPEND_CLASSES } from '../kernel/cause.ts'
import type { Finding } from '../simulate/report.ts'
import type { Severity } from '../simulate/rules.ts'
import { MOST_WORK, type TrialResult } from './run-trials.ts'
import { type Trial, workOf } from './trial.ts'

const keyOf = ({ rule, file, line }: AuditNote): string => `${rule} ${file}:${line}`

/** The trials make up every reply and press blindly, so saying so each time tells nothing. */
const OBVIOUS_NOTES = new Set(['made-up', 'no-effect'])

/** A finding as one trial showed it, and the severity that it has there. */
export interface Sighting {
  readonly finding: Finding
  readonly trial: Trial
  readonly severity: Severity
}

const stepsOf = ({ trial }: Sighting): number => JSON.stringify(trial.scenario.events ?? []).length

const isPlainer = (one: Sighting, other: Sighting): boolean =>
  one.severity === other.severity ? stepsOf(one) < stepsOf(other) : one.severity === 'error'

/** One rule broken on one line is one finding, from the plainest trial that shows it at its worst. */
export function mergeFindings(
  mod: string,
  results: readonly TrialResult[],
): { sightings: Sighting[]; notes: AuditNote[] } {
  const findings = new Map<string, Sighting>()
  const notes = new Map<string, AuditNote>()
  const note = (one: AuditNote): void => void notes.set(keyOf(one), notes.get(keyOf(one)) ?? one)
  for (const { trial, report } of results) {
    const { name, notedRules, warnedRules } = trial
    for (const finding of report.findings) {
      const { rule, file, line, message } = finding
      if (trial.onlyRules?.includes(rule) === false) continue
      const sighting = { finding, trial, severity: warnedRules?.includes(rule) ? 'warning' : finding.severity }
      const known = findings.get(keyOf(finding))
      if (notedRules?.includes(rule)) note({ rule, mod, file, line, message: `With ${name}: ${message}` })
      else if (!known || isPlainer(sighting, known)) findings.set(keyOf(finding), sighting)
    }
    for (const one of report.notes) if (!OBVIOUS_NOTES.has(one.rule)) note(one)
  }
  const cut = results.find(
    ({ trial, report }) => workOf(report) > MOST_WORK && report.durationMs < (trial.scenario.for ?? 0),
  )
  if (cut) {
    const message = `It is so busy that the trial "${cut.trial.name}" ended early, at ${formatDuration(cut.report.durationMs)}`
    note({ rule: 'shortened', mod, message })
  }
  return { sightings: [...findings.values()], notes: [...notes.values()].filter(one => !findings.has(keyOf(one))) }
}

/** The worst class in which any trial spent, but for those that look only for certain rules. */
export const spendSeen = (mod: string, results: readonly TrialResult[]): Verdict =>
  SPEND_CLASSES.findLast(name =>
    results.some(({ trial, report }) => !trial.onlyRules && report.mods[mod]?.spend[name]),
  ) ?? 'never'

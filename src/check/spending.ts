// What the audit's paths add to the findings of the trials.
import { isWorse, type ModAudit, type Path, type Verdict } from '../audit/report.ts'
import { type CheckFinding, findingOf } from './report.ts'

const placeOf = ({ steps }: Path, root: string) => steps.at(-1) ?? { file: root, line: 1 }

/** One path for each call that no finding is about yet. */
function unreported(paths: readonly Path[], root: string, findings: readonly CheckFinding[]): Path[] {
  const keyOf = ({ file, line }: { file: string; line: number }): string => `${file}:${line}`
  const seen = new Set(findings.filter(({ rule }) => rule === 'unattended-spend').map(keyOf))
  return paths.filter(path => path.kind === 'spend' && seen.size < seen.add(keyOf(placeOf(path, root))).size)
}

const withReason = ({ text, reason }: Path): string => (reason ? `${text} (${reason})` : text)

/** A sure path that no trial took is likely, not seen. */
export function unseenSpending(
  mod: string,
  { root, paths }: ModAudit,
  findings: readonly CheckFinding[],
): CheckFinding[] {
  const sure = paths.filter(path => path.class === 'unattended' && !path.isUnsure)
  return unreported(sure, root, findings).map(path => ({
    ...findingOf(
      'unattended-spend',
      mod,
      placeOf(path, root),
      `No trial got this far, but it can spend with nobody there: ${withReason(path)}`,
    ),
    severity: 'warning',
  }))
}

export function spendingAbove(
  limit: Verdict,
  mod: string,
  { root, paths, spend }: ModAudit,
  findings: readonly CheckFinding[],
): CheckFinding[] {
  if (!isWorse(spend, limit)) return []
  const above = paths.filter(path => path.kind === 'spend' && isWorse(path.class, limit))
  const found = (place: { file: string }, what: string) =>
    findingOf('above-max-spend', mod, place, `It spends above --max-spend ${limit}: ${what}`)
  if (above.length === 0) return [found({ file: root }, `a trial made ${spend} requests`)]
  const errors = findings.filter(({ severity }) => severity === 'error')
  return unreported(above, root, errors).map(path =>
    found(placeOf(path, root), `${path.class}, by ${withReason(path)}`),
  )
}

import { auditLines } from '../audit/print.ts'
import { plural } from '../base/units.ts'
import { formatNote, oneLine, paint } from '../simulate/print.ts'
import { placeOf } from '../simulate/summary.ts'
import type { CheckReport } from './report.ts'

export function formatAudit({ mods, findings, notes, errors }: CheckReport, hasRun: boolean): string {
  const tally = findings.length > 0 ? paint('red', plural(findings.length, 'finding')) : paint('green', 'No findings')
  const blocks = [
    ...Object.entries(mods).map(([name, mod]) => auditLines(name, mod)),
    notes.map(note => paint('dim', formatNote(note))),
    ...findings.map(one => [oneLine(`${placeOf(one)}: ${one.severity} ${one.rule}: ${one.message} (${one.run})`)]),
    hasRun && (findings.length > 0 || errors.length === 0) ? [tally] : [],
  ]
  return blocks.flatMap(lines => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')
}

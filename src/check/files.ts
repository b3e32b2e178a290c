// What `--save` and `--html` write.
import path from 'node:path'
import { Document, isMap, isSeq } from 'yaml'
import { isFile, readText } from '../plugin/files.ts'
import { writeReports } from '../plugin/reports.ts'
import { pageOf } from '../simulate/page/index.ts'
import { oneLine } from '../simulate/print.ts'
import type { Note } from '../simulate/report.ts'
import { shortPlaceOf } from '../simulate/summary.ts'
import type { CheckFinding, CheckReport } from './report.ts'
import type { Recording } from './try-mod.ts'

const slugOf = (text: string): string =>
  text
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '')
    .slice(0, 80)

function scenarioText(finding: CheckFinding): string {
  const document = new Document(finding.scenario, { aliasDuplicateObjects: false })
  document.commentBefore = ` ${oneLine(`${shortPlaceOf(finding)}: ${finding.rule}: ${finding.message}`)}`
  const events = document.get('events')
  for (const event of isSeq(events) ? events.items : []) if (isMap(event)) event.flow = !event.has('reply')
  return document.toString({ lineWidth: 120 })
}

/** Gives the findings with their files' names. A file that is there already, and may have been edited, is never replaced. */
export function saveScenarios(findings: readonly CheckFinding[], dir: string): CheckFinding[] {
  return findings.map(finding => {
    if (!finding.scenario) return finding
    const text = scenarioText(finding)
    const stem = path.resolve(dir, slugOf(`${finding.mod}-${finding.rule}`))
    let saved = `${stem}.yaml`
    for (let count = 2; isFile(saved) && readText(saved) !== text; count++) saved = `${stem}-${count}.yaml`
    if (!isFile(saved)) writeReports('--save', new Map([[saved, text]]))
    return { ...finding, saved }
  })
}

function pageFor(mod: string, { name, report, timeline }: Recording, { findings: all }: CheckReport): string {
  const found = all.filter(finding => finding.mod === mod)
  const isSame = (one: CheckFinding, other: CheckFinding) =>
    one.rule === other.rule && one.file === other.file && one.line === other.line
  const findings = report.findings.filter(one => found.some(other => isSame(one, other)))
  const others = found.filter(one => !findings.some(other => isSame(one, other)))
  const notes: Note[] = [
    { rule: 'made-up', message: `The timeline is of the trial "${name}"` },
    ...others.map(
      ({ rule, severity, file, line, message, fix }): Note => ({
        rule: 'made-up',
        file,
        line,
        message: `Not in this trial: ${severity} ${rule}: ${message} Fix: ${fix}`,
      }),
    ),
  ]
  return pageOf({ ...report, findings, notes }, timeline)
}

/** Of several mods, each gets a page with its name before the extension. */
export function writePages(recordings: ReadonlyMap<string, Recording>, report: CheckReport, file: string): void {
  const { dir, name, ext } = path.parse(file)
  const fileOf = (mod: string): string =>
    recordings.size === 1 ? file : path.join(dir, `${name}-${slugOf(mod)}${ext}`)
  writeReports(
    '--html',
    new Map([...recordings].map(([mod, recording]) => [fileOf(mod), pageFor(mod, recording, report)])),
  )
}

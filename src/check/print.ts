import path from 'node:path'
import { isRecord } from '../api/checks.ts'
import { auditLines, verdictLine } from '../audit/print.ts'
import { plural } from '../base/units.ts'
import { Secrets } from '../kernel/secrets.ts'
import { isFile, sourceLineAt } from '../plugin/files.ts'
import { formatNote, oneLine, paint } from '../simulate/print.ts'
import { placeOf, shareOf, unexercisedOf } from '../simulate/summary.ts'
import type { CheckFinding, CheckReport, ModCheck } from './report.ts'
import { changeLines } from './since.ts'
import { tableLines } from './table.ts'

const COLORS = { error: 'red', warning: 'yellow' } as const
const MAX_LINE = 120
const MOST_STEPS = 8

const cut = (text: string): string => oneLine(text.length > MAX_LINE ? `${text.slice(0, MAX_LINE)}…` : text)
const labelled = (label: string, text: string): string => `  ${paint('dim', label.padEnd(7))}${text}`

/** A value as one would say it: no quotes, and a switch by its name alone. */
function spoken(value: unknown): string {
  if (Array.isArray(value)) return value.map(spoken).join(', ')
  if (!isRecord(value)) return String(value).slice(0, MAX_LINE).replace(/\n/g, '\\n') || '""'
  const field = ([key, part]: [string, unknown]): string =>
    part === true ? key : isRecord(part) ? `${key} (${spoken(part)})` : `${key} ${spoken(part)}`
  return Object.entries(value).map(field).join(', ')
}

function stepOf({ at, command, clear, prompt, ...rest }: Record<string, unknown>): [string, string] {
  const said = command ?? (clear ? '/clear' : prompt === undefined ? '' : `prompt ${JSON.stringify(prompt)}`)
  return [
    String(at).replace(/\d+ms$/, '') || '0s',
    [said, Object.keys(rest).length > 0 ? spoken(rest) : ''].filter(Boolean).join(', '),
  ]
}

function stepLines({ scenario }: CheckFinding): string[] {
  if (!scenario) return []
  const { for: length, events = [], ...setup } = scenario
  const steps = (events as Record<string, unknown>[]).map(stepOf)
  const width = Math.max(0, ...steps.map(([at]) => at.length))
  const lines = [
    ...Object.entries(setup).map(([key, value]) => cut(`with ${spoken({ [key]: value })}`)),
    ...steps.slice(0, MOST_STEPS).map(([at, what]) => `${paint('dim', at.padEnd(width))}  ${cut(what)}`),
    ...(steps.length > MOST_STEPS ? [`… ${plural(steps.length - MOST_STEPS, 'more step')}`] : []),
    ...(steps.length === 0 ? [`start, and wait ${length}`] : []),
  ]
  return lines.map((line, index) => labelled(index === 0 ? 'Steps' : '', line))
}

/** As a shell needs it. */
function argumentOf(file: string): string {
  const text = placeOf({ file: path.resolve(file) }) || '.'
  return /^[\w./][\w./@+-]*$/.test(text) ? text : `'${text.replace(/^-/, './-').replaceAll("'", `'\\''`)}'`
}

function findingLines(finding: CheckFinding, root = '.'): string[] {
  const { rule, severity, line, message, fix, run, saved } = finding
  const source = isFile(finding.file) ? sourceLineAt(finding)?.trim() : undefined
  const replay = saved && `tickover simulate ${argumentOf(root)} --scenario ${argumentOf(saved)}`
  return [
    `${paint('bold', oneLine(placeOf(finding)))}: ${paint(COLORS[severity], `${severity} ${rule}`)}`,
    `  ${oneLine(message)}`,
    ...(source ? [`${paint('dim', `${String(line).padStart(6)} │`)} ${cut(new Secrets().hide(source))}`] : []),
    ...(run ? [labelled('Trial', oneLine(run))] : []),
    ...stepLines(finding),
    labelled('Fix', oneLine(fix)),
    ...(replay ? [labelled('Replay', oneLine(replay))] : []),
  ]
}

function tallyOf({ findings, accepted, errors }: CheckReport): string[] {
  const counts = Object.entries(COLORS).flatMap(([name, color]) => {
    const count = findings.filter(({ severity }) => severity === name).length
    return count > 0 ? paint(color, plural(count, name)) : []
  })
  if (counts.length === 0 && errors.length > 0) return []
  const parts = counts.length > 0 ? counts : [paint('green', 'No findings')]
  return [[...parts, ...(accepted.length > 0 ? [`${accepted.length} accepted`] : [])].join(', ')]
}

/** `3-5, 9` */
function rangesOf(lines: readonly number[]): string {
  const set = new Set(lines)
  const [starts, ends] = [-1, 1].map(step => lines.filter(line => !set.has(line + step)))
  return (starts ?? [])
    .map((start, index) => (start === ends?.[index] ? start : `${start}-${ends?.[index]}`))
    .join(', ')
}

function reachLines({ root, trials = 0, hooks, lines, unexercised = [] }: ModCheck): string[] {
  if (!hooks || !lines) return []
  const missed = Object.entries(lines.missed).map(([file, list]) => `${path.relative(root, file)} ${rangesOf(list)}`)
  return [
    `  ${plural(trials, 'trial')} ran ${shareOf({ hooks, lines })}`,
    ...(unexercised.length > 0
      ? [`  Hooks that never ran: ${oneLine(unexercisedOf({ hooks, lines, unexercised }))}`]
      : []),
    ...(missed.length > 0 ? [paint('dim', `  Lines that never ran: ${cut(missed.join('; '))}`)] : []),
  ]
}

const optionLines = ({ options = {} }: ModCheck): string[] =>
  Object.keys(options).length > 0 ? [`  With your options: ${oneLine(spoken(options))}`] : []

const joined = (blocks: readonly string[][]): string =>
  blocks.flatMap(lines => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')

const findingBlocks = ({ mods, findings }: CheckReport): string[][] =>
  findings.map(finding => findingLines(finding, mods[finding.mod]?.id ?? mods[finding.mod]?.root))

const noteLines = ({ notes, accepted }: CheckReport): string[] =>
  [...notes, ...accepted.map(one => ({ ...one, message: `Accepted ${one.rule}: ${one.reason}` }))].map(note =>
    paint('dim', formatNote(note)),
  )

export function formatAudit(report: CheckReport, hasRun: boolean): string {
  const mods = report.changes
    ? Object.entries(report.changes).map(([name, change]) => changeLines(name, change))
    : [
        tableLines(report.mods, hasRun),
        ...Object.entries(report.mods).map(([name, mod]) => [
          ...auditLines(name, mod),
          ...optionLines(mod),
          ...reachLines(mod),
        ]),
      ]
  return joined([...mods, noteLines(report), ...findingBlocks(report), hasRun ? tallyOf(report) : []])
}

export function formatCheck(report: CheckReport): string {
  const mods = Object.entries(report.mods).map(([name, mod]) => [verdictLine(name, mod), ...reachLines(mod)])
  const canSave = report.findings.some(({ scenario, saved }) => scenario && !saved)
  const hint = canSave ? [paint('dim', 'Add --save DIR to get these steps as scenarios that simulate replays.')] : []
  return joined([...findingBlocks(report), noteLines(report), ...mods, [...tallyOf(report), ...hint]])
}

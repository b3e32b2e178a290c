import { styleText } from 'node:util'
import { printable } from '../base/text.ts'
import { formatDuration, HOUR, MINUTE, plural, SECOND } from '../base/units.ts'
import { replayRemarks } from './replay/summary.ts'
import type { Finding, ModReport, Note, Report, Unmet } from './report.ts'
import { type Runs, timesOf } from './series.ts'
import { factsOf, placeOf, reachOf, shortPlaceOf, titleOf } from './summary.ts'
import type { Lane, Marker, Timeline, Track } from './timeline.ts'

type Style = Parameters<typeof styleText>[0]
type Glyph = readonly [character: string, style: Style, meaning: string]

/** Later ones are drawn over earlier ones. */
const GLYPHS: Readonly<Record<Track['kind'] | Marker['kind'] | 'start', Glyph>> = {
  call: ['·', 'dim', 'call'],
  tick: ['•', 'blue', 'tick'],
  start: ['█', 'green', 'session.start'],
  failure: ['x', 'yellow', 'failure'],
  spend: ['$', 'red', 'spending'],
  sleep: ['z', 'dim', 'sleep'],
  other: ['|', 'dim', 'other event'],
  person: ['>', 'bold', 'the person'],
  clear: ['C', 'cyan', '/clear'],
  reload: ['R', 'magenta', 'reload'],
}
const LAYERS = Object.values(GLYPHS)

export const TIMELINE_COLUMNS = 48
/** Of one drawing. `--json` has them all. */
const MAX_DRAWN_LINES = 12

/** Off where the output is not a terminal, or `NO_COLOR` is set. */
export const paint = (style: Style, text: string): string =>
  process.stdout.hasColors?.() ? styleText(style, text) : text

/** So that a mod's text cannot pass for a line of the report. */
export const oneLine = (text: string): string => printable(text).replace(/\s*\n\s*/g, ' ')

const at = (item: Unmet): string => (item.file === undefined ? '' : `${oneLine(placeOf(item))}: `)

function formatFinding(finding: Finding): string {
  const { rule, mod, message, fix } = finding
  return `${at(finding)}${paint('red', rule)}: ${oneLine(`${mod}: ${message}`)}\n  ${paint('dim', `Fix: ${fix}`)}`
}

export const formatNote = (note: Omit<Note, 'rule'>): string =>
  `${at(note)}${oneLine(note.mod ? `${note.mod}: ${note.message}` : note.message)}`

class Strip {
  readonly cells = new Array<Glyph | undefined>(TIMELINE_COLUMNS).fill(undefined)

  constructor(private readonly durationMs: number) {}

  fill(glyph: Glyph, from: number, to = from): void {
    // A time that the recorder rounded down to its cell must not fall just short of it.
    const cellOf = (time: number) =>
      Math.min(Math.floor((time / this.durationMs) * TIMELINE_COLUMNS + 1e-6), TIMELINE_COLUMNS - 1)
    for (let cell = cellOf(from); cell <= cellOf(Math.max(from, to - 1)); cell++) {
      if (LAYERS.indexOf(glyph) > LAYERS.indexOf(this.cells[cell] as Glyph)) this.cells[cell] = glyph
    }
  }

  add(glyph: Glyph, runs: Runs, ms = 0): void {
    for (const time of timesOf(runs)) this.fill(glyph, time, time + ms)
  }
}

function labelOf({ mod, session, label, position }: Lane): string {
  const place = position && label !== 'hooks' ? ` ${shortPlaceOf(position)}` : ''
  return oneLine(`${mod}${session > 1 ? ` (${session})` : ''} ${label}${place}`)
}

function timelineLines({ lanes, markers }: Timeline, durationMs: number): string[] {
  const rows = lanes.map(lane => {
    const strip = new Strip(durationMs)
    const isTimer = lane.tracks.some(({ kind }) => kind === 'tick')
    for (const { kind, runs } of lane.tracks) if (!isTimer || kind !== 'call') strip.add(GLYPHS[kind], runs)
    for (const { from, to } of lane.starts) strip.fill(GLYPHS.start, from, to)
    return { label: labelOf(lane), strip }
  })
  const events = new Strip(durationMs)
  for (const { kind, runs, ms } of markers) events.add(GLYPHS[kind], runs, ms)
  if (markers.length > 0) rows.unshift({ label: 'events', strip: events })

  const width = Math.max(...rows.map(({ label }) => label.length), 0) + 2
  // A label need be no finer than a column.
  const unit =
    [HOUR, MINUTE, SECOND].find(each => each <= durationMs / TIMELINE_COLUMNS) ??
    (durationMs < 10 * SECOND ? 1 : SECOND)
  const quarters = [0, 1, 2, 3].map(quarter =>
    formatDuration(Math.round((durationMs * quarter) / 4 / unit) * unit).padEnd(TIMELINE_COLUMNS / 4),
  )
  const used = LAYERS.filter(glyph => rows.some(({ strip }) => strip.cells.includes(glyph)))
  const draw = (glyph: Glyph | undefined): string => (glyph ? paint(glyph[1], glyph[0]) : ' ')
  return [
    ' '.repeat(width) + paint('dim', quarters.join('').trimEnd()),
    ...rows.map(({ label, strip }) => (label.padEnd(width) + strip.cells.map(draw).join('')).trimEnd()),
    '',
    used.map(glyph => `${draw(glyph)} ${paint('dim', glyph[2])}`).join('  '),
  ]
}

function modLines([name, mod]: [string, ModReport]): string[] {
  const row = (label: string, text: string): string => `  ${paint('dim', oneLine(label).padEnd(10))} ${text}`.trimEnd()
  // A toast is never up for long, so the last one is worth a line.
  const toast = mod.gone.filter(({ place }) => place === 'toast').map(one => ({ ...one, place: 'last toast' }))
  const drawn = [...mod.drawn, ...toast].flatMap(({ place, text }) => {
    const lines = printable(text).trimEnd().split('\n')
    const rest = lines.length > MAX_DRAWN_LINES ? [`… ${plural(lines.length - MAX_DRAWN_LINES, 'more line')}`] : []
    if (lines.length === 1) return [row(place, lines.join(''))]
    return [row(place, ''), ...[...lines.slice(0, MAX_DRAWN_LINES), ...rest].map(line => `    │ ${line}`.trimEnd())]
  })
  return [paint('bold', oneLine(name)), ...factsOf(mod).map(([label, text]) => row(label, oneLine(text))), ...drawn]
}

export function formatReport(report: Report, timeline: Timeline): string {
  const { mods, findings, notes, unmet } = report
  const verdict = [
    findings.length > 0 ? paint('red', plural(findings.length, 'finding')) : paint('green', 'No findings'),
    ...(unmet.length > 0 ? [paint('red', `${plural(unmet.length, 'expectation')} not met`)] : []),
  ]
  const blocks = [
    [paint('bold', titleOf(report))],
    timelineLines(timeline, report.durationMs),
    ...Object.entries(mods).map(modLines),
    replayRemarks(report).map(formatNote),
    notes.map(note => paint('dim', formatNote(note))),
    ...findings.map(finding => [formatFinding(finding)]),
    unmet.map(item => `${at(item)}${oneLine(item.message)}`),
    [`${verdict.join(', ')}. ${reachOf(report)}`],
  ]
  return blocks
    .filter(lines => lines.length > 0)
    .map(lines => lines.join('\n'))
    .join('\n\n')
}

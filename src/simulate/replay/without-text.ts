// A page is made to be shared, and a mod can put a transcript's text, changed in any way, into whatever it draws, throws
// or runs. So nothing is searched for: every field that a running mod can word is emptied.
import type { ModReport, Note, Report } from '../report.ts'
import { RULES } from '../rules.ts'
import type { Timeline, Track } from '../timeline.ts'

const NOTE =
  'This page leaves out what the mods drew, threw and ran, since it may repeat the transcript. --with-text keeps it.'

function modWithoutText(mod: ModReport): ModReport {
  const runs = Object.values(mod.processes).reduce((sum, count) => sum + count, 0)
  return {
    ...{ ...mod, processes: { programs: runs }, drawn: [], gone: [] },
    ...{ commands: [], argumentHints: {}, tools: [], controls: [], drawnControls: [] },
  }
}

const labelOf = ({ kind, label }: Track): string =>
  kind === 'failure' ? 'failure' : kind === 'call' ? label.replace(/^(\$\S+) .*/s, '$1') : label

export function withoutText(report: Report, { lanes, markers }: Timeline): [Report, Timeline] {
  const { replay } = report
  const notes: Note[] = report.notes.flatMap(note => (note.file ? [{ ...note, message: note.rule }] : []))
  return [
    {
      ...report,
      mods: Object.fromEntries(Object.entries(report.mods).map(([name, mod]) => [name, modWithoutText(mod)])),
      findings: report.findings.map(one => ({
        ...one,
        message: RULES[one.rule].description,
        fix: RULES[one.rule].fix,
      })),
      notes: [...notes, { rule: 'no-effect', message: NOTE }],
      unmet: report.unmet.map(one => ({ ...one, message: 'This expectation does not hold' })),
      madeUp: [],
      replay: replay && {
        ...replay,
        changes: replay.changes.map(change => ({
          ...change,
          examples: change.examples.map(({ at }) => ({ at, text: '' })),
        })),
      },
    },
    {
      lanes: lanes.map(lane => ({ ...lane, tracks: lane.tracks.map(track => ({ ...track, label: labelOf(track) })) })),
      markers: markers.map(marker => (marker.kind === 'person' ? { ...marker, label: 'the person' } : marker)),
    },
  ]
}

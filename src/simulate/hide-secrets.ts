import type { Secrets } from '../kernel/secrets.ts'
import type { ModReport, Report } from './report.ts'
import type { Timeline } from './timeline.ts'

// Only what can quote a mod is searched: a short secret may also be a word in a path or in a rule's name.

export function hideInReport(report: Report, secrets: Secrets): Report {
  const inMessages = <T extends { message: string }>(items: readonly T[]): T[] =>
    items.map(item => ({ ...item, message: secrets.hide(item.message) }))
  const inMod = (mod: ModReport): ModReport => ({
    ...mod,
    processes: Object.fromEntries(Object.entries(mod.processes).map(([name, count]) => [secrets.hide(name), count])),
    drawn: mod.drawn.map(drawn => ({ ...drawn, place: secrets.hide(drawn.place) })),
    gone: mod.gone.map(drawn => ({ ...drawn, place: secrets.hide(drawn.place) })),
    argumentHints: secrets.hide(mod.argumentHints),
    tools: secrets.hide(mod.tools),
    controls: secrets.hide(mod.controls),
    drawnControls: secrets.hide(mod.drawnControls),
  })
  return {
    ...report,
    mods: Object.fromEntries(Object.entries(report.mods).map(([name, mod]) => [name, inMod(mod)])),
    findings: inMessages(report.findings).map(finding => ({ ...finding, fix: secrets.hide(finding.fix) })),
    notes: inMessages(report.notes),
    unmet: inMessages(report.unmet),
    madeUp: report.madeUp.map(call => ({ ...call, name: secrets.hide(call.name) })),
  }
}

export function hideInTimeline({ lanes, markers }: Timeline, secrets: Secrets): Timeline {
  const inLabels = <T extends { label: string }>(items: readonly T[]): T[] =>
    items.map(item => ({ ...item, label: secrets.hide(item.label) }))
  return { lanes: lanes.map(lane => ({ ...lane, tracks: inLabels(lane.tracks) })), markers: inLabels(markers) }
}

import path from 'node:path'
import { formatPosition, type Position } from '../base/errors.ts'
import { formatBytes, formatCount, formatDuration, plural } from '../base/units.ts'
import { isInside } from '../plugin/files.ts'
import type { ModReport, Report } from './report.ts'

// The wording that the terminal and the page share.

export function titleOf({ durationMs, from, tz }: Report): string {
  // Swedish is the locale that writes dates as ISO 8601 does.
  const start = new Date(from).toLocaleString('sv', { timeZone: tz, dateStyle: 'short', timeStyle: 'short' })
  return `${formatDuration(durationMs)} from ${start} ${tz}`
}

/** `file:line`, short where the file is under the working folder. */
export function placeOf({ file, line }: { file?: string | undefined; line?: number | undefined }): string {
  if (file === undefined) return ''
  return formatPosition({ file: isInside(process.cwd(), file) ? path.relative('.', file) : file, line })
}

/** For where the mod is named already. */
export const shortPlaceOf = ({ file, line }: Position): string => formatPosition({ file: path.basename(file), line })

function tally(counts: Record<string, number>, perDay: number): string {
  const sorted = Object.entries(counts).sort(([, a], [, b]) => b - a)
  const parts = sorted.filter(([, count]) => count > 0).map(([name, count]) => `${name} ${formatCount(count)}`)
  return parts.length > 0 ? `${parts.join(', ')} (${formatCount(perDay)} a day)` : 'none'
}

export function factsOf({ ticks, calls, processes, spend, store, perDay }: ModReport): [label: string, text: string][] {
  const growth = store.grewBy > 0 ? ` (${formatBytes(perDay.storeBytes)} more a day)` : ''
  return [
    ['ticks', ticks > 0 ? `${formatCount(ticks)} (${formatCount(perDay.ticks)} a day)` : 'none'],
    ['calls', tally(calls, perDay.calls)],
    ['processes', tally(processes, perDay.processes)],
    ['spending', tally(spend, perDay.spend)],
    ['store', store.keys > 0 ? `${plural(store.keys, 'key')}, ${formatBytes(store.bytes)}${growth}` : 'empty'],
  ]
}

import path from 'node:path'
import { formatPosition, type Position } from '../base/errors.ts'
import { formatBytes, formatCount, formatDuration, plural } from '../base/units.ts'
import { SPEND_CLASSES } from '../kernel/cause.ts'
import { isInside } from '../plugin/files.ts'
import type { Coverage, ModReport, Report } from './report.ts'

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

type Fact = [label: string, text: string]

const dollars = (usd: number): string =>
  usd > 0 && usd < 0.0001
    ? '<$0.0001'
    : `$${usd.toLocaleString('en', { minimumFractionDigits: usd < 1 ? 4 : 2, maximumFractionDigits: usd < 1 ? 4 : 2 })}`

function moneyOf({ tokens, usd, unpriced, perDay }: ModReport): Fact[] {
  const priced = SPEND_CLASSES.filter(name => usd[name] > 0).map(name => `${name} ${dollars(usd[name])}`)
  const costs = [
    ...(priced.length > 0 ? [`${priced.join(', ')} (about ${dollars(perDay.usd)} a day)`] : []),
    ...(unpriced > 0 ? [`${plural(unpriced, 'request')} with no known price`] : []),
  ]
  const facts: Fact[] = [
    ['tokens', perDay.tokens > 0 ? tally(tokens, perDay.tokens) : ''],
    ['cost', costs.join(', and ')],
  ]
  return facts.filter(([, text]) => text !== '')
}

type Counted = Record<'hooks' | 'lines', Coverage['hooks']>

export const shareOf = ({ hooks, lines }: Counted): string =>
  `${formatCount(hooks.ran)} of ${plural(hooks.total, 'hook')} and ${formatCount(lines.ran)} of ${plural(lines.total, 'line')}`

export const unexercisedOf = ({ unexercised }: Coverage): string =>
  unexercised.map(hook => `${hook.event} (${shortPlaceOf(hook)})`).join(', ')

/** What a count of findings is worth: how much of the mods ran, and how to run more. */
export function reachOf({ mods, hasPerson }: Report): string {
  const all = Object.values(mods)
  const sum = (part: keyof Counted) => ({
    ran: all.reduce((count, mod) => count + mod[part].ran, 0),
    total: all.reduce((count, mod) => count + mod[part].total, 0),
  })
  const hint = hasPerson ? '' : ' Nobody used the session: --workday adds a person and a model.'
  return `${shareOf({ hooks: sum('hooks'), lines: sum('lines') })} ran.${hint}`
}

export function factsOf(mod: ModReport): Fact[] {
  const { ticks, calls, processes, spend, store, perDay, unexercised } = mod
  const growth = store.grewBy > 0 ? ` (${formatBytes(perDay.storeBytes)} more a day)` : ''
  return [
    ['ran', shareOf(mod)],
    ...(unexercised.length > 0 ? [['never ran', unexercisedOf(mod)] satisfies Fact] : []),
    ['ticks', ticks > 0 ? `${formatCount(ticks)} (${formatCount(perDay.ticks)} a day)` : 'none'],
    ['calls', tally(calls, perDay.calls)],
    ['processes', tally(processes, perDay.processes)],
    ['spending', tally(spend, perDay.spend)],
    ...moneyOf(mod),
    ['store', store.keys > 0 ? `${plural(store.keys, 'key')}, ${formatBytes(store.bytes)}${growth}` : 'empty'],
  ]
}

// The installed mods, a row each.
import stringWidth from 'string-width'
import { verdictWord } from '../audit/print.ts'
import { type Reach, reachOf } from '../audit/reach.ts'
import { oneLine, paint } from '../simulate/print.ts'
import type { Cost, ModCheck } from './report.ts'

const MOST_NAMES = 3

function listed(names: readonly string[]): string {
  const more = names.length > MOST_NAMES ? ` +${names.length - MOST_NAMES}` : ''
  return oneLine(names.slice(0, MOST_NAMES).join(', ')) + more || '-'
}

function dollars(cost: Cost | undefined, part: 'day' | 'night'): string {
  if (!cost) return '?'
  const usd = cost[part]
  const amount = usd > 0 && usd < 0.005 ? '<$0.01' : usd.toLocaleString('en', { style: 'currency', currency: 'USD' })
  return `${cost.isScaled ? '~' : ''}${amount}${cost.unpriced > 0 ? '+' : ''}`
}

function rowOf(name: string, mod: ModCheck, hasRun: boolean): string[] {
  const reach = reachOf(mod)
  const named = (wanted: Reach['kind']): string => listed(reach.flatMap(one => (one.kind === wanted ? one.name : [])))
  return [
    oneLine(mod.id ?? name),
    verdictWord(mod),
    ...(hasRun ? [dollars(mod.cost, 'day'), dollars(mod.cost, 'night')] : []),
    listed(mod.timers),
    named('program'),
    named('host'),
  ]
}

function legendOf(mods: readonly ModCheck[]): string[] {
  const spendsUnseen = ({ spend, cost }: ModCheck) =>
    spend !== 'never' && cost && cost.day + cost.night + cost.unpriced === 0
  const unseen = mods.filter(spendsUnseen).map(({ id = '' }) => id)
  return [
    'Dollars are list prices, for a simulated working day and the 16 hours after it.',
    ...(unseen.length > 0 ? [`Nothing in that day set off the spending of ${oneLine(unseen.join(', '))}.`] : []),
    ...(mods.some(({ cost }) => cost?.isScaled) ? ['~ is scaled up from a part of the day.'] : []),
    ...(mods.some(({ cost }) => cost?.unpriced) ? ['+ leaves out requests with no known price.'] : []),
  ]
}

export function tableLines(mods: Readonly<Record<string, ModCheck>>, hasRun: boolean): string[] {
  const installed = Object.entries(mods).filter(([, { id }]) => id)
  if (installed.length === 0) return []
  const head = ['Mod', 'Verdict', ...(hasRun ? ['Day', 'Night'] : []), 'Timers', 'Programs', 'Hosts']
  const rows = [head.map(text => paint('bold', text)), ...installed.map(([name, mod]) => rowOf(name, mod, hasRun))]
  const widths = head.map((_, column) => Math.max(...rows.map(row => stringWidth(row[column] ?? ''))))
  const padded = (cell: string, column: number): string => cell + ' '.repeat((widths[column] ?? 0) - stringWidth(cell))
  const legend = hasRun ? legendOf(installed.map(([, mod]) => mod)) : []
  return [...rows.map(row => row.map(padded).join('  ').trimEnd()), ...legend.map(line => paint('dim', line))]
}

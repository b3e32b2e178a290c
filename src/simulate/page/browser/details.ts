import type { Position } from '../../../base/errors.ts'
import { formatCount, formatDuration } from '../../../base/units.ts'
import { firstFrom } from '../../series.ts'
import { sourceKey } from '../data.ts'
import type { PageState } from './paint.ts'

/** Strings become text nodes, so nothing that a mod wrote is ever read as markup. */
function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const node = document.createElement(tag)
  node.className = className
  node.append(...children)
  return node
}

const isSameLine = (a?: Position, b?: Position): boolean => a?.file === b?.file && a?.line === b?.line

/** What happened at the chosen dot, and on which lines. */
export function detailsOf({ choice, data, axis }: PageState): HTMLElement[] {
  if (!choice) return []
  const { row, time } = choice
  const { lane, ticks } = row
  const entry = (kind: string, label: string, position: Position | undefined): HTMLElement => {
    const { place = '', text = '' } = (position && data.sources[sourceKey(position)]) ?? {}
    const cells = [element('td', kind, label), element('td', 'place', place), element('td', 'code', text)]
    return element('tr', '', ...cells)
  }

  // A tick owns all that its lane does until the next one.
  const number = ticks ? firstFrom(ticks.times, time + 1e-3) : 0
  const from = ticks?.times[number - 1] ?? time
  const to = ticks ? (ticks.times[number] ?? Number.POSITIVE_INFINITY) : time + 1e-3
  const countIn = (times: Float64Array): number => firstFrom(times, to) - firstFrom(times, from)
  const done = row.tracks.flatMap(({ kind, label, position, times }) => {
    const count = countIn(times)
    // A call that spent is listed once, as spending.
    const spends = row.tracks.filter(track => track.kind === 'spend' && isSameLine(track.position, position))
    const isListed = kind === 'call' && spends.some(spend => countIn(spend.times) > 0)
    if (kind === 'tick' || count === 0 || isListed) return []
    return [entry(kind, count > 1 ? `${label} × ${formatCount(count)}` : label, position)]
  })
  const starts = lane.starts
    .filter(start => start.from <= time && time <= start.to)
    .map(start => entry('start', `${start.label}, ${formatDuration(start.to - start.from)}`, lane.position))

  const what = ticks ? `tick ${formatCount(number)} of ${formatCount(ticks.count)}` : lane.label
  return [
    element('h3', '', `${lane.mod}: ${what}`, element('small', '', `${axis.tell(time)}, ${formatDuration(time)} in`)),
    element('table', '', ...(ticks ? [entry('tick', lane.label, lane.position)] : []), ...starts, ...done),
  ]
}

import type { Position } from '../../../base/errors.ts'
import { formatCount, formatDuration } from '../../../base/units.ts'
import { sourceKey } from '../data.ts'
import type { PageState } from './paint.ts'
import { type Choice, rangeAt, type TrackTimes } from './rows.ts'

/** Strings become text nodes, so nothing that a mod wrote is ever read as markup. */
function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const node = document.createElement(tag)
  node.className = className
  node.append(...children)
  return node
}

const isSameLine = (a?: Position, b?: Position): boolean => a?.file === b?.file && a?.line === b?.line

/** Timers that have piled up tick together. */
const MAX_TICKS = 3

/** How often a track's work was done, and when first. */
interface Work {
  readonly track: TrackTimes
  readonly count: number
  readonly first: number
}

function workAt(track: TrackTimes, time: number): Work {
  const [from, after] = rangeAt(track.times, time)
  return { track, count: after - from, first: time }
}

function workOfTick(track: TrackTimes, tick: number): Work {
  const { owners, times } = track
  const from = owners.indexOf(tick)
  const own = from < 0 ? [] : owners.subarray(from, owners.lastIndexOf(tick) + 1).filter(owner => owner === tick)
  return { track, count: own.length, first: times[from] ?? 0 }
}

/** The numbers of the ticks that have a dot at the choice, those that spent or failed first. */
function ticksAt({ row, time }: Choice): number[] {
  const ownersIn = (tracks: readonly TrackTimes[]): number[] =>
    tracks.flatMap(({ times, owners }) => [...owners.subarray(...rangeAt(times, time))]).filter(owner => owner > 0)
  const dotted = ownersIn(row.dotted.toReversed())
  return [...new Set(dotted.length > 0 ? dotted : ownersIn(row.tracks))]
}

/** What happened at the chosen dot, and on which lines. */
export function detailsOf({ choice, data, axis, markers, findings }: PageState): HTMLElement[] {
  if (!choice) return []
  const { row, time } = choice
  const { lane, ticks } = row
  const entry = (kind: string, label: string, position?: Position): HTMLElement => {
    const { place = '', text = '' } = (position && data.sources[sourceKey(position)]) ?? {}
    const cells = [element('td', kind, label), element('td', 'place', place), element('td', 'code', text)]
    return element('tr', '', ...cells)
  }
  const part = (what: string, at: number, entries: HTMLElement[]): HTMLElement[] => {
    const who = lane.session > 1 ? `${lane.mod} (session ${lane.session})` : lane.mod
    const when = element('small', '', `${axis.tell(at)}, ${formatDuration(at)} in`)
    return [element('h3', '', `${who}: ${what}`, when), element('table', '', ...entries)]
  }
  const entriesOf = (all: Work[], since: number): HTMLElement[] => {
    const done = all.filter(({ track, count }) => count > 0 && track.kind !== 'tick').sort((a, b) => a.first - b.first)
    // A call that spent is listed once, as spending.
    const hasSpent = (call: Work): boolean =>
      done.some(
        ({ track, count }) =>
          track.kind === 'spend' &&
          isSameLine(track.position, call.track.position) &&
          count >= call.count &&
          call.track.label === track.label.split(',')[0],
      )
    return done
      .filter(work => work.track.kind !== 'call' || !hasSpent(work))
      .map(({ track: { kind, label, position }, count, first }) => {
        const times = count > 1 ? ` × ${formatCount(count)}` : ''
        return entry(
          kind,
          `${label}${times}${first > since ? `, after ${formatDuration(first - since)}` : ''}`,
          position,
        )
      })
  }

  const beside = [
    ...markers.filter(marker => marker.times.includes(time)).map(({ kind, label }) => entry(kind, label)),
    ...findings
      .filter(place => place.row === row && place.time === time)
      .map(({ finding }) => entry('found', finding.rule, finding)),
  ]
  const numbers = ticksAt(choice)
  if (!ticks || numbers.length === 0) {
    const starts = lane.starts
      .filter(start => start.from <= time && time <= start.to)
      .map(start => entry('start', `${start.label}, ${formatDuration(start.to - start.from)}`, lane.position))
    const done = entriesOf(
      row.tracks.map(track => workAt(track, time)),
      time,
    )
    return part(lane.label, time, [...starts, ...done, ...beside])
  }

  const parts = numbers.slice(0, MAX_TICKS).flatMap((number, index) => {
    const began = ticks.times[number - 1] ?? time
    return part(`tick ${formatCount(number)} of ${formatCount(ticks.count)}`, began, [
      entry('tick', lane.label, lane.position),
      ...entriesOf(
        row.tracks.map(track => workOfTick(track, number)),
        began,
      ),
      ...(index === 0 ? beside : []),
    ])
  })
  const more = numbers.length - MAX_TICKS
  return more > 0 ? [...parts, element('p', 'faint', `And ${formatCount(more)} more at this moment.`)] : parts
}

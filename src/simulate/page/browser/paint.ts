import { firstFrom } from '../../series.ts'
import type { Marker } from '../../timeline.ts'
import { AXIS_HEIGHT, type PageData, ROW_HEIGHT } from '../data.ts'
import type { Axis } from './axis.ts'
import { type Caption, placeCaptions } from './captions.ts'
import type { PlacedFinding } from './places.ts'
import type { Choice, TimelineRow } from './rows.ts'
import type { TimeRange } from './view.ts'

export interface PageState {
  readonly data: PageData
  readonly rows: readonly TimelineRow[]
  readonly markers: readonly (Marker & { times: Float64Array })[]
  readonly findings: readonly PlacedFinding[]
  readonly view: TimeRange
  readonly axis: Axis
  choice: Choice | undefined
}

const RADII = { call: 2, tick: 2.25, failure: 3.25, spend: 3.25 }

/** Where lines or captions compete for room, the earlier kind wins. */
const CAPTION_ORDER: readonly Marker['kind'][] = ['clear', 'reload', 'sleep', 'other', 'person']

/** Visits what is on screen, at most once for each pixel, so the cost follows the width and not the count. */
function eachVisible(
  times: Float64Array,
  view: TimeRange,
  lead: number,
  visit: (x: number, time: number) => void,
): void {
  for (let index = firstFrom(times, view.timeAt(0) - lead); index < times.length; ) {
    const time = times[index] as number
    const x = view.xOf(time)
    if (x > view.width) return
    visit(x, time)
    index = Math.max(index + 1, firstFrom(times, view.timeAt(x + 1)))
  }
}

export function paint(canvas: HTMLCanvasElement, state: PageState): void {
  const { rows, view, axis, choice } = state
  const height = AXIS_HEIGHT + rows.length * ROW_HEIGHT
  view.width = canvas.clientWidth
  canvas.width = view.width * devicePixelRatio
  canvas.height = height * devicePixelRatio
  const pen = canvas.getContext('2d')
  if (!pen) return
  pen.scale(devicePixelRatio, devicePixelRatio)
  pen.font = '11px system-ui, sans-serif'

  const style = getComputedStyle(canvas)
  const ink = (name: string): void => {
    pen.fillStyle = pen.strokeStyle = style.getPropertyValue(`--${name}`)
  }
  const middleOf = (index: number): number => AXIS_HEIGHT + (index + 0.5) * ROW_HEIGHT
  const column = (x: number, width: number, top: number): void => {
    const left = Math.max(Math.round(x), -1)
    pen.fillRect(left, top, Math.min(x + width, view.width) - Math.max(x, -1), height - top)
  }
  const circle = (x: number, y: number, radius: number): void => {
    pen.beginPath()
    pen.arc(x, y, radius, 0, 2 * Math.PI)
  }

  for (const { time, text } of axis.labels(view)) {
    const x = view.xOf(time)
    ink('rule')
    column(x, 1, AXIS_HEIGHT)
    ink('faint')
    const { width } = pen.measureText(text)
    pen.fillText(text, Math.min(Math.max(x - width / 2, 2), view.width - width - 2), 15)
  }
  ink('rule')
  for (let index = 0; index < rows.length; index++) pen.fillRect(0, AXIS_HEIGHT + index * ROW_HEIGHT, view.width, 1)

  const markers = state.markers.toSorted((a, b) => CAPTION_ORDER.indexOf(a.kind) - CAPTION_ORDER.indexOf(b.kind))
  for (const { kind, times, ms } of markers.toReversed()) {
    ink(kind)
    const isMajor = kind === 'clear' || kind === 'reload'
    pen.globalAlpha = isMajor ? 1 : ms > 0 ? 0.15 : 0.35
    eachVisible(times, view, ms, (x, time) => column(x, Math.max(view.xOf(time + ms) - x, 1), AXIS_HEIGHT - 3))
  }
  pen.globalAlpha = 1
  const captions = markers.flatMap(({ kind, label, times, ms }) => {
    const text = label.length > 24 ? `${label.slice(0, 23)}…` : label
    const width = pen.measureText(text).width + 8
    const found: Caption[] = []
    eachVisible(times, view, ms, x => found.push({ kind, text, width, x: Math.max(x, 0) }))
    return found
  })
  for (const { kind, text, x, left } of placeCaptions(captions, view.width)) {
    ink(kind)
    pen.fillRect(Math.round(x), AXIS_HEIGHT - 16, 1, 16)
    pen.fillText(text, left + 4, AXIS_HEIGHT - 6)
  }

  for (const [index, row] of rows.entries()) {
    const y = middleOf(index)
    ink('start')
    for (const { from, to } of row.lane.starts) {
      const [left, right] = [Math.max(view.xOf(from), -9), Math.min(view.xOf(to), view.width + 9)]
      if (right >= left) pen.fillRect(left - 4, y - 8, right - left + 8, 16)
    }
    for (const { kind, times } of row.dotted) {
      ink(kind)
      eachVisible(times, view, 0, x => {
        circle(x, y, RADII[kind])
        pen.fill()
      })
    }
    if (choice?.row !== row) continue
    ink('text')
    pen.lineWidth = 1.5
    circle(view.xOf(choice.time), y, 7)
    pen.stroke()
  }
}

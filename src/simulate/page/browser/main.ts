import { timesOf } from '../../series.ts'
import { AXIS_HEIGHT, type PageData, ROW_HEIGHT } from '../data.ts'
import { Axis } from './axis.ts'
import { detailsOf } from './details.ts'
import { type PageState, paint } from './paint.ts'
import { dotsAround, firstChoice, placeFinding } from './places.ts'
import { type Choice, nearest, rowOf, timesAround } from './rows.ts'
import { TimeRange } from './view.ts'

const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement

export default function main(): void {
  const data: PageData = JSON.parse(byId('data').textContent ?? '')
  const canvas = byId('canvas') as HTMLCanvasElement
  const rows = data.timeline.lanes.map(rowOf)
  const view = new TimeRange(data.durationMs)
  const markers = data.timeline.markers.map(marker => ({ ...marker, times: timesOf(marker.runs) }))
  const findings = data.findings.flatMap(finding => placeFinding(rows, finding))
  const state: PageState = { data, rows, markers, findings, view, axis: new Axis(data), choice: undefined }

  const repaint = (): void => {
    paint(canvas, state)
    byId('range').textContent = `${state.axis.tell(view.from)} to ${state.axis.tell(view.from + view.span)}`
  }
  const choose = (choice: Choice | undefined): void => {
    if (!choice) return
    state.choice = choice
    if (!view.has(choice.time)) view.moveTo(choice.time - view.span / 2)
    byId('details').replaceChildren(...detailsOf(state))
    repaint()
  }
  const chooseNear = (index: number, time: number): void => {
    const row = rows[index]
    choose(row && { row, time: nearest(row, time) })
  }
  const zoom = (factor: number, anchor?: number): void => {
    const chosen = state.choice && view.has(state.choice.time) ? state.choice.time : undefined
    view.zoom(factor, anchor ?? chosen ?? view.from + view.span / 2)
    repaint()
  }
  const step = (direction: 1 | -1): void => {
    if (!state.choice) return
    const { row, time } = state.choice
    const around = timesAround(row, time)
    choose({ row, time: (direction > 0 ? around.find(t => t > time) : around.findLast(t => t < time)) ?? time })
  }
  const changeRow = (direction: 1 | -1): void =>
    chooseNear(state.choice ? rows.indexOf(state.choice.row) + direction : 0, state.choice?.time ?? 0)
  const jump = (direction: 1 | -1): void => {
    const from = state.choice
    const order = (a: Choice, b: Choice): number =>
      direction * (a.time - b.time || rows.indexOf(a.row) - rows.indexOf(b.row))
    const places = [...findings, ...dotsAround(rows, ['spend', 'failure'], from?.time ?? 0)].sort(order)
    choose(places.find(place => !from || order(place, from) > 0))
  }
  const goTo = (time: number): void => chooseNear(state.choice ? rows.indexOf(state.choice.row) : 0, time)
  const pan = (direction: 1 | -1): void => {
    view.pan((direction * view.width) / 2)
    repaint()
  }

  const keys: Record<string, () => void> = {
    '+': () => zoom(4),
    '=': () => zoom(4),
    '-': () => zoom(1 / 4),
    '0': () => zoom(0),
    ArrowLeft: () => step(-1),
    ArrowRight: () => step(1),
    ArrowUp: () => changeRow(-1),
    ArrowDown: () => changeRow(1),
    'Shift+ArrowLeft': () => pan(-1),
    'Shift+ArrowRight': () => pan(1),
    Home: () => goTo(0),
    End: () => goTo(data.durationMs),
    n: () => jump(1),
    p: () => jump(-1),
  }
  document.addEventListener('keydown', event => {
    const action = (event.shiftKey && keys[`Shift+${event.key}`]) || keys[event.key]
    // Until the timeline has the focus, these scroll the page.
    const isForPage = ['ArrowUp', 'ArrowDown', 'Home', 'End'].includes(event.key) && event.target !== canvas
    if (!action || isForPage || event.ctrlKey || event.metaKey || event.altKey) return
    event.preventDefault()
    action()
  })
  for (const button of document.querySelectorAll<HTMLElement>('[data-key]')) {
    button.addEventListener('click', () => keys[button.dataset.key ?? '']?.())
  }
  for (const button of document.querySelectorAll<HTMLElement>('[data-finding]')) {
    button.addEventListener('click', () => {
      choose(findings.find(({ finding }) => finding === data.findings[Number(button.dataset.finding)]))
      canvas.focus()
    })
  }

  const onWheel = (event: WheelEvent): void => {
    event.preventDefault()
    view.pan(event.deltaX)
    zoom(Math.exp(-event.deltaY / 300), view.timeAt(event.offsetX))
  }
  canvas.addEventListener('wheel', onWheel, { passive: false })

  let dragged = 0
  canvas.addEventListener('pointerdown', event => {
    dragged = 0
    canvas.setPointerCapture(event.pointerId)
  })
  canvas.addEventListener('pointermove', event => {
    if (!canvas.hasPointerCapture(event.pointerId)) return
    dragged += Math.abs(event.movementX)
    view.pan(-event.movementX)
    repaint()
  })
  canvas.addEventListener('click', event => {
    if (dragged < 4) chooseNear(Math.floor((event.offsetY - AXIS_HEIGHT) / ROW_HEIGHT), view.timeAt(event.offsetX))
  })

  addEventListener('resize', repaint)
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', repaint)
  choose(firstChoice(rows, findings))
  repaint()
}

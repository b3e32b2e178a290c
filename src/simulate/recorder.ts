import type { Position } from '../base/errors.ts'
import { entry } from '../base/maps.ts'
import type { Cause } from '../kernel/cause.ts'
import { programOf } from '../worlds/virtual/processes.ts'
import type { Detector, Findings } from './findings/findings.ts'
import { errorOf, nameOf, periodOf } from './findings/wording.ts'
import { type SessionObserver, siteOf, type Timer } from './observer.ts'
import { Series } from './series.ts'
import { argvOf } from './tally.ts'
import type { Lane, Marker, Span, Timeline, Track } from './timeline.ts'

interface OpenTrack extends Omit<Track, 'count' | 'runs'> {
  readonly series: Series
}

interface OpenLane extends Pick<Lane, 'mod' | 'session' | 'position'> {
  label: string
  /** The period of its latest timer. */
  ms?: number
  /** By what tells tracks apart: a kind, a method or a class, then a line. */
  readonly tracks: Map<string, OpenTrack>
  readonly starts: Span[]
}

/** Writes down when things happen. With a `grain` it keeps one time for each stretch that long, and no calls of ticks. */
export class Recorder implements Detector {
  readonly #lanes = new Map<string, OpenLane>()
  readonly #markers = new Map<string, Omit<Marker, 'runs'> & { series: Series }>()

  constructor(
    private readonly findings: Findings,
    private readonly grain: number,
  ) {}

  observe(observer: SessionObserver): void {
    const { findings } = this
    const { session } = observer
    const laneFor = (key: string, mod: string, position: Position | undefined): OpenLane =>
      entry(this.#lanes, `${session} ${key}`, () => ({
        mod,
        session,
        label: 'hooks',
        position,
        tracks: new Map(),
        starts: [],
      }))
    const hooksOf = (mod: string, start?: Position): OpenLane => laneFor(mod, mod, start)
    const timerLanes = new WeakMap<Timer, OpenLane>()
    const laneOf = (mod: string, cause: Cause | undefined): OpenLane => {
      const timer = cause && observer.timerOf(cause)
      return (timer?.mod === mod && timerLanes.get(timer)) || hooksOf(mod)
    }

    const starting = new Set<string>()
    observer.on('load', ({ mod, isReload }) => {
      const { hooks, realm } = observer.kernel.mods.find(({ name }) => name === mod) ?? {}
      const start = hooks?.find(({ pattern }) => pattern === 'session.start')
      hooksOf(mod, realm?.locate(start?.site))
      if (start) starting.add(mod)
      if (isReload) this.mark('reload', 'reload')
    })
    observer.on('clear', () => this.mark('clear', '/clear'))
    const spans = new Map<number, { to: number }>()
    observer.on('dispatch', ({ id, event }) => {
      if (event !== 'session.start') return
      // It lasts to the end, unless it is heard to finish.
      const span = { label: event, from: findings.elapsed, to: findings.durationMs }
      for (const mod of starting) hooksOf(mod).starts.push(span)
      starting.clear()
      spans.set(id, span)
    })
    observer.on('dispatched', ({ id }) => {
      const span = spans.get(id)
      if (span && spans.delete(id)) span.to = findings.elapsed
    })

    observer.onTimer('armed', timer => {
      const lane = laneFor(timer.site, timer.mod, timer.position)
      if (lane.ms === undefined) lane.label = periodOf(timer)
      else if (lane.ms !== timer.ms) lane.label = timer.repeats ? 'every …' : 'after …'
      lane.ms = timer.ms
      timerLanes.set(timer, lane)
    })
    observer.onTimer('fired', (timer, { cause }) => this.#add(laneOf(timer.mod, cause), 'tick', 'tick', () => 'tick'))
    observer.on('call', ({ mod, method, e, cause, position }) => {
      if (this.grain > 0 && cause.tick) return
      const label = () => `$.${method} ${programOf(argvOf(method, e) ?? [])}`.trim()
      this.#add(laneOf(mod, cause), 'call', siteOf(method, position), label, position)
    })
    observer.on('spend', ({ mod, method, cause, position, class: spendClass }) => {
      const label = () => `${nameOf(method)}, ${spendClass}`
      this.#add(laneOf(mod, cause), 'spend', siteOf(spendClass, position), label, position)
    })
    observer.on('failure', failure => {
      const { mod, cause, where, position } = failure
      const at = observer.timeOf(failure) - findings.from
      this.#add(laneOf(mod, cause), 'failure', siteOf(where, position), () => errorOf(failure), position, at)
    })
  }

  mark(kind: Marker['kind'], label: string, ms = 0): void {
    const make = () => ({ kind, label, ms, series: new Series(this.grain) })
    entry(this.#markers, `${kind} ${label} ${ms}`, make).series.add(this.findings.elapsed)
  }

  timeline(): Timeline {
    const mods = [...this.findings.plugins.keys()]
    const lanes = [...this.#lanes.values()].map(({ tracks, ms: _, ...lane }) => ({
      ...lane,
      tracks: [...tracks.values()].map(({ series, ...track }) => ({
        ...track,
        count: series.count,
        runs: series.runs,
      })),
    }))
    return {
      lanes: lanes.sort((a, b) => mods.indexOf(a.mod) - mods.indexOf(b.mod) || a.session - b.session),
      markers: [...this.#markers.values()].map(({ series, ...marker }) => ({
        ...marker,
        runs: series.runs,
      })),
    }
  }

  #add(
    lane: OpenLane,
    kind: Track['kind'],
    key: string,
    label: () => string,
    position?: Position,
    at = this.findings.elapsed,
  ): void {
    const make = () => ({ kind, label: label(), position, series: new Series(this.grain) })
    entry(lane.tracks, key, make).series.add(at)
  }
}

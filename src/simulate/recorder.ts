import type { Position } from '../base/errors.ts'
import { entry } from '../base/maps.ts'
import type { Cause, Tick } from '../kernel/cause.ts'
import type { TraceRecord } from '../kernel/trace.ts'
import { programOf } from '../worlds/virtual/processes.ts'
import type { Detector, Findings } from './findings/findings.ts'
import { errorOf, nameOf, periodOf } from './findings/wording.ts'
import { type SessionObserver, siteOf, type Timer } from './observer.ts'
import { Series } from './series.ts'
import { argvOf } from './tally.ts'
import type { Lane, Marker, Span, Timeline, Track } from './timeline.ts'

interface OpenTrack extends Omit<Track, 'count' | 'runs' | 'owners'> {
  readonly series: Series
  readonly owners: Series
}

interface OpenLane extends Pick<Lane, 'mod' | 'session' | 'position'> {
  label: string
  /** The period of its latest timer. */
  ms?: number
  /** By kind and line, then by label. */
  readonly tracks: Map<string, Map<string, OpenTrack>>
  tickTrack?: OpenTrack
  readonly starts: Span[]
  readonly changes: Series
  ticks: number
}

/** A line may name a new program, or throw a new message, on every tick. */
const MAX_LABELS = 50
const OTHERS = 'others on this line'

/** Writes down when things happen. With a `grain` it keeps one time for each stretch that long, and no calls of ticks. */
export class Recorder implements Detector {
  readonly #lanes = new Map<string, OpenLane>()
  readonly #tickNumbers = new WeakMap<Tick, number>()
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
        changes: new Series(this.grain),
        ticks: 0,
      }))
    const hookLanes = new Map<string, OpenLane>()
    const hooksOf = (mod: string, start?: Position): OpenLane => entry(hookLanes, mod, () => laneFor(mod, mod, start))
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
    const noteChange = (mod?: string): void => {
      for (const lane of this.#lanes.values())
        if (lane.session === session && lane.mod === (mod ?? lane.mod)) lane.changes.add(findings.elapsed)
    }
    observer.on('unload', ({ mod }) => noteChange(mod))
    observer.on('clear', () => {
      this.mark('clear', '/clear')
      noteChange()
    })
    const spans = new Map<number, { to: number }>()
    observer.onEvent('dispatch', ['session.start'], ({ id, event }) => {
      // It lasts to the end, unless it is heard to finish.
      const span = { label: event, from: findings.elapsed, to: findings.durationMs }
      for (const mod of starting) hooksOf(mod).starts.push(span)
      starting.clear()
      spans.set(id, span)
    })
    observer.onEvent('dispatched', ['session.start'], ({ id }) => {
      const span = spans.get(id)
      if (span && spans.delete(id)) span.to = findings.elapsed
    })

    observer.onTimer('armed', timer => {
      const lane = laneFor(timer.site, timer.mod, timer.position)
      if (lane.ms === undefined) lane.label = periodOf(timer)
      else if (lane.ms !== timer.ms) lane.label = timer.repeats ? 'every …' : 'after …'
      lane.ms = timer.ms
      lane.changes.add(findings.elapsed)
      timerLanes.set(timer, lane)
    })
    observer.onTimer('fired', (timer, { cause }) => {
      const lane = laneOf(timer.mod, cause)
      if (cause.tick && this.grain === 0) this.#tickNumbers.set(cause.tick, ++lane.ticks)
      lane.tickTrack ??= this.#trackOf(lane, 'tick', 'tick', undefined)
      this.#add(lane, lane.tickTrack, cause)
    })
    observer.onCaller(({ mod, method, position }) => {
      const startsProcess = method.startsWith('process.')
      let own: OpenLane | undefined
      let last: { lane: OpenLane; program: string | undefined; track: OpenTrack } | undefined
      const onCall = ({ e, cause }: TraceRecord<'call'>): void => {
        if (this.grain > 0 && cause.tick) return
        own ??= hooksOf(mod)
        const lane = cause.tick ? laneOf(mod, cause) : own
        const argv = startsProcess ? argvOf(method, e) : undefined
        const program = argv && programOf(argv)
        if (last?.lane !== lane || last.program !== program)
          last = { lane, program, track: this.#trackOf(lane, 'call', `$.${method} ${program ?? ''}`.trim(), position) }
        this.#add(lane, last.track, cause)
      }
      return { onCall }
    })
    observer.on('spend', ({ mod, method, class: spendClass, cause, position }) => {
      const lane = laneOf(mod, cause)
      this.#add(lane, this.#trackOf(lane, 'spend', `${nameOf(method)}, ${spendClass}`, position), cause)
    })
    observer.on('failure', failure => {
      const { mod, cause, position } = failure
      const lane = laneOf(mod, cause)
      const at = observer.timeOf(failure) - findings.from
      this.#add(lane, this.#trackOf(lane, 'failure', errorOf(failure), position), cause, at)
    })
  }

  mark(kind: Marker['kind'], label: string, ms = 0): void {
    const make = () => ({ kind, label, ms, series: new Series(this.grain) })
    entry(this.#markers, `${kind} ${label} ${ms}`, make).series.add(this.findings.elapsed)
  }

  timeline(): Timeline {
    const mods = [...this.findings.plugins.keys()]
    const lanes = [...this.#lanes.values()].map(({ mod, session, label, position, starts, changes, tracks }) => ({
      mod,
      session,
      label,
      position,
      starts,
      changes: changes.runs,
      tracks: [...tracks.values()]
        .flatMap(byLabel => [...byLabel.values()])
        .map(({ series, owners, ...track }) => ({
          ...track,
          count: series.count,
          runs: series.runs,
          owners: owners.runs,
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

  #trackOf(lane: OpenLane, kind: Track['kind'], given: string, position: Position | undefined): OpenTrack {
    const byLabel = entry(lane.tracks, position ? siteOf(kind, position) : kind, () => new Map<string, OpenTrack>())
    const label = byLabel.has(given) || byLabel.size < MAX_LABELS ? given : OTHERS
    return entry(byLabel, label, () => ({
      kind,
      label,
      position,
      series: new Series(this.grain),
      owners: new Series(0),
    }))
  }

  #add(lane: OpenLane, { series, owners }: OpenTrack, cause: Cause | undefined, at = this.findings.elapsed): void {
    series.add(at)
    if (lane.ticks > 0) owners.add((cause?.tick && this.#tickNumbers.get(cause.tick)) ?? 0)
  }
}

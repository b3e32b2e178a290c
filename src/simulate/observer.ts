import type { Position } from '../base/errors.ts'
import { entry } from '../base/maps.ts'
import type { Cause, Root, Tick } from '../kernel/cause.ts'
import type { Kernel } from '../kernel/kernel.ts'
import type { RecordType, TimerFacts, TraceRecord } from '../kernel/trace.ts'
import { type Caller, type CallerReader, CallReaders, NOWHERE } from './call-readers.ts'

/** A timer, with nothing in it that would keep the timers before it in memory. */
export interface Timer extends Pick<TimerFacts, 'id' | 'kind' | 'ms' | 'position'> {
  readonly mod: string
  readonly repeats: boolean
  /** The same for every timer that one line of one mod sets. */
  readonly site: string
  /** What set it, for people: `session.start`, `/watch`, `tick`. */
  readonly setBy: string
  /** It was set while the mod loaded or started, or by a timer that was. */
  readonly isFromStart: boolean
  /** How many of its ticks have begun and not finished. */
  ticking: number
}

/** A timer, or a `$.clock.sleep`. */
export type Wait = Omit<Timer, 'kind'> & { readonly kind: Timer['kind'] | 'clock.sleep' }

type Phase = TraceRecord<'timer'>['phase']
type Names = readonly string[] | RegExp
/** The records that are about one event. */
type OfEvent = 'dispatch' | 'dispatched' | 'handled'
type TimerReader = (timer: Timer, record: TraceRecord<'timer'>) => void

const isAmong = (names: Names, name: string): boolean =>
  names instanceof RegExp ? names.test(name) : names.includes(name)

const sites = new WeakMap<Position, Map<string, string>>()

/** A key for one place in one mod. It is the same string each time, since a new one would have to be hashed again. */
export function siteOf(mod: string, position: Position = NOWHERE): string {
  const byMod = entry(sites, position, () => new Map())
  return entry(byMod, mod, () => `${mod} ${position.file}:${position.line}:${position.column}`)
}

/** One tick, or one event from outside with all that it led to. */
export const workOf = (cause: Cause): Tick | Root => cause.tick ?? cause.root

export const isStart = ({ root }: Cause): boolean => root.label === 'session.start' || root.label === 'load'

/** One session's trace, for readers that need to know which timer some work belongs to. */
export class SessionObserver {
  /** Set while a reader stops a mod, and has said why itself. */
  isStopping = false
  readonly #timers = new WeakMap<TimerFacts, Timer>()
  readonly #timerReaders: Record<Phase, TimerReader[]> = { armed: [], fired: [], ticked: [], cancelled: [] }
  readonly #eventReaders = new Map<OfEvent, Map<string, ((record: never) => void)[]>>()
  readonly #calls = new CallReaders()
  readonly #endCallbacks: (() => void)[] = []
  readonly #stops: (() => void)[] = []

  constructor(
    readonly kernel: Kernel,
    /** Counted from 1. */
    readonly session: number,
  ) {
    this.on('dispatch', ({ cause, time }) => {
      if (!cause.tick) cause.root.beganAt ??= time
    })
    this.on('call', call => this.#calls.called(call))
    this.on('answered', answer => this.#calls.answered(answer))
    let last: Timer | undefined
    this.on('timer', record => {
      const { phase, timer: facts, cause } = record
      if (last?.id !== facts.id) last = entry(this.#timers, facts, () => this.#describe(record.mod, facts, cause))
      const timer = last
      if (phase === 'fired' && cause.tick) cause.tick.source = timer
      timer.ticking += phase === 'fired' ? 1 : phase === 'ticked' ? -1 : 0
      for (const reader of this.#timerReaders[phase]) reader(timer, record)
    })
  }

  on<T extends RecordType>(type: T, reader: (record: TraceRecord<T>) => void): void {
    this.#stops.push(this.kernel.trace.listen(reader, [type]))
  }

  /** Of the calls whose answers are read, those that have had none yet. */
  get openCalls(): TraceRecord<'call'>[] {
    return this.#calls.open
  }

  /** `choose` is asked once for each place that calls, so that its readers can look things up once too. */
  onCaller(choose: (caller: Caller) => CallerReader | undefined): void {
    this.#calls.add(choose)
  }

  onCall(methods: Names, onCall: CallerReader['onCall']): void {
    this.onCaller(({ method }) => (isAmong(methods, method) ? { onCall } : undefined))
  }

  /** Hears each answer beside the call that it answers. */
  onAnswer(methods: Names, onAnswer: CallerReader['onAnswer']): void {
    this.onCaller(({ method }) => (isAmong(methods, method) ? { onAnswer } : undefined))
  }

  onTimer(phase: Phase, reader: TimerReader): void {
    this.#timerReaders[phase].push(reader)
  }

  /** As `on`, for some events only. The others cost the reader nothing. */
  onEvent<T extends OfEvent>(type: T, events: readonly string[], reader: (record: TraceRecord<T>) => void): void {
    const readers = entry(this.#eventReaders, type, () => {
      const byEvent = new Map<string, ((record: never) => void)[]>()
      this.on<OfEvent>(type, record => {
        const heard = byEvent.get(record.event)
        if (heard) for (const each of heard) each(record as never)
      })
      return byEvent
    })
    for (const event of events) entry(readers, event, () => []).push(reader)
  }

  /** Hears each mod finish with one event. */
  onHandled(event: string, reader: (record: TraceRecord<'handled'>) => void): void {
    this.onEvent('handled', [event], reader)
  }

  /** The line of the hook. */
  placeOf({ mod, site }: TraceRecord<'handled'>): { mod: string; position: Position | undefined } {
    return { mod, position: this.kernel.mods.find(({ name }) => name === mod)?.realm.locate(site) }
  }

  /** Hears each timer and sleep begin, and each end: by running its course, or by being cancelled. */
  onWait(begin: (wait: Wait, cause: Cause) => void, end: (wait: Wait, isCancelled: boolean) => void): void {
    const sleeps = new Map<number, Wait>()
    this.onTimer('armed', (timer, { cause }) => begin(timer, cause))
    this.onTimer('fired', timer => void (timer.repeats || end(timer, false)))
    this.onTimer('cancelled', timer => end(timer, true))
    this.onCall(['clock.sleep'], ({ id, mod, e, cause, position }) => {
      const sleep = this.#describe(mod, { id, kind: 'clock.sleep' as const, ms: Number(e.ms), position }, cause)
      sleeps.set(id, sleep)
      begin(sleep, cause)
    })
    this.onAnswer(['clock.sleep'], ({ id }, { error }) => {
      const sleep = sleeps.get(id)
      if (sleep && sleeps.delete(id)) end(sleep, error !== undefined)
    })
  }

  /** The timer from whose tick the work descends. */
  timerOf(cause: Cause): Timer | undefined {
    return cause.tick?.source as Timer | undefined
  }

  /** Node tells of an unhandled rejection at no fixed moment, so that one is dated by the work that it came from. */
  timeOf({ where, cause, time }: TraceRecord<'failure'>): number {
    return (where === 'promise' && cause ? workOf(cause).beganAt : undefined) ?? time
  }

  atEnd(callback: () => void): void {
    this.#endCallbacks.push(callback)
  }

  /** Time is up. */
  end(): void {
    for (const callback of this.#endCallbacks) callback()
  }

  /** Unloads a mod that would keep the run from ending. */
  stopMod(name: string, reason: string): void {
    const { mods, starting } = this.kernel
    const mod = [...starting, ...mods].find(each => each.name === name)
    this.isStopping = true
    mod?.stop(reason)
    this.isStopping = false
  }

  close(): void {
    for (const stop of this.#stops) stop()
  }

  #describe<Kind extends Wait['kind']>(
    mod: string,
    { id, kind, ms, position }: Pick<Wait, 'id' | 'ms' | 'position'> & { kind: Kind },
    cause: Cause,
  ): Wait & { kind: Kind } {
    const repeats = kind === 'clock.every' || kind === 'setInterval'
    const isFromStart = isStart(cause) || (this.timerOf(cause)?.isFromStart ?? false)
    return {
      id,
      kind,
      ms,
      position,
      mod,
      repeats,
      site: siteOf(mod, position),
      setBy: cause.root.label,
      isFromStart,
      ticking: 0,
    }
  }
}

import type { Position } from '../../base/errors.ts'
import { entry } from '../../base/maps.ts'
import { formatDuration } from '../../base/units.ts'
import type { Tick } from '../../kernel/cause.ts'
import type { Timer } from '../observer.ts'
import type { Detector, Findings } from './findings.ts'

/** Calls that do work. The others are what a guard is made of, and two ticks may well be in one at once. */
const WORK = /^(process|http|model|fs|mcp|tool|agent)\.|^clock\.sleep$/

/** One tick's progress. */
interface RunningTick {
  readonly timer: Timer
  /** The places where it has begun to wait. A realm gives one object for one place. */
  readonly passed: Set<Position | undefined>
  readonly waits: Set<Wait>
  /** Its last wait that has ended, and when. */
  last?: { readonly position: Position | undefined; readonly until: number }
}

interface Wait {
  readonly flight: RunningTick
  readonly what: string
  readonly position: Position | undefined
  readonly since: number
}

/**
 * `overlapping-ticks`: a tick waits at a place that another tick of the same timer has come through, while that one
 * is still waiting too. A tick that a guard turns back never gets that far.
 */
export function overlap(findings: Findings): Detector {
  return {
    observe(observer) {
      const flights = new WeakMap<Tick, RunningTick>()
      const waiting = new WeakMap<Timer, Set<RunningTick>>()
      const newest = new WeakMap<Timer, RunningTick>()
      const peaks = new WeakMap<Timer, number>()
      const calls = new Map<number, Wait>()
      const timeouts = new Map<number, Wait>()

      function report(timer: Timer, what: string, count: number): void {
        peaks.set(timer, Math.max(peaks.get(timer) ?? 0, count))
        const wording = () =>
          `A tick outlasts its period of ${formatDuration(timer.ms)} waiting on ${what}, so ${peaks.get(timer)} ran at once`
        findings.find('overlapping-ticks', timer, wording)
      }

      /** Work that goes on after a pause was waiting all along, on a promise that no call shows. */
      function judgePause(flight: RunningTick): void {
        const { timer, waits, last } = flight
        const rival = newest.get(timer)
        if (!last || waits.size > 0 || last.until === findings.elapsed || rival === flight) return
        if (rival?.passed.has(last.position)) report(timer, 'a promise', 2)
      }

      function begin(tick: Tick, timer: Timer, what: string, position: Position | undefined): Wait {
        const flight = entry(flights, tick, (): RunningTick => ({ timer, passed: new Set(), waits: new Set() }))
        if (flight.passed.size === 0) newest.set(timer, flight)
        else judgePause(flight)
        const wait = { flight, what, position, since: findings.elapsed }
        flight.passed.add(position)
        flight.waits.add(wait)
        entry(waiting, timer, () => new Set()).add(flight)
        return wait
      }

      function judge({ flight, what, position, since }: Wait): void {
        const { timer } = flight
        const all = waiting.get(timer)
        const now = findings.elapsed
        if (since === now || !all || all.size < 2) return
        const isRival = (other: RunningTick): boolean =>
          other !== flight &&
          [...other.waits].some(
            wait => wait.since < now && (other.passed.has(position) || flight.passed.has(wait.position)),
          )
        for (const other of all) {
          if (!isRival(other)) continue
          report(timer, what, all.size)
          return
        }
      }

      function end(waits: Map<number, Wait>, id: number, counts = true): void {
        const wait = waits.get(id)
        if (!wait) return
        if (counts) judge(wait)
        waits.delete(id)
        wait.flight.waits.delete(wait)
        wait.flight.last = { position: wait.position, until: findings.elapsed }
        if (wait.flight.waits.size === 0) waiting.get(wait.flight.timer)?.delete(wait.flight)
      }

      observer.onCall(WORK, ({ id, mod, method, cause, position }) => {
        const timer = observer.timerOf(cause)
        if (cause.tick && timer?.repeats && timer.mod === mod) {
          calls.set(id, begin(cause.tick, timer, `$.${method}`, position))
        }
      })
      observer.onAnswer(WORK, ({ id }) => end(calls, id))

      // A timeout is a wait only while some tick has not returned. Otherwise it is work put off for later.
      observer.onTimer('fired', timer => void (timer.repeats || end(timeouts, timer.id)))
      observer.onTimer('armed', (timeout, { cause }) => {
        const timer = observer.timerOf(cause)
        if (cause.tick && timer?.repeats && !timeout.repeats && timer.ticking > 0) {
          timeouts.set(timeout.id, begin(cause.tick, timer, timeout.kind, timeout.position))
        }
      })
      observer.onTimer('ticked', timer => {
        if (!timer.repeats || timer.ticking > 0 || timeouts.size === 0) return
        for (const [id, { flight }] of timeouts) if (flight.timer === timer) end(timeouts, id, false)
      })
      observer.onTimer('cancelled', timer => end(timeouts, timer.id, false))
      observer.atEnd(() => calls.forEach(judge))
    },
  }
}

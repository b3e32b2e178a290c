import type { Position } from '../../base/errors.ts'
import { entry } from '../../base/maps.ts'
import { formatCount } from '../../base/units.ts'
import type { Detector, Findings } from './findings.ts'

/** Past this many calls and ticks with no time passing, a mod is stopped. */
const MAX_AT_ONCE = 50_000

/** A mod that sets one of its options as it starts reloads for ever. */
const MAX_LOADS_AT_ONCE = 100

/** What a mod has done at one instant, and where it last was. */
interface Burst {
  time: number
  messages: number
  loads: number
  position?: Position | undefined
}

/** `runaway`: a mod that would keep the clock from ever moving on. The kernel stops those that never even call. */
export function runaway(findings: Findings): Detector {
  return {
    observe(observer) {
      const bursts = new Map<string, Burst>()

      const burstOf = (mod: string): Burst => entry(bursts, mod, () => ({ time: 0, messages: 0, loads: 0 }))

      function moveTo(time: number, burst: Burst): void {
        if (burst.time !== time) burst.messages = burst.loads = 0
        burst.time = time
      }

      function stop(mod: string, burst: Burst, what: string): void {
        const { position } = burst
        Object.assign(burst, { messages: 0, loads: 0, position: undefined })
        findings.find('runaway', { mod, position }, () => `The mod was stopped, because ${what} with no time passing`, {
          doubt: 'reply',
        })
        observer.stopMod(mod, what)
      }

      function count(mod: string, burst: Burst, time: number, position: Position | undefined): void {
        moveTo(time, burst)
        burst.position = position
        if (++burst.messages > MAX_AT_ONCE) stop(mod, burst, `it made ${formatCount(MAX_AT_ONCE)} calls and ticks`)
      }

      observer.onCaller(({ mod, position }) => {
        const burst = burstOf(mod)
        return { onCall: ({ time }) => count(mod, burst, time, position) }
      })
      observer.onTimer('fired', ({ mod, position }, { time }) => count(mod, burstOf(mod), time, position))
      observer.on('load', ({ mod, time }) => {
        const burst = burstOf(mod)
        moveTo(time, burst)
        if (++burst.loads > MAX_LOADS_AT_ONCE) stop(mod, burst, `it reloaded ${MAX_LOADS_AT_ONCE} times`)
      })
      observer.on('failure', ({ mod, where, error, time, position }) => {
        if (where !== 'stopped' || observer.isStopping) return
        const burst = bursts.get(mod)
        const place = { mod, position: position ?? (burst?.time === time ? burst.position : undefined) }
        findings.find('runaway', place, () => `The mod was stopped, because ${error.message}`)
      })
    },
  }
}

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

      function burstOf(mod: string, time: number): Burst {
        const burst = entry(bursts, mod, () => ({ time, messages: 0, loads: 0 }))
        if (burst.time !== time) burst.messages = burst.loads = 0
        burst.time = time
        return burst
      }

      function stop(mod: string, { position }: Burst, what: string): void {
        bursts.delete(mod)
        findings.find('runaway', { mod, position }, () => `The mod was stopped, because ${what} with no time passing`, {
          doubt: 'reply',
        })
        observer.stopMod(mod, what)
      }

      function count(mod: string, time: number, position: Position | undefined): void {
        const burst = burstOf(mod, time)
        burst.position = position
        if (++burst.messages > MAX_AT_ONCE) stop(mod, burst, `it made ${formatCount(MAX_AT_ONCE)} calls and ticks`)
      }

      observer.on('call', ({ mod, time, position }) => count(mod, time, position))
      observer.onTimer('fired', ({ mod, position }, { time }) => count(mod, time, position))
      observer.on('load', ({ mod, time }) => {
        const burst = burstOf(mod, time)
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

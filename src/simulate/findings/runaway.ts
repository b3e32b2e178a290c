import type { Position } from '../../api/errors.ts'
import { entry } from '../maps.ts'
import { formatCount } from '../units.ts'
import type { Casebook, Reader } from './casebook.ts'

/** Past this many calls and ticks with no time passing, a mod is stopped. */
export const MAX_AT_ONCE = 50_000

/** `runaway`: a mod that would keep the clock from ever moving on. The kernel stops those that never even call. */
export function runaway(book: Casebook): Reader {
  return {
    watch(watch) {
      const bursts = new Map<string, { time: number; count: number; position?: Position | undefined }>()

      function count(mod: string, time: number, position: Position | undefined): void {
        const burst = entry(bursts, mod, () => ({ time, count: 0 }))
        burst.count = burst.time === time ? burst.count + 1 : 1
        burst.time = time
        burst.position = position
        if (burst.count <= MAX_AT_ONCE) return
        burst.count = 0
        const reason = `it made ${formatCount(MAX_AT_ONCE)} calls and ticks with no time passing`
        book.find('runaway', { mod, position }, () => `The mod was stopped, because ${reason}`)
        watch.stopMod(mod, reason)
      }

      watch.on('call', ({ mod, time, position }) => count(mod, time, position))
      watch.onTimer('fired', ({ mod, position }, { time }) => count(mod, time, position))
      watch.on('failure', ({ mod, where, error, time, position }) => {
        if (where !== 'stopped' || watch.isStopping) return
        const burst = bursts.get(mod)
        const place = { mod, position: position ?? (burst?.time === time ? burst.position : undefined) }
        book.find('runaway', place, () => `The mod was stopped, because ${error.message}`)
      })
    },
  }
}

import { LIMITS } from '../../base/limits.ts'
import type { TimerKind } from '../protocol.ts'
import { factsOf, site } from './errors.ts'
import { newId, refuseFlood, send } from './outbox.ts'
import { isThenable } from './tasks.ts'

const timers = new Map<number, { readonly callback: () => unknown; readonly repeats: boolean }>()

export function arm(kind: TimerKind, ms: number, callback: () => unknown, at = site()): number {
  refuseFlood()
  if (timers.size >= LIMITS.liveTimers) throw new RangeError(`a mod may have ${LIMITS.liveTimers} timers at once`)
  const id = newId()
  const repeats = kind === 'clock.every' || kind === 'setInterval'
  timers.set(id, { callback, repeats })
  send({ op: 'arm', id, kind, ms: repeats ? Math.max(ms, 1) : ms, site: at })
  return id
}

export function clear(id: number): void {
  if (timers.delete(id)) send({ op: 'clear', id })
}

export function disarm(id: number): void {
  timers.delete(id)
}

export function clearTimers(): void {
  timers.clear()
}

export function fire(id: number): void {
  const timer = timers.get(id)
  const ticked = (): void => send({ op: 'ticked', id })
  // It was cancelled with this message on its way.
  if (!timer) return void ticked()
  const { callback, repeats } = timer
  if (!repeats) timers.delete(id)
  const failed = (error: unknown): void => {
    send({ op: 'fault', where: 'timer', error: factsOf(error) })
    ticked()
  }
  try {
    const outcome = callback()
    if (isThenable(outcome)) Promise.resolve(outcome).then(ticked, failed)
    else ticked()
  } catch (error) {
    failed(error)
  }
  if (timers.has(id)) send({ op: 'rearm', id })
}

const webTimer =
  (kind: TimerKind) =>
  (callback: (...args: unknown[]) => unknown, ms?: unknown, ...args: unknown[]): number => {
    if (typeof callback !== 'function') throw new TypeError(`${kind} takes a function`)
    // Never 0, so that a chain of timeouts lets virtual time pass.
    return arm(kind, Math.max(Number(ms) || 0, 1), () => callback(...args))
  }

export const webTimers = {
  setTimeout: webTimer('setTimeout'),
  setInterval: webTimer('setInterval'),
  clearTimeout: clear,
  clearInterval: clear,
}

// What each mod has done in this session that costs no tokens. None of it is stored.
import type { TraceEntry } from 'claude-code'

const SLOW_MS = 1000
/** A mod may make up a new program or period every time. */
const MOST_NAMES = 20
const FAILED = ['skipped', 'kept', 'expired']

/** How often each thing happened. */
export type Frequencies = Map<string, number>

export interface Activity {
  /** Ticks, by period. */
  readonly timers: Frequencies
  readonly programs: Frequencies
  /** These two are by event. */
  readonly skipped: Frequencies
  readonly slow: Frequencies
  /** By call and class. */
  readonly refused: Frequencies
}

export const activities = new Map<string, Activity>()

export function activityOf(mod: string): Activity {
  const activity = activities.get(mod) ?? {
    timers: new Map(),
    programs: new Map(),
    skipped: new Map(),
    slow: new Map(),
    refused: new Map(),
  }
  activities.set(mod, activity)
  return activity
}

export function note(mod: string, kind: keyof Activity, name: string, times = 1): void {
  const frequencies = activityOf(mod)[kind]
  const key = frequencies.has(name) || frequencies.size < MOST_NAMES ? name : 'others'
  frequencies.set(key, (frequencies.get(key) ?? 0) + times)
}

export type Link = Pick<TraceEntry, 'plugin' | 'tier' | 'event' | 'outcome' | 'ms'>

export function noteHook({ plugin, event, outcome, ms }: Link): void {
  if (FAILED.includes(outcome)) note(plugin, 'skipped', event)
  // A command takes as long as its job does.
  else if (ms >= SLOW_MS && event !== 'command.run') note(plugin, 'slow', event)
}

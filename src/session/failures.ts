import { formatPosition } from '../base/errors.ts'
import type { Failure, Trace } from '../kernel/trace.ts'

function whatFailed({ where, event, isCaught }: Failure): string {
  if (where === 'hook') return `its ${event} hook ${isCaught ? 'failed, and its .catch answered' : 'was skipped'}`
  if (where === 'client') return `its Client ${event} was ended`
  if (where === 'handler') return `the .catch of its ${event} hook failed`
  const rest = {
    load: 'it did not load',
    timer: 'a timer threw',
    promise: 'a promise was rejected and nothing caught it',
    control: 'the handler of a control threw',
    stopped: 'it was stopped and unloaded',
    limit: 'it met a limit',
  }
  return rest[where]
}

/** One line, as a compiler would put it. It can hold a mod's text, so a terminal needs it made `printable`. */
export function describeFailure(failure: Failure): string {
  const { mod, position, error } = failure
  const reason = error.name ? `${error.name}: ${error.message}` : error.message
  return `${position ? `${formatPosition(position)}: ` : ''}${mod}: ${whatFailed(failure)}: ${reason}`
}

export interface Repeated {
  readonly failure: Failure
  count: number
}

/** Tells of each failure once and counts its repeats, so that a tick that throws every second makes one line. */
export class FailureLog {
  readonly #seen = new Map<string, Repeated>()

  constructor(trace: Trace, onFirst: (failure: Failure) => void) {
    trace.listenRedacted(
      record => {
        if (record.type === 'load') {
          // A new version may fail anew in the same place.
          for (const [key, { failure }] of this.#seen) if (failure.mod === record.mod) this.#seen.delete(key)
          return
        }
        const { mod, where, event, position, error } = record
        // A message often holds a time or a count, so the place tells repeats apart. A load has no other mark.
        const key = JSON.stringify([mod, where, event, position, where === 'load' ? error.message : error.name])
        const seen = this.#seen.get(key)
        if (seen) seen.count++
        else {
          this.#seen.set(key, { failure: { ...record, cause: undefined }, count: 1 })
          onFirst(record)
        }
      },
      ['failure', 'load'],
    )
  }

  all(): Repeated[] {
    return [...this.#seen.values()]
  }

  /** A line for each failure that came more than once. */
  repeats(): string[] {
    const repeated = this.all().filter(({ count }) => count > 1)
    return repeated.map(({ failure, count }) => `${describeFailure(failure)} (${count} times in all)`)
  }
}

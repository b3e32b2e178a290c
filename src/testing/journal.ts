import { formatPosition, InputError, messageOf } from '../base/errors.ts'
import type { Failure, Trace } from '../kernel/trace.ts'
import type { ErrorFacts } from '../realm/protocol.ts'
import { hintFor } from './hints.ts'
import type { Problem } from './results.ts'

/** The name under which a test's own hooks stand in the chain. */
export const TEST_MOD = 'test'

/** A day of ticks that each log or throw must not fill the memory or the screen. */
const KEPT_LOGS = 1_000
const KEPT_PROBLEMS = 20

export const sentenceOf = ({ name, message }: ErrorFacts): string =>
  [name ? `${name}: ${message}` : message, hintFor(message) ?? []].flat().join('\n')

/** Each once, so that a runaway recursion takes one line. */
export const framesOf = (stack: string): string[] => [...new Set(stack.match(/(?<=^ {4}at ).*/gm))]

export const problemOf = (error: unknown): Problem =>
  error instanceof InputError ? { message: error.reason, position: error.position } : { message: messageOf(error) }

function whatHappened({ mod, where, kind, event, isCaught }: Failure): string {
  const owner = mod === TEST_MOD ? 'the test' : mod
  if (where === 'stopped') return `${owner} was stopped`
  if (where === 'limit') return `${owner} passed a limit`
  if (where === 'control') return `the handler of a control of ${owner} threw`
  if (where === 'promise') return `${owner} left a rejection that nothing handled`
  if (where === 'timer') return `a timer of ${owner} threw`
  if (where === 'load') return `${owner} did not load`
  const hook = `${owner}'s ${event} ${where === 'handler' ? '.catch handler' : 'hook'}`
  return `${hook} ${kind === 'throw' ? 'threw' : 'failed'}${isCaught ? ', and its .catch answered' : ''}`
}

export function problemIn(failure: Failure): Problem {
  const { error, position } = failure
  return { message: `${whatHappened(failure)}: ${sentenceOf(error)}`, position, frames: framesOf(error.stack) }
}

/** Problems in the order that they first came, each once with how often. */
class Problems {
  readonly #seen = new Map<string, { readonly problem: Problem; count: number }>()
  #unlisted = 0

  add(problem: Problem): void {
    const key = `${problem.message}\0${problem.position ? formatPosition(problem.position) : ''}`
    const known = this.#seen.get(key)
    if (known) known.count++
    else if (this.#seen.size < KEPT_PROBLEMS) this.#seen.set(key, { problem, count: 1 })
    else this.#unlisted++
  }

  list(): Problem[] {
    const listed = Array.from(this.#seen.values(), ({ problem, count }) =>
      count === 1 ? problem : { ...problem, message: problem.message.replace(/$/m, ` (${count} times)`) },
    )
    return this.#unlisted > 0 ? [...listed, { message: `and ${this.#unlisted} more` }] : listed
  }
}

/** What the kernels of one test report while it runs, sorted by what it means for the test. */
export class Journal {
  readonly failures = new Problems()
  /** Ticks and hooks that threw. They fail the test only under `--strict`. */
  readonly warnings = new Problems()
  /** Hooks whose `.catch` answered, and loads that the test heard fail: of interest only where the test fails. */
  readonly caught = new Problems()
  /** Errors that belong to nothing that the test awaited. As in Claude Code, they fail the file. */
  readonly unhandled = new Problems()
  /** From here on, a tick or hook that throws was only cut short. */
  hasEnded = false
  readonly #logs: string[] = []
  #logCount = 0

  follow(trace: Trace): void {
    trace.listen(({ text }) => this.log(text), ['console'])
    trace.listen(
      failure => {
        // The test's own task says so too, and knows where the test is.
        if (failure.mod === TEST_MOD && failure.where === 'stopped') return
        const place = this.#placeFor(failure)
        if (!this.hasEnded || place !== this.warnings) place.add(problemIn(failure))
      },
      ['failure'],
    )
  }

  log(text: string): void {
    if (++this.#logCount <= KEPT_LOGS) this.#logs.push(text)
  }

  get logs(): string[] {
    return this.#logCount > KEPT_LOGS ? [...this.#logs, `and ${this.#logCount - KEPT_LOGS} more lines`] : this.#logs
  }

  #placeFor({ mod, where, kind, error, isCaught }: Failure): Problems {
    const isTests = mod === TEST_MOD
    if (where === 'stopped') return this.failures
    if (where === 'promise' || (isTests && where === 'timer')) return this.unhandled
    if (isTests && (kind === 'shape' || error.name === 'AssertionError')) return this.failures
    return isCaught || where === 'load' ? this.caught : this.warnings
  }
}

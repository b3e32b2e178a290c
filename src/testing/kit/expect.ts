import { equals as claudeEquals, type Equals } from './equality.ts'
import { format } from './format.ts'
import { type Matcher, matchersOf, rulesOf, type Sides } from './matchers.ts'

/** A longer value is cut in a message. The diff has all of it. */
const SHOWN_CHARACTERS = 2_000

export class AssertionError extends Error {
  override name = 'AssertionError'
  /** The message without the two values, which a diff of `sides` shows better. */
  headline: string | undefined
  sides: Sides | undefined
}

interface Subject {
  readonly received: unknown
  readonly message: string | undefined
  readonly isNegated: boolean
  readonly settles: 'resolves' | 'rejects' | undefined
}

const cut = (text: string): string => (text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}...` : text)

function failure({ message, settles, isNegated }: Subject, name: string, detail: string, sides?: Sides): Error {
  const call = ['expect(received)', settles, isNegated && 'not', `${name}()`].filter(Boolean).join('.')
  const headline = message ? `${message}\n\n${call}` : call
  return Object.assign(new AssertionError(`${headline}\n\n${detail}`), { headline, sides })
}

function check(subject: Subject, received: unknown, name: string, matcher: Matcher, args: never[]): void {
  if (name === 'toThrow' && typeof received !== 'function') {
    throw failure(subject, name, `It takes a function to call, or use .rejects\nReceived: ${cut(format(received))}`)
  }
  const verdict = matcher(received, ...args)
  if (verdict.holds !== subject.isNegated) return
  const expected = `${subject.isNegated ? 'not ' : ''}${cut(verdict.expected())}`
  const detail = `Expected: ${expected}\nReceived: ${cut(verdict.received?.() ?? format(received))}`
  throw failure(subject, name, detail, subject.isNegated ? undefined : verdict.sides?.())
}

async function checkSettled(subject: Subject, name: string, matcher: Matcher, args: never[]): Promise<void> {
  const [outcome] = await Promise.allSettled([subject.received])
  const hasRejected = outcome.status === 'rejected'
  const value: unknown = hasRejected ? outcome.reason : outcome.value
  if (hasRejected !== (subject.settles === 'rejects')) {
    throw failure(subject, name, `The promise ${hasRejected ? 'rejected' : 'resolved'} with ${cut(format(value))}`)
  }
  const rethrow = (): never => {
    throw value
  }
  check(subject, hasRejected && name === 'toThrow' ? rethrow : value, name, matcher, args)
}

/** An `expect` with the matchers of `claude-code/testing`, and with `extra` ones. */
export function createExpect(equals: Equals = claudeEquals, extra: Record<string, Matcher> = {}) {
  const matchers = Object.entries<Matcher>({ ...matchersOf(equals), ...extra })

  class Expectation {
    constructor(readonly subject: Subject) {}

    get not(): Expectation {
      return new Expectation({ ...this.subject, isNegated: !this.subject.isNegated })
    }

    get resolves(): Expectation {
      return new Expectation({ ...this.subject, settles: 'resolves' })
    }

    get rejects(): Expectation {
      return new Expectation({ ...this.subject, settles: 'rejects' })
    }
  }

  for (const [name, matcher] of matchers) {
    // A getter, so that a matcher still works when it is taken off its expectation.
    Object.defineProperty(Expectation.prototype, name, {
      get(this: Expectation) {
        const { subject } = this
        if (subject.settles) return (...args: never[]) => checkSettled(subject, name, matcher, args)
        return (...args: never[]) => check(subject, subject.received, name, matcher, args)
      },
    })
  }

  const expect = (received: unknown, message?: string): object =>
    new Expectation({ received, message, isNegated: false, settles: undefined })
  return Object.assign(expect, rulesOf(equals))
}

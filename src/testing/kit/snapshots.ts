import type { TestRequest } from '../protocol.ts'
import { spread } from './format.ts'
import type { MatchResult } from './matchers.ts'

/** Compares a value with the test's next stored snapshot, and adds its text to `taken`. */
export function matchSnapshot(received: unknown, { snapshots, writes }: TestRequest, taken: string[]): MatchResult {
  const text = typeof received === 'string' ? received : spread(received)
  const stored = snapshots[taken.push(text) - 1]
  if (stored === undefined) {
    return { holds: writes !== 'none', expected: () => 'a stored snapshot: in CI only --update-snapshots writes one' }
  }
  // A snapshot that 0.1.0 stored holds a URL without its text.
  const asFirstStored = text === received ? text : text.replace(/\b(URL|URLSearchParams)\(.*\)(?=,?$)/gm, '$1 {}')
  return {
    holds: stored === text || stored === asFirstStored || writes === 'all',
    expected: () => 'the stored snapshot',
    sides: () => ({ expected: stored, received: text }),
  }
}

import type { TestRequest } from '../protocol.ts'
import { spread } from './format.ts'
import type { MatchResult } from './matchers.ts'

/** 0.1.0 stored a URL without its text, under a minified class name, as in `o {}`. */
const matchesWithoutUrls = (stored: string, text: string): boolean =>
  stored.replace(/(?<=^| )[\w$]{1,2} \{\}/g, '<URL>') ===
  text.replace(/\bURL(SearchParams)?\(.*\)(?=,?$| =>)/gm, '<URL>')

/** Compares a value with the test's next stored snapshot, and adds its text to `taken`. */
export function matchSnapshot(received: unknown, { snapshots, writes }: TestRequest, taken: string[]): MatchResult {
  const text = typeof received === 'string' ? received : spread(received)
  const stored = snapshots[taken.push(text) - 1]
  if (stored === undefined) {
    return { holds: writes !== 'none', expected: () => 'a stored snapshot: in CI only --update-snapshots writes one' }
  }
  return {
    holds: stored === text || (text !== received && matchesWithoutUrls(stored, text)) || writes === 'all',
    expected: () => 'the stored snapshot',
    sides: () => ({ expected: stored, received: text }),
  }
}

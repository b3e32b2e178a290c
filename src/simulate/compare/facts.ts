// Effects are compared fact by fact, since one line may show a value that resets beside one that does not.
import { holdsTime } from '../findings/values.ts'
import type { Behaviour, Effect } from './behaviour.ts'

const NUMBER = /\d+(?:\.\d+)?/g
const WORD = /\p{L}{2,}/gu
const MAX_QUOTED = 80

export const numbersIn = (text: string): number[] => (text.match(NUMBER) ?? []).map(Number)

/** The text with its numbers and plurals left out. */
export const shapeOf = (text: string): string => text.replace(NUMBER, '#').replace(/s\b/g, '')

export const wordsIn = (text = ''): string[] => shapeOf(text).match(WORD) ?? []

export function quoted(text = ''): string {
  const line = text.replace(/\s+/g, ' ').trim()
  if (line === '') return 'nothing'
  const short = line.length > MAX_QUOTED ? `${line.slice(0, MAX_QUOTED)}…` : line
  return /^[[{"]|^\d+$/.test(short) ? short : `"${short}"`
}

interface Leaf {
  /** An item's place in its list is left out. */
  readonly path: string
  readonly value: unknown
}

function leavesOf(value: unknown, path = ''): Leaf[] {
  if (Array.isArray(value)) return value.flatMap(item => leavesOf(item, `${path}[]`))
  if (typeof value !== 'object' || value === null) return value && !holdsTime(value) ? [{ path, value }] : []
  return Object.entries(value).flatMap(([key, part]) => leavesOf(part, `${path}.${key}`))
}

const storedIn = (effect: Effect | undefined): Leaf[] => (effect?.text ? leavesOf(JSON.parse(effect.text)) : [])

/** The words of an effect, and with `exact` each number too, known by the line that it stands in. */
function factsOf(effect: Effect, exact: boolean): string[] {
  const { kind, place, text } = effect
  const lines = kind === 'stored' ? storedIn(effect).map(({ path, value }) => `${path} ${value}`) : text.split('\n')
  const numbered = (line: string) => numbersIn(line).map((number, index) => `${shapeOf(line)} ${index} ${number}`)
  return lines.flatMap(line => [...wordsIn(line), ...(exact ? numbered(line) : [])]).map(fact => `${place} ${fact}`)
}

/** The first effect of the first twin with a fact that every twin has and the run lacks. */
export function missingFrom(run: Effect[], twins: Effect[][], exact: boolean): Effect | undefined {
  const [own, ...theirs] = [run, ...twins].map(effects => new Set(effects.flatMap(effect => factsOf(effect, exact))))
  const isMissing = (fact: string): boolean => !own?.has(fact) && theirs.every(facts => facts.has(fact))
  return twins[0]?.find(effect => factsOf(effect, exact).some(isMissing))
}

export interface Loss {
  /** The first write that lacked it. */
  readonly write: Effect
  readonly before: Effect
  /** A count went down, and no item or text went missing. */
  readonly isCount: boolean
}

/** Tells whether a stored value still has a leaf. A count may have grown. */
function holder(effect: Effect | undefined): (leaf: Leaf) => boolean {
  const keyOf = ({ path, value }: Leaf): string => (typeof value === 'number' ? path : `${path} ${value}`)
  const sizeOf = ({ value }: Leaf): number => (typeof value === 'number' ? value : 0)
  const largest = new Map<string, number>()
  for (const leaf of storedIn(effect))
    largest.set(keyOf(leaf), Math.max(sizeOf(leaf), largest.get(keyOf(leaf)) ?? -Infinity))
  return leaf => (largest.get(keyOf(leaf)) ?? -Infinity) >= sizeOf(leaf)
}

/** Data that was stored before that time, that every twin still has at the end, and that the run has not. */
export function storedLoss(run: Behaviour, twins: readonly Behaviour[], at: number): Loss | undefined {
  const [own, ...theirs] = [run, ...twins].map(behaviour => behaviour.held('stored'))
  for (const [place, before] of run.held('stored', at)) {
    if (theirs.some(held => held.get(place)?.text === own?.get(place)?.text)) continue
    const isInRun = holder(own?.get(place))
    const inTwins = theirs.map(held => holder(held.get(place)))
    const lost = storedIn(before).filter(leaf => !isInRun(leaf) && inTwins.every(has => has(leaf)))
    if (lost.length === 0) continue
    const write = run.since(at, 'stored').find(one => one.place === place && !lost.every(holder(one)))
    if (write) return { write, before, isCount: lost.every(({ value }) => typeof value === 'number') }
  }
  return undefined
}

/** A call that the mod made before `at`, and makes from `again` on in the twin alone. */
export function stoppedCall(run: Behaviour, twin: Behaviour, at: number, again: number): Effect | undefined {
  const placesOf = (effects: Effect[]) => new Set(effects.map(({ place }) => place))
  const [before, after] = [placesOf(run.between(0, at, 'called')), placesOf(run.since(again, 'called'))]
  return twin.since(again, 'called').find(({ place }) => before.has(place) && !after.has(place))
}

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

/** Data that was stored before that time, that every twin still has at the end, and that the run has not. */
export function storedLoss(run: Behaviour, twins: readonly Behaviour[], at: number): Loss | undefined {
  const holds = (effect: Effect | undefined, { path, value }: Leaf): boolean =>
    storedIn(effect).some(
      leaf => leaf.path === path && (typeof value === 'number' ? Number(leaf.value) >= value : leaf.value === value),
    )
  const [own, ...theirs] = [run, ...twins].map(behaviour => behaviour.held('stored'))
  for (const [place, before] of run.held('stored', at)) {
    if (theirs.some(held => held.get(place)?.text === own?.get(place)?.text)) continue
    const lost = storedIn(before).filter(
      leaf => !holds(own?.get(place), leaf) && theirs.every(held => holds(held.get(place), leaf)),
    )
    const write = run.since(at, 'stored').find(one => one.place === place && lost.some(leaf => !holds(one, leaf)))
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

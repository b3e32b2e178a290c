// What is kept in the store: a week of counts, and the person's word on each mod. Sessions side by side share it.
import type { EngineInterface } from 'claude-code'
import type { Counts, SpendClass, Tally } from '../types/index.d.ts'

export type Verdict = 'allow' | 'block'

const DAYS = 7
const TRIES = 50
/** A timer that is refused ten times a second must not write as often. */
const REFUSALS_SAVED_AFTER_MS = 30_000
const FIELDS = ['requests', 'tokens', 'usd', 'unpriced', 'refused'] as const

/** By the day's key. */
const unsaved = new Map<string, Tally[]>()
let saving: Promise<void> = Promise.resolve()
let isSaveDue = false

/** Local days, today first. */
function dayKeys(): string[] {
  const now = new Date()
  return Array.from({ length: DAYS }, (_, back) => {
    const day = new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() - back))
    return `day:${day.toISOString().slice(0, 10)}`
  })
}

export function sum(counts: readonly Partial<Counts>[]): Counts {
  const total = { requests: 0, tokens: 0, usd: 0, unpriced: 0, refused: 0 }
  for (const each of counts) for (const field of FIELDS) total[field] += Number(each[field]) || 0
  return total
}

/** One tally for each mod and class. */
function merged(tallies: readonly Tally[]): Tally[] {
  const byKey = new Map<string, Tally>()
  for (const tally of tallies) {
    const key = `${tally.class} ${tally.mod}`
    byKey.set(key, { mod: tally.mod, class: tally.class, ...sum([byKey.get(key) ?? {}, tally]) })
  }
  return [...byKey.values()]
}

const talliesIn = (stored: unknown): Tally[] =>
  Array.isArray(stored) ? stored.filter(tally => typeof tally?.mod === 'string') : []

async function addToDay($: EngineInterface, key: string, tallies: readonly Tally[]): Promise<void> {
  for (let tries = 0; tries < TRIES; tries++) {
    const { value, version } = await $.store.get(key, { isVersioned: true })
    const { isSet } = await $.store.set(key, merged([...talliesIn(value), ...tallies]), { ifVersion: version })
    if (!isSet) continue
    if (value === undefined) await dropOldDays($).catch(() => {})
    return
  }
  throw new Error('other sessions keep changing the store')
}

async function dropOldDays($: EngineInterface): Promise<void> {
  const oldest = dayKeys().at(-1) ?? ''
  for (const key of await $.store.keys()) if (key.startsWith('day:') && key < oldest) await $.store.delete(key)
}

/** Never rejects: what could not be saved waits for the next time. */
export function save($: EngineInterface): Promise<void> {
  saving = saving.then(async () => {
    for (const [key, tallies] of [...unsaved]) {
      unsaved.delete(key)
      await addToDay($, key, tallies).catch(() => unsaved.set(key, merged([...tallies, ...(unsaved.get(key) ?? [])])))
    }
  })
  return saving
}

export function count($: EngineInterface, mod: string, spendClass: SpendClass, counts: Partial<Counts>): void {
  const [today = ''] = dayKeys()
  unsaved.set(today, merged([...(unsaved.get(today) ?? []), { mod, class: spendClass, ...sum([counts]) }]))
  if (!counts.refused) void save($)
  else if (!isSaveDue) {
    isSaveDue = true
    $.clock.after(REFUSALS_SAVED_AFTER_MS, () => {
      isSaveDue = false
      void save($)
    })
  }
}

/** The tallies of the last `days` days, those of all sessions. */
export async function talliesOf($: EngineInterface, days = DAYS): Promise<Tally[]> {
  await saving
  const read = async (key: string) => talliesIn(await $.store.get(key).catch(() => [])).concat(unsaved.get(key) ?? [])
  return merged((await Promise.all(dayKeys().slice(0, days).map(read))).flat())
}

/** Read at each request, so that a word given in another session holds here at once. */
export async function verdictOn($: EngineInterface, mod: string): Promise<Verdict | undefined> {
  const stored = await $.store.get(`mod:${mod}`).catch(() => undefined)
  return stored === 'allow' || stored === 'block' ? stored : undefined
}

export async function modsWithVerdicts($: EngineInterface): Promise<string[]> {
  const keys = await $.store.keys().catch(() => [])
  return keys.filter(key => key.startsWith('mod:')).map(key => key.slice('mod:'.length))
}

export async function setVerdict($: EngineInterface, mod: string, verdict: Verdict | undefined): Promise<void> {
  if (verdict) await $.store.set(`mod:${mod}`, verdict)
  else await $.store.delete(`mod:${mod}`)
}

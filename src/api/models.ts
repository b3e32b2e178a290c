// The models that tickover knows: what each is called, what a request to it may hold, and what that costs.

import type { ModelUsage } from 'claude-code'

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const

export type Effort = (typeof EFFORTS)[number]

export interface ModelFacts {
  /** `always` cannot be switched off. `adaptive` paces itself when asked, and `budget` is given a number of tokens. */
  readonly thinking: 'always' | 'adaptive' | 'budget' | 'never'
  readonly efforts: readonly Effort[]
  readonly defaultEffort: Effort
  /** Where fewer levels go with thinking switched off. */
  readonly effortsWithoutThinking?: readonly Effort[]
  /** Whether a reply can be held to a JSON schema. */
  readonly takesSchema: boolean
  /** The most tokens that tickover asks for in one reply. */
  readonly maxOutput: number
  /** The context window, in tokens. */
  readonly window: number
  /** In dollars for a million tokens. */
  readonly price?: { readonly input: number; readonly cacheRead: number }
  /** A request of more tokens than `over` costs so many `times` as much, its reply included. */
  readonly longPrompt?: { readonly over: number; readonly times: number }
}

const UP_TO_HIGH = ['low', 'medium', 'high'] as const

const CURRENT: ModelFacts = {
  thinking: 'always',
  efforts: EFFORTS,
  defaultEffort: 'high',
  takesSchema: true,
  maxOutput: 64_000,
  window: 1e6,
}
const ADAPTIVE: ModelFacts = { ...CURRENT, thinking: 'adaptive' }
const FIRST_ADAPTIVE: ModelFacts = { ...ADAPTIVE, efforts: [...UP_TO_HIGH, 'max'], window: 200_000 }
const BUDGETED: ModelFacts = { ...FIRST_ADAPTIVE, thinking: 'budget', efforts: [] }
const UNTHINKING: ModelFacts = { ...BUDGETED, thinking: 'never', takesSchema: false }

const priced = (facts: ModelFacts, input: number, cacheRead: number, more?: Partial<ModelFacts>): ModelFacts => ({
  ...facts,
  price: { input, cacheRead },
  ...more,
})

const MEDIUM = { defaultEffort: 'medium' } as const

/**
 * By id, without a date or a provider's prefix. The two numbers are the prices of input and of a cache read.
 * Prices, windows and efforts are those that Claude Code 2.1.358 reported on 2026-12-29: see docs/spending.md.
 */
const MODELS: ReadonlyMap<string, ModelFacts> = new Map([
  ['claude-fable-5-2', priced(CURRENT, 8, 0.2, MEDIUM)],
  ['claude-fable-5-1', priced(CURRENT, 10, 0.25)],
  ['claude-fable-5', priced(CURRENT, 10, 1)],
  ['claude-opus-5-6', priced(CURRENT, 4, 0.2, MEDIUM)],
  ['claude-opus-5-5', priced(CURRENT, 4, 0.2, MEDIUM)],
  ['claude-opus-5', priced(ADAPTIVE, 5, 0.5, { effortsWithoutThinking: UP_TO_HIGH })],
  ['claude-opus-4-8', priced(ADAPTIVE, 5, 0.5)],
  ['claude-opus-4-7', priced(ADAPTIVE, 5, 0.5, { defaultEffort: 'xhigh' })],
  ['claude-opus-4-6', priced(FIRST_ADAPTIVE, 5, 0.5)],
  ['claude-opus-4-5', priced(BUDGETED, 5, 0.5, { efforts: UP_TO_HIGH })],
  ['claude-sonnet-5-6', priced(CURRENT, 2, 0.1, MEDIUM)],
  ['claude-sonnet-5-5', priced(CURRENT, 2, 0.1, MEDIUM)],
  ['claude-sonnet-5', priced(ADAPTIVE, 2, 0.2)],
  ['claude-sonnet-4-6', priced(FIRST_ADAPTIVE, 3, 0.3)],
  ['claude-sonnet-4-5', priced(BUDGETED, 3, 0.3)],
  ['claude-sonnet-4', priced(BUDGETED, 3, 0.3, { takesSchema: false })],
  ['claude-3-7-sonnet', priced(UNTHINKING, 3, 0.3)],
  ['claude-haiku-5-5', priced(CURRENT, 0.1, 0.01, { ...MEDIUM, longPrompt: { over: 100_000, times: 5 } })],
  ['claude-haiku-4-5', priced(BUDGETED, 1, 0.1)],
  ['claude-3-5-haiku', priced(UNTHINKING, 0.8, 0.08, { maxOutput: 8192 })],
])

/** For every model above, these prices are so many times that of its input. */
const TIMES_INPUT = { output: 5, cacheWrite: 1.25, hourCacheWrite: 2 }

/** How long the prompt cache keeps a prefix after its last use. */
export const CACHE_MS = { '5m': 300_000, '1h': 3_600_000 } as const

/** It is more likely new than old. Too small a window only compacts early. It has no price. */
const UNKNOWN: ModelFacts = { ...CURRENT, window: 200_000 }

const ALIASES: ReadonlyMap<string, string> = new Map([
  ['haiku', 'claude-haiku-5-5'],
  ['sonnet', 'claude-sonnet-5-6'],
  ['opus', 'claude-opus-5-6'],
  ['fable', 'claude-fable-5-2'],
])

/** Other names for an alias, retired models among them. */
const SYNONYMS: ReadonlyMap<string, string> = new Map([
  ['default', 'sonnet'],
  ['best', 'opus'],
  ['opusplan', 'sonnet'],
  ['claude-opus-4', 'opus'],
  ['claude-opus-4-1', 'opus'],
])

/** Asks for a window of a million tokens. It is no part of the id that the API knows. */
const LONG_CONTEXT = /\[1m\]$/i

export const withoutSuffix = (name: string): string => name.replace(LONG_CONTEXT, '')

const keyOf = (name: string): string =>
  withoutSuffix(name)
    .toLowerCase()
    .replace(/^.*[./](?=claude-)|(-0)?([-@]\d{8}|-latest)?(-v\d+(:\d+)?)?$/g, '')

const listed = (id: string): ModelFacts => MODELS.get(keyOf(id)) ?? UNKNOWN

/** Whether `id` asks for a longer window than its model has by itself. */
export const isLongContext = (id: string): boolean => LONG_CONTEXT.test(id) && listed(id).window < CURRENT.window

export const factsOf = (id: string): ModelFacts =>
  isLongContext(id) ? { ...listed(id), window: CURRENT.window } : listed(id)

/** The id for a name as people write it. It keeps a `[1m]` that makes a difference. */
export function modelIdOf(name: string, env: Readonly<Record<string, string | undefined>>): string {
  const given = name.trim()
  const alias = SYNONYMS.get(keyOf(given)) ?? withoutSuffix(given).toLowerCase()
  if (!ALIASES.has(alias)) return given
  const id = env[`ANTHROPIC_DEFAULT_${alias.toUpperCase()}_MODEL`]?.trim() || (ALIASES.get(alias) as string)
  const long = `${withoutSuffix(id)}[1m]`
  return LONG_CONTEXT.test(given) && isLongContext(long) ? long : id
}

/** In dollars, at list prices. Unset for a model with no known price. `hourWrites` of the cache writes last an hour. */
export function costOf(id: string, usage: Readonly<ModelUsage>, hourWrites = 0): number | undefined {
  const { price, longPrompt } = listed(id)
  if (!price) return undefined
  const { input_tokens: input, cache_read_input_tokens: reads, cache_creation_input_tokens: writes } = usage
  const asInput =
    input +
    usage.output_tokens * TIMES_INPUT.output +
    (writes - hourWrites) * TIMES_INPUT.cacheWrite +
    hourWrites * TIMES_INPUT.hourCacheWrite
  const times = longPrompt && input + reads + writes > longPrompt.over ? longPrompt.times : 1
  return (times * (asInput * price.input + reads * price.cacheRead)) / 1e6
}

/** Such as `Opus 5.6`. Unset for a model that the table lacks. */
export function labelOf(id: string): string | undefined {
  const key = keyOf(id)
  const family = MODELS.has(key) && /(?<=-)[a-z]+/.exec(key)?.[0]
  return family ? `${family.charAt(0).toUpperCase()}${family.slice(1)} ${key.match(/\d+/g)?.join('.')}` : undefined
}

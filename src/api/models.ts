// The models that tickover knows: what each is called, and what a request to it may hold.

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const

export type Effort = (typeof EFFORTS)[number]

export interface ModelFacts {
  /** `always` cannot be switched off. `adaptive` paces itself when asked, and `budget` is given a number of tokens. */
  readonly thinking: 'always' | 'adaptive' | 'budget' | 'never'
  readonly efforts: readonly Effort[]
  /** Where fewer levels go with thinking switched off. */
  readonly effortsWithoutThinking?: readonly Effort[]
  /** Whether a reply can be held to a JSON schema. */
  readonly takesSchema: boolean
  /** The most tokens that tickover asks for in one reply. */
  readonly maxOutput: number
  /** The context window, in tokens. */
  readonly window: number
}

const UP_TO_HIGH = ['low', 'medium', 'high'] as const

const CURRENT: ModelFacts = { thinking: 'always', efforts: EFFORTS, takesSchema: true, maxOutput: 64_000, window: 1e6 }
const ADAPTIVE: ModelFacts = { ...CURRENT, thinking: 'adaptive' }
const FIRST_ADAPTIVE: ModelFacts = { ...ADAPTIVE, efforts: [...UP_TO_HIGH, 'max'], window: 200_000 }
const BUDGETED: ModelFacts = { ...FIRST_ADAPTIVE, thinking: 'budget', efforts: [] }
const UNTHINKING: ModelFacts = { ...BUDGETED, thinking: 'never', takesSchema: false }

/** By id, without a date or a provider's prefix. */
const MODELS: ReadonlyMap<string, ModelFacts> = new Map([
  ['claude-fable-5-2', CURRENT],
  ['claude-fable-5', CURRENT],
  ['claude-opus-5-6', CURRENT],
  ['claude-opus-5-5', CURRENT],
  ['claude-opus-5', { ...ADAPTIVE, effortsWithoutThinking: UP_TO_HIGH }],
  ['claude-opus-4-8', ADAPTIVE],
  ['claude-opus-4-7', ADAPTIVE],
  ['claude-opus-4-6', FIRST_ADAPTIVE],
  ['claude-opus-4-5', { ...BUDGETED, efforts: UP_TO_HIGH }],
  ['claude-sonnet-5-6', CURRENT],
  ['claude-sonnet-5-5', CURRENT],
  ['claude-sonnet-5', ADAPTIVE],
  ['claude-sonnet-4-6', FIRST_ADAPTIVE],
  ['claude-sonnet-4-5', BUDGETED],
  ['claude-sonnet-4', { ...BUDGETED, takesSchema: false }],
  ['claude-3-7-sonnet', UNTHINKING],
  ['claude-haiku-5-5', CURRENT],
  ['claude-haiku-4-5', BUDGETED],
  ['claude-3-5-haiku', { ...UNTHINKING, maxOutput: 8192 }],
])

/** It is more likely new than old. Too small a window only compacts early. */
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

import type { ModelUsage } from 'claude-code'

const COUNTS = ['input_tokens', 'output_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens'] as const

export type Usage = Readonly<ModelUsage>

type Reported = Partial<Record<keyof Usage, number | null>> | undefined

/** The sum of the four counts that mods read. Of nothing, it is all zeros. */
export function sumUsage(...parts: Reported[]): Usage {
  const sum = (count: keyof Usage): number => parts.reduce((total, part) => total + (part?.[count] ?? 0), 0)
  return Object.fromEntries(COUNTS.map(count => [count, sum(count)])) as Usage
}

/** All that a request held, cached or not. */
export const tokensIn = (usage: Usage): number =>
  usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens

/** A request and its reply together. */
export const totalTokens = (usage: Usage): number => tokensIn(usage) + usage.output_tokens

/** The API's counts are running totals, and an event may leave some out. */
export const maxUsage = (known: Usage, reported: Reported): Usage =>
  Object.fromEntries(COUNTS.map(count => [count, Math.max(known[count], reported?.[count] ?? 0)])) as Usage

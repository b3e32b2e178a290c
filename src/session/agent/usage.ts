const COUNTS = ['input_tokens', 'output_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens'] as const

export type Usage = Readonly<Record<(typeof COUNTS)[number], number>>

/** The sum of the four counts that mods read. Of nothing, it is all zeros. */
export function sumUsage(...parts: (Partial<Record<keyof Usage, number | null>> | undefined)[]): Usage {
  const sum = (count: keyof Usage): number => parts.reduce((total, part) => total + (part?.[count] ?? 0), 0)
  return Object.fromEntries(COUNTS.map(count => [count, sum(count)])) as Usage
}

/** All that a request held, cached or not. */
export const tokensIn = (usage: Usage): number =>
  usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens

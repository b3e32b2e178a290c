// List prices of 2026-12-29. A test holds them equal to those of tickover's own table.
import type { ModelUsage } from 'claude-code'

/** Dollars for a million tokens of input, and of cache reads. The first that matches counts. */
const PRICES: readonly [model: RegExp, input: number, cacheRead: number][] = [
  [/^fable(-5-2)?$/, 8, 0.2],
  [/^fable-5-1$/, 10, 0.25],
  [/^fable-5$/, 10, 1],
  [/^opus(-5-[56])?$/, 4, 0.2],
  [/^opus-(5|4-[5-8])$/, 5, 0.5],
  [/^sonnet(-5-[56])?$/, 2, 0.1],
  [/^sonnet-5$/, 2, 0.2],
  [/^(sonnet-4(-[56])?|3-7-sonnet)$/, 3, 0.3],
  [/^haiku(-5-5)?$/, 0.1, 0.01],
  [/^haiku-4-5$/, 1, 0.1],
  [/^3-5-haiku$/, 0.8, 0.08],
]
const TIMES_INPUT = { output: 5, cacheWrite: 1.25 }
const LONG_PROMPT = { model: /^haiku(-5-5)?$/, over: 100_000, times: 5 }

export const NO_USAGE: ModelUsage = {
  input_tokens: 0,
  output_tokens: 0,
  cache_read_input_tokens: 0,
  cache_creation_input_tokens: 0,
}

const promptTokensIn = (usage: ModelUsage): number =>
  usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens

export const tokensIn = (usage: ModelUsage): number => promptTokensIn(usage) + usage.output_tokens

/** Unset for a model with no known price. A turn's usage is a sum, which says nothing of any one prompt's length. */
export function costOf(model: string, usage: ModelUsage, isOneRequest = true): number | undefined {
  const name = model.toLowerCase().replace(/^.*claude-|([-@]\d{8}|-latest)?(-v\d+(:\d+)?)?(\[1m\])?$/g, '')
  const [, input, cacheRead] = PRICES.find(([pattern]) => pattern.test(name)) ?? []
  if (input === undefined || cacheRead === undefined) return undefined
  const asInput =
    usage.input_tokens +
    usage.output_tokens * TIMES_INPUT.output +
    usage.cache_creation_input_tokens * TIMES_INPUT.cacheWrite
  const isLong = isOneRequest && LONG_PROMPT.model.test(name) && promptTokensIn(usage) > LONG_PROMPT.over
  return ((isLong ? LONG_PROMPT.times : 1) * (asInput * input + usage.cache_read_input_tokens * cacheRead)) / 1e6
}

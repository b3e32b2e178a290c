import type { RawMessageStreamEvent } from '@anthropic-ai/sdk/resources/messages'

const COUNTS = ['input_tokens', 'output_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens'] as const

export type Usage = Readonly<Record<(typeof COUNTS)[number], number>>

type Reported = Partial<Record<keyof Usage, number | null>> | undefined

/** The sum of the four counts that mods read. Of nothing, it is all zeros. */
export function sumUsage(...parts: Reported[]): Usage {
  const sum = (count: keyof Usage): number => parts.reduce((total, part) => total + (part?.[count] ?? 0), 0)
  return Object.fromEntries(COUNTS.map(count => [count, sum(count)])) as Usage
}

/** All that a request held, cached or not. */
export const tokensIn = (usage: Usage): number =>
  usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens

/** Passes on one request's tokens as the API reports them, so that a reply that is aborted or breaks off counts too. */
export class Meter {
  #total = sumUsage()

  constructor(private readonly record: (more: Usage) => void) {}

  hear(event: RawMessageStreamEvent): void {
    if (event.type === 'message_start') this.reach(event.message.usage)
    if (event.type === 'message_delta') this.reach(event.usage)
  }

  /** The API's counts are running totals. */
  reach(reported: Reported): void {
    const gain = (count: keyof Usage): number => Math.max((reported?.[count] ?? 0) - this.#total[count], 0)
    const more = Object.fromEntries(COUNTS.map(count => [count, gain(count)])) as Usage
    this.#total = sumUsage(this.#total, more)
    this.record(more)
  }
}

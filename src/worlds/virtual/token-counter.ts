import { crc32 } from 'node:zlib'
import { CACHE_MS } from '../../api/models.ts'
import { entry } from '../../base/maps.ts'
import { estimateTokens } from '../../base/tokens.ts'
import type { Clock } from '../../kernel/loop/clock.ts'
import type { ModelRequest } from '../model.ts'

type Part = { readonly tool_use_id?: string; readonly cache_control?: { readonly ttl?: keyof typeof CACHE_MS } | null }

/** What a tool's result counts as, if not its size. */
type ResultTokens = (useId: string) => number | undefined

/** A request from its start to the end of one part. */
interface Prefix {
  readonly key: number
  readonly tokens: number
  /** Set where the part is marked for the cache. */
  readonly keptMs: number | undefined
}

const blocksOf = (content: string | readonly object[] = []): readonly object[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content

/** Every request repeats the conversation so far. */
const measures = new WeakMap<Part, { readonly hash: number; readonly tokens: number }>()

function measure({ cache_control: _, ...part }: Part) {
  return { hash: crc32(JSON.stringify(part)), tokens: estimateTokens(part) }
}

/** In the order that the API caches them: tools, system prompt, messages. */
function prefixesOf({ model, tools = [], system, messages }: ModelRequest, resultTokens?: ResultTokens): Prefix[] {
  const listed = tools.filter(tool => !('defer_loading' in tool))
  const parts = [...listed, ...blocksOf(system), ...messages.flatMap(({ content }) => blocksOf(content))] as Part[]
  let hash = crc32(model)
  let tokens = 0
  return parts.map(part => {
    const own = entry(measures, part, () => measure(part))
    const mark = part.cache_control
    hash = (Math.imul(hash, 31) + own.hash) >>> 0
    tokens += (part.tool_use_id && resultTokens?.(part.tool_use_id)) || own.tokens
    return { key: tokens * 2 ** 32 + hash, tokens, keptMs: mark ? CACHE_MS[mark.ttl ?? '5m'] : undefined }
  })
}

/** Counts a request's tokens as the API would, with a prompt cache that runs on `clock`. */
export class TokenCounter {
  /** When each cached prefix expires, and how long a read keeps it. */
  readonly #cache = new Map<number, { until: number; keptMs: number }>()

  constructor(
    private readonly clock: Clock,
    private readonly resultTokens?: ResultTokens,
  ) {}

  count(request: ModelRequest): Record<`${'' | 'cache_read_' | 'cache_creation_'}input_tokens`, number> {
    const now = this.clock.now()
    for (const [key, { until }] of this.#cache) if (until <= now) this.#cache.delete(key)
    const prefixes = prefixesOf(request, this.resultTokens)
    const cacheable = prefixes.slice(0, prefixes.findLastIndex(({ keptMs }) => keptMs !== undefined) + 1)
    const hit = cacheable.findLast(({ key }) => this.#cache.has(key))
    for (const prefix of cacheable) {
      const keptMs = prefix.keptMs ?? (prefix === hit ? this.#cache.get(prefix.key)?.keptMs : undefined)
      if (keptMs) this.#cache.set(prefix.key, { until: now + keptMs, keptMs })
    }
    const [read, cached, all] = [hit?.tokens ?? 0, cacheable.at(-1)?.tokens ?? 0, prefixes.at(-1)?.tokens ?? 0]
    return { input_tokens: all - cached, cache_read_input_tokens: read, cache_creation_input_tokens: cached - read }
  }
}

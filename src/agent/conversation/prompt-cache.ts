import { isDeepStrictEqual } from 'node:util'
import type { Message } from '@anthropic-ai/sdk/resources/messages'
import type { CacheTtl, PromptCacheMissCause, SessionPromptCache } from 'claude-code'
import { CACHE_MS } from '../../api/models.ts'
import type { Clock } from '../../kernel/loop/clock.ts'
import type { ModelRequest } from '../../worlds/model.ts'
import { sumUsage, tokensIn, type Usage } from '../spending/usage.ts'

/** A read that falls short of what was cached by less than this is no miss. */
const LEAST_MISS = { tokens: 2000, share: 0.05 }

const CHANGES = [
  ['model', 'model_changed'],
  ['system', 'system_prompt_changed'],
  ['tools', 'tools_changed'],
  ['output_config', 'effort_changed'],
] as const

interface Sent {
  readonly head: Omit<ModelRequest, 'messages'>
  readonly usage: Usage
  /** When the cache was last read or written. */
  at: number
}

const cachedOf = (usage: Usage): number => usage.cache_read_input_tokens + usage.cache_creation_input_tokens

/** What the replies of one conversation tell of its prompt cache. */
export class PromptCache {
  #latest: Sent | undefined
  #ttl: CacheTtl = '5m'
  #missCauses: PromptCacheMissCause[] | undefined
  #isRewritten = false

  constructor(private readonly clock: Clock) {}

  /** Of the latest reply, unless the conversation has been rewritten since. */
  get usage(): Usage | undefined {
    return this.#isRewritten ? undefined : this.#latest?.usage
  }

  /** Unset before the first reply. */
  read(): SessionPromptCache | undefined {
    if (!this.#latest) return undefined
    const { usage, at } = this.#latest
    const expiresAt = cachedOf(usage) > 0 ? at + CACHE_MS[this.#ttl] : undefined
    return {
      isWarm: expiresAt !== undefined && this.clock.now() < expiresAt,
      ...(expiresAt !== undefined && { expiresAt }),
      ttl: this.#ttl,
      ...(this.#missCauses && { lastMissCauses: this.#missCauses }),
      ...(!this.#isRewritten && { recacheTokens: tokensIn(usage) }),
    }
  }

  noteStep({ messages: _, ...head }: ModelRequest, message: Message, at: number): void {
    const sent = { head, usage: sumUsage(message.usage), at }
    if (this.#latest && !this.#isRewritten) this.#missCauses = this.#causesOf(this.#latest, sent) ?? this.#missCauses
    if (sent.usage.cache_creation_input_tokens > 0)
      this.#ttl = message.usage.cache_creation?.ephemeral_1h_input_tokens ? '1h' : '5m'
    this.#latest = sent
    this.#isRewritten = false
  }

  /** A fork keeps the cache warm, unless it has a model or a system prompt of its own. */
  noteFork({ model, system }: ModelRequest, message: Message, at: number): void {
    const latest = this.#latest
    const isShared = latest?.head.model === model && isDeepStrictEqual(latest.head.system, system)
    if (isShared && cachedOf(sumUsage(message.usage)) > 0) latest.at = Math.max(latest.at, at)
  }

  noteRewrite(): void {
    this.#isRewritten = true
  }

  /** Unset where `sent` read what `before` had left. */
  #causesOf(before: Sent, sent: Sent): PromptCacheMissCause[] | undefined {
    const expected = Math.min(cachedOf(before.usage), tokensIn(sent.usage))
    const missed = expected - sent.usage.cache_read_input_tokens
    if (missed < Math.max(LEAST_MISS.tokens, LEAST_MISS.share * expected)) return undefined
    const changes = CHANGES.filter(([field]) => !isDeepStrictEqual(before.head[field], sent.head[field]))
    if (changes.length > 0) return changes.map(([, cause]) => cause)
    return [sent.at - before.at >= CACHE_MS[this.#ttl] ? `ttl_expired_${this.#ttl}` : 'likely_server_side']
  }
}

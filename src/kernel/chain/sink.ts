import type { Tier } from '../../api/patterns.ts'
import { decode, encode } from '../../realm/codec.ts'

const UNDECODED = Symbol()

/** A value on its way along the chain. It is decoded, or encoded, only if someone needs the other form. */
export class Packet<T = unknown> {
  #text: string | undefined
  #value: T | typeof UNDECODED

  private constructor(text: string | undefined, value: T | typeof UNDECODED) {
    this.#text = text
    this.#value = value
  }

  static of<T>(value: T): Packet<T> {
    return new Packet(undefined, value)
  }

  static from<T>(text: string): Packet<T> {
    return new Packet<T>(text, UNDECODED)
  }

  get text(): string {
    this.#text ??= encode(this.#value, 'drop')
    return this.#text
  }

  get value(): T {
    if (this.#value === UNDECODED) this.#value = decode(this.#text as string) as T
    return this.#value
  }
}

/** One link of `next.trace`. */
export interface TrailEntry {
  readonly index: number
  readonly plugin: string
  readonly tier: Tier
  readonly event: string
  readonly outcome: 'returned' | 'skipped' | 'kept' | 'expired' | 'caught' | 'rejected'
  readonly ms: number
  readonly received: unknown
  readonly returned: unknown
}
export type Trail = readonly TrailEntry[]

/** Where an answer goes: any number of chunks, then one result or one failure. */
export interface Sink {
  /** The source holds its next chunk until `resume`. */
  chunk(chunk: Packet, resume: () => void): void
  answer(result: Packet, trail?: Trail): void
  fail(error: Error): void
}

/** Work in progress that whoever started it may lose interest in. */
export interface Cancellable {
  cancel(): void
}

/** For an answer that nobody waits for. */
export const NOWHERE: Sink = { chunk: (_, resume) => resume(), answer() {}, fail() {} }

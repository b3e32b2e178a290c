import { encode } from '../realm/codec.ts'
import type { Allowance } from './allowance.ts'
import type { Mod } from './mod.ts'
import type { Packet, Sink, Trail } from './sink.ts'

/** Carries the answer to a mod's request back into its realm. Until then the asking hook's clock stands still. */
export class Reply implements Sink {
  constructor(
    private readonly mod: Mod,
    private readonly id: number,
    private readonly allowance: Allowance | undefined,
    private readonly onTrail?: (trail: Trail) => void,
  ) {
    allowance?.pause()
  }

  /** The realm resumes the source itself, by pulling. */
  chunk(chunk: Packet): void {
    this.mod.post({ op: 'chunk', id: this.id, data: chunk.text })
  }

  answer(result: Packet, trail?: Trail): void {
    this.#end()
    if (trail) this.onTrail?.(trail)
    const shown = trail && this.mod.readsTrace ? encode(trail, 'drop') : undefined
    this.mod.post({ op: 'answer', id: this.id, data: result.text, trail: shown })
  }

  fail(error: Error): void {
    this.#end()
    this.mod.post({ op: 'reject', id: this.id, data: error.message })
  }

  #end(): void {
    this.allowance?.resume()
    this.mod.requests.delete(this.id)
  }
}

import { encode } from '../../realm/codec.ts'
import { type Parcel, sizeOf } from '../../realm/parcel.ts'
import { InnerFault } from '../chain/fault.ts'
import type { Packet } from '../chain/packet.ts'
import type { Pipe } from '../chain/pipe.ts'
import type { Sink } from '../chain/sink.ts'
import type { Trail } from '../chain/trail.ts'
import type { TimeBudget } from '../loop/time-budget.ts'
import type { Mod } from './mod.ts'
import { GuestError } from './realm-task.ts'

type Pausable = Pick<TimeBudget, 'pause' | 'resume'>

/** Carries the answer to a mod's request back into its realm. */
export class RealmReply implements Sink {
  #isOver = false
  #isFollowed = false
  #size = 0
  #held: Pausable | undefined

  /** A notice, whose answer nobody waits for, has an id below zero. */
  constructor(
    private readonly mod: Mod,
    private readonly id: number,
    /** An answer to `next` goes as text, by which it is known when the hook hands it back. */
    private readonly form: 'parcel' | 'text' = 'parcel',
  ) {}

  /** Stops a hook's clock until the answer. Most calls are answered before they get this far. */
  hold(clock: Pausable): this {
    if (this.#isOver) return this
    this.#held = clock
    clock.pause()
    return this
  }

  /** Lets the realm pull from the pipe that feeds this reply, for as long as it is open. */
  follow(pipe: Pipe, args: Parcel = ''): void {
    if (this.#isOver) return
    this.#isFollowed = true
    this.#size = sizeOf(args)
    this.mod.openSize += this.#size
    this.mod.requests.set(this.id, pipe)
  }

  /** The realm resumes the source itself, by pulling. */
  chunk(chunk: Packet): void {
    this.mod.post({ op: 'chunk', id: this.id, data: chunk.text })
  }

  answer(result: Packet, trail?: Trail): void {
    this.#end()
    if (this.id < 0) return
    const shown = trail && this.mod.readsTrace ? encode(trail, 'drop') : undefined
    this.mod.post({ op: 'answer', id: this.id, data: this.form === 'text' ? result.text : result.parcel, trail: shown })
  }

  fail(error: Error): void {
    this.#end()
    if (this.id < 0) return
    const name = error instanceof GuestError ? error.facts.name : undefined
    const thrown = error instanceof InnerFault ? error.fault.thrown : undefined
    this.mod.post({ op: 'reject', id: this.id, data: error.message, name, thrown })
  }

  #end(): void {
    this.#isOver = true
    this.#held?.resume()
    if (this.#isFollowed) this.mod.requests.delete(this.id)
    this.mod.openSize -= this.#size
    this.#size = 0
  }
}

import type { Packet } from './packet.ts'
import type { Trail } from './trail.ts'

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

import type { Position } from '../base/errors.ts'
import { IdTable } from '../base/id-table.ts'
import { entry } from '../base/maps.ts'
import type { TraceRecord } from '../kernel/trace.ts'

type Call = TraceRecord<'call'>
type Answer = TraceRecord<'answered'>

/** One place in a mod that calls one method. */
export type Caller = Pick<Call, 'mod' | 'method' | 'position'>

export interface CallerReader {
  readonly onCall?: (call: Call) => void
  readonly onAnswer?: (call: Call, answer: Answer) => void
}

interface Audience extends Caller {
  readonly ofCalls: NonNullable<CallerReader['onCall']>[]
  readonly ofAnswers: NonNullable<CallerReader['onAnswer']>[]
}

export const NOWHERE: Position = { file: '' }

/** Hands each call, and its answer, to those who read its caller. They are asked once, so the rest cost them nothing. */
export class CallReaders {
  readonly #choosers: ((caller: Caller) => CallerReader | undefined)[] = []
  readonly #audiences = new WeakMap<Position, Audience[]>()
  readonly #open = new IdTable<{ readonly call: Call; readonly audience: Audience }>()

  /** Add them all before the first call. */
  add(choose: (caller: Caller) => CallerReader | undefined): void {
    this.#choosers.push(choose)
  }

  /** Of the calls whose answers are read, those that have had none yet. */
  get open(): Call[] {
    return this.#open.values().map(({ call }) => call)
  }

  called(call: Call): void {
    const audience = this.#audienceOf(call)
    if (audience.ofAnswers.length > 0) this.#open.add(call.id, { call, audience })
    for (const reader of audience.ofCalls) reader(call)
  }

  answered(answer: Answer): void {
    const open = this.#open.take(answer.id)
    if (open) for (const reader of open.audience.ofAnswers) reader(open.call, answer)
  }

  #audienceOf(call: Call): Audience {
    const known = this.#audiences.get(call.position ?? NOWHERE) ?? []
    for (const audience of known) if (audience.method === call.method && audience.mod === call.mod) return audience
    return this.#gather(call)
  }

  #gather({ mod, method, position }: Call): Audience {
    const readers = this.#choosers.flatMap(choose => choose({ mod, method, position }) ?? [])
    const ofCalls = readers.flatMap(({ onCall }) => onCall ?? [])
    const ofAnswers = readers.flatMap(({ onAnswer }) => onAnswer ?? [])
    const audience = { mod, method, position, ofCalls, ofAnswers }
    entry(this.#audiences, position ?? NOWHERE, () => []).push(audience)
    return audience
  }
}

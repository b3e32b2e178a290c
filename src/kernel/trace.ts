import type { ModelUsage } from 'claude-code'
import type { Fields } from '../api/methods.ts'
import type { Position } from '../base/errors.ts'
import type { ErrorFacts, TimerKind } from '../realm/protocol.ts'
import type { Cause, SpendClass } from './cause.ts'
import type { Packet } from './chain/packet.ts'
import type { Clock } from './loop/clock.ts'
import { Secrets } from './secrets.ts'

export interface TimerFacts {
  /** Unique in the kernel. */
  readonly id: number
  readonly kind: TimerKind
  readonly ms: number
  readonly position: Position | undefined
  readonly dueAt: number
  readonly ticks: number
}

export interface Failure {
  readonly mod: string
  readonly where: 'load' | 'hook' | 'handler' | 'timer' | 'promise' | 'control' | 'client' | 'stopped' | 'limit'
  readonly kind: 'throw' | 'shape' | 'timeout'
  /** `refused`: the answer was well formed, and broke the `check` of whoever raised the event. */
  readonly code?: 'refused' | undefined
  readonly event?: string
  /** Its stack is in terms of the source. */
  readonly error: ErrorFacts
  readonly position: Position | undefined
  readonly cause?: Cause
  /** The hook's `.catch` handler answered in its place. */
  readonly isCaught?: boolean
}

interface Records {
  load: { mod: string; isReload: boolean }
  unload: { mod: string; reason: UnloadReason }
  /** An event that the engine raises. */
  dispatch: { id: number; event: string; e: Fields; cause: Cause }
  dispatched: { id: number; event: string; cause: Cause; value?: unknown; error?: string }
  /** A call on `$`. `position` is there for spending, and for every call where all sites are noted. */
  call: { id: number; mod: string; method: string; e: Fields; cause: Cause; position: Position | undefined }
  answered: { id: number; mod: string; method: string; e: Fields; cause: Cause; value?: unknown; error?: string }
  /** `ticked` follows `fired` when the callback, and the promise that it returned, are done. */
  timer: { mod: string; phase: 'armed' | 'fired' | 'ticked' | 'cancelled'; timer: TimerFacts; cause: Cause }
  failure: Failure
  console: { mod: string; level: string; text: string }
  spend: { mod: string; method: string; class: SpendClass; isAllowed: boolean; cause: Cause; position?: Position }
  /** A model request has ended, well or not. `mod` and `class` say who pays, unless the person does. `usd` needs a known price. */
  usage: {
    model: string
    agentId?: string
    purpose: Purpose
    mod?: string
    class?: SpendClass
    usage: ModelUsage
    usd?: number
  }
  /** A remark of the engine's own, for the person. `code` is for readers that act on one. */
  notice: { mod?: string; text: string; code?: 'stop-overruled' }
  clear: object
  /** A hook, or one of a program's `probes`, runs for the first time in this load. Only for a reader that names it. */
  ran: { mod: string } & ({ event: string; position: Position | undefined } | { probe: number })
  /** A mod's hooks on an event are done. Its values are packets, so that only those that a reader wants are decoded. */
  handled: {
    mod: string
    event: string
    e: Packet<Fields>
    cause: Cause
    since: number
    /** Where the hook that answered, or the first, was set. */
    site: string | undefined
    /** Unset where the mod failed or stepped aside. */
    result: Packet | undefined
    /** It called `next`. `beneath` is what that gave, if it has. */
    isPassedOn: boolean
    /** `e` as it was passed on. */
    passed: Packet<Fields> | undefined
    beneath: Packet | undefined
  }
  /** A mod made an element that its surface lacks, for the first time since it loaded. */
  undrawable: { mod: string; element: string; surface: string; position: Position | undefined }
}

export type Purpose = 'step' | 'compaction' | 'completion'
export type UnloadReason = 'reload' | 'disabled' | 'stopped' | 'refused' | 'ended'
export type RecordType = keyof Records
export type TraceRecord<T extends RecordType = RecordType> = {
  [Type in T]: Readonly<{ type: Type; time: number } & Records[Type]>
}[T]

const RECORD_TYPES: readonly RecordType[] = [
  ...(['load', 'unload', 'dispatch', 'dispatched', 'call', 'answered'] as const),
  ...(['timer', 'failure', 'console', 'spend', 'usage', 'notice', 'clear'] as const),
]

/** For the simulator's rules. Only a reader that names one of these hears it. */
const BY_NAME: readonly RecordType[] = ['handled', 'undrawable', 'ran']

/** The records of one type. */
class Channel<Item> {
  readers: readonly ((record: Item) => void)[] = []

  get isHeard(): boolean {
    return this.readers.length > 0
  }

  write(record: Item): void {
    for (const reader of this.readers) reader(record)
  }
}

/** The fields of a record that can hold a mod's data. */
const DATA_FIELDS = ['e', 'value', 'error', 'text']

/** All that happens, as one stream of records. It keeps none, and a record that nobody reads is never built. */
export class Trace {
  readonly secrets = new Secrets()
  /** For the records of every call, tick and event. Made whole at once, they cost less than with `emit`. */
  readonly channels = Object.fromEntries([...RECORD_TYPES, ...BY_NAME].map(type => [type, new Channel()])) as {
    readonly [Type in RecordType]: Channel<TraceRecord<Type>>
  }

  constructor(private readonly clock: Clock) {}

  /** Gives a way to stop listening. */
  listen<T extends RecordType>(reader: (record: TraceRecord<T>) => void, types?: readonly T[]): () => void {
    const channels = (types ?? RECORD_TYPES).map(
      type => this.channels[type] as Channel<unknown> as Channel<TraceRecord<T>>,
    )
    for (const channel of channels) channel.readers = [...channel.readers, reader]
    return () => {
      for (const channel of channels) channel.readers = channel.readers.filter(other => other !== reader)
    }
  }

  /** As `listen`, for a reader that prints records or passes them on. It gets copies that hold no secret. */
  listenRedacted<T extends RecordType>(reader: (record: TraceRecord<T>) => void, types?: readonly T[]): () => void {
    return this.listen(record => {
      const copy: Record<string, unknown> = { ...record }
      for (const field of DATA_FIELDS) if (field in copy) copy[field] = this.secrets.hide(copy[field])
      reader(copy as TraceRecord<T>)
    }, types)
  }

  hears(type: RecordType): boolean {
    return this.channels[type].isHeard
  }

  emit<T extends RecordType>(type: T, fields: Records[T]): void {
    const channel = this.channels[type] as Channel<unknown>
    if (channel.isHeard) channel.write(Object.assign(fields, { type, time: this.clock.now() }))
  }
}

import { IdTable } from '../../base/id-table.ts'
import { decode } from '../codec.ts'
import { type Parcel, unpack } from '../parcel.ts'
import type { Rejection, Stream } from '../protocol.ts'
import { HooksError } from './errors.ts'
import { newId, refuseFlood, send } from './outbox.ts'

/** Hears what becomes of a request besides its value. */
export interface Watcher {
  traced(trail: string): void
  rejected(error: unknown): void
}

interface Request {
  resolve(value: unknown): void
  reject(error: unknown): void
  chunk: ((chunk: unknown) => void) | undefined
  readonly watcher: Watcher | undefined
}

const requests = new IdTable<Request>()

/** Opens a request. The caller then sends the message that carries `id`. */
export function expectAnswer(id: number, watcher?: Watcher): Promise<unknown> {
  refuseFlood()
  return new Promise((resolve, reject) => {
    requests.add(id, { resolve, reject, chunk: undefined, watcher })
  })
}

export function clearRequests(): void {
  requests.clear()
}

export function answer(id: number, data: Parcel, trail: string | undefined): void {
  const request = requests.take(id)
  if (trail !== undefined) request?.watcher?.traced(trail)
  request?.resolve(unpack(data))
}

export function reject({ id, data, name, thrown }: Rejection): void {
  const request = requests.take(id)
  const fail = (): never => {
    const error = thrown ? thrown.value : Object.assign(new HooksError(data), name && { name })
    request?.watcher?.rejected(error)
    throw error
  }
  // Made inside a chain that the mod awaits, the error gets the place of that `await` in its stack.
  request?.resolve(Promise.resolve().then().then(fail))
}

export function chunk(id: number, data: string): void {
  requests.get(id)?.chunk?.(decode(data))
}

/** At the signal the request rejects, or resolves to what `instead` gives. */
export function cancelOn(signal: AbortSignal, id: number, answered: Promise<unknown>, instead?: () => unknown): void {
  const cancel = (): void => {
    send({ op: 'cancel', id })
    if (instead) requests.take(id)?.resolve(instead())
    else requests.take(id)?.reject(signal.reason)
  }
  if (signal.aborted) cancel()
  signal.addEventListener('abort', cancel)
  const forget = (): void => signal.removeEventListener('abort', cancel)
  answered.then(forget, forget)
}

interface StreamOptions {
  /** Whether leaving the loop ends the source at once. That of `next` is ended by the kernel when the hook settles. */
  readonly cancelsOnLeave: boolean
  /** The chunks to make of a result that came without any. */
  readonly chunksOf?: (result: unknown) => unknown[]
}

/** Reads an open request as chunks and then a result. The source runs only as fast as it is read. */
export function streamOf(id: number, answered: Promise<unknown>, { cancelsOnLeave, chunksOf }: StreamOptions): Stream {
  const unread: unknown[] = []
  let wake = (): void => {}
  let hasChunks = false
  let hasEnded = false
  let isEager = false
  const pull = (): void => send({ op: 'pull', id })

  const request = requests.get(id) as Request
  request.chunk = item => {
    hasChunks = true
    unread.push(item)
    if (isEager) pull()
    wake()
  }
  const end = (): void => {
    hasEnded = true
    wake()
  }
  answered.then(end, end)

  const arrival = (): Promise<void> =>
    new Promise(resolve => {
      wake = resolve
      pull()
    })

  async function* read(): AsyncGenerator<unknown, unknown> {
    try {
      while (unread.length > 0 || !hasEnded) {
        if (unread.length > 0) yield unread.shift()
        else await arrival()
      }
      if (!hasChunks && chunksOf) yield* chunksOf(await answered)
      return await answered
    } finally {
      if (cancelsOnLeave && !hasEnded) send({ op: 'cancel', id })
    }
  }

  // Someone who waits for the result may never read the chunks, so from then on they are kept here.
  const result = (): Promise<unknown> => {
    if (!isEager && !hasEnded) pull()
    isEager = true
    return answered
  }
  return Object.defineProperty(read(), 'result', { get: result }) as Stream
}

/** A stream that is opened when its first chunk is asked for. Until then nothing runs, and its result waits. */
export function atFirstRead(open: () => Stream): Stream {
  let stream: Stream | undefined
  let early: Promise<unknown> | undefined
  let onOpen: ((stream: Stream) => void) | undefined

  async function* read(): AsyncGenerator<unknown, unknown> {
    stream = open()
    onOpen?.(stream)
    return yield* stream
  }
  const result = (): Promise<unknown> => {
    if (stream) return stream.result
    early ??= new Promise(resolve => {
      onOpen = opened => resolve(opened.result)
    })
    // Whoever reads the chunks hears of a failure already.
    early.catch(() => {})
    return early
  }
  return Object.defineProperty(read(), 'result', { get: result }) as Stream
}

export function ask(name: string, data: string, isStreamed: boolean): [id: number, answered: Promise<unknown>] {
  const id = newId()
  const answered = expectAnswer(id)
  send({ op: 'ask', id, name, data, isStreamed, site: undefined })
  return [id, answered]
}

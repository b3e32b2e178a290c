import { isUtf8 } from 'node:buffer'
import { StringDecoder } from 'node:string_decoder'
import { isDeepStrictEqual } from 'node:util'
import type { ChildOpenArgs, ChildPiece, ChunkOf, EventOf, FsReadAs, ProcessSpawnResult } from 'claude-code'
import Queue from 'yocto-queue'
import type { Call } from '../kernel/chain/call.ts'
import { dispatchCall } from '../kernel/chain/call-path.ts'
import { NOWHERE } from '../kernel/chain/sink.ts'
import type { Kernel } from '../kernel/kernel.ts'
import { SyncPromise } from '../kernel/loop/sync-promise.ts'
import type { RunningProcess } from '../worlds/world.ts'
import { type Launch, relayTo } from './process-launch.ts'

type Spawn = EventOf['process.spawn']
type Piece = ChunkOf['process.spawn']

/** With more characters than this unread, the child blocks on its next write. */
const MAX_UNREAD = 2 ** 20

/** `base64` counts only while it reads as `text`, so that a hook which redacts the text cannot be got round. */
function bytesOf(text: string, base64: string | undefined): Buffer {
  const bytes = Buffer.from(base64 ?? '', 'base64')
  return base64 !== undefined && bytes.toString() === text ? bytes : Buffer.from(text)
}

/** A child of `$.process.open`. Its whole life is one `process.spawn`, and each send is another. */
export class HeldChild {
  /** With no pid where a hook answered in its place. */
  readonly started = new SyncPromise<{ pid?: number }>()
  /** Its exit or its failure has been read. */
  isSpent = false
  readonly #e: Spawn
  readonly #life: Call
  readonly #unread = new Queue<Piece>()
  /** The text of each piece that begins or ends inside a character, by its `base64`. */
  readonly #cutPieces = new Map<string, string>()
  #unreadSize = 0
  #running: RunningProcess | undefined
  #outcome: { exit: ProcessSpawnResult } | { error: unknown } | undefined
  #isInputOpen = true
  #resume: (() => void) | undefined
  #wake: (() => void) | undefined

  constructor(
    private readonly kernel: Kernel,
    private readonly launch: Launch,
    request: ChildOpenArgs & { child: string },
    opening: Call,
  ) {
    this.#e = request
    this.#life = opening.derive({ method: 'process.spawn', isStreamed: true })
    const sink = {
      ...NOWHERE,
      chunk: ({ value }: { value: unknown }, resume: () => void) => this.#add(value as Piece, resume),
    }
    dispatchCall(kernel, this.#life, request, sink, this.#start).listen(
      exit => this.#end({ exit: exit as ProcessSpawnResult }),
      error => this.#end({ error }),
    )
  }

  read(as: FsReadAs, call: Call): SyncPromise<ChildPiece> {
    const done = new SyncPromise<ChildPiece>()
    const answer = (): void => {
      const piece = this.#take(as)
      const outcome = this.#outcome
      this.#wake = piece || outcome ? undefined : answer
      if (piece) done.resolve(piece)
      else if (outcome) {
        this.isSpent = true
        if ('exit' in outcome) done.resolve(outcome)
        else done.reject(outcome.error)
      }
    }
    answer()
    call.onCancel(() => {
      if (this.#wake === answer) this.#wake = undefined
      done.reject(new Error('its caller stopped waiting'))
    })
    return done
  }

  send(text: string, base64: string | undefined, call: Call): SyncPromise<void> {
    const bytes = bytesOf(text, base64)
    const e = { ...this.#e, input: text, ...(!isUtf8(bytes) && { base64 }) }
    const write = async ({ input = '', base64, ...rest }: Spawn): Promise<ProcessSpawnResult> => {
      if (!isDeepStrictEqual({ ...rest }, { ...this.#e }))
        throw new Error('a hook may rewrite only the input of a send')
      if (!this.#isInputOpen || this.#outcome) throw new Error(`${this.#e.argv[0]} takes no more input`)
      await this.#running?.write(bytesOf(input, base64))
      return { code: 0, signal: null }
    }
    const sending = call.derive({ method: 'process.spawn' })
    call.onCancel(() => sending.cancel())
    return dispatchCall(this.kernel, sending, e, NOWHERE, write).map<void>(() => undefined)
  }

  endInput(): void {
    this.#isInputOpen = false
    this.#running?.endInput()
  }

  signal(name: NodeJS.Signals, to: 'child' | 'group'): void {
    if (!this.#running) throw new Error(`${this.#e.argv[0]} is not running`)
    this.#running.signal(name, to)
  }

  close(): void {
    this.#unread.clear()
    this.#end({ error: new Error(`${this.#e.argv[0]} aborted: it was closed`) })
    this.#life.cancel()
  }

  readonly #start = (e: Spawn, call: Call): SyncPromise<ProcessSpawnResult> => {
    const decoders = { stdout: new StringDecoder(), stderr: new StringDecoder() }
    const relay = relayTo(call, isPaused => this.#running?.setPaused(isPaused))
    const { exited } = this.launch({ ...e, keepsInputOpen: true }, call, {
      output: (stream, text) => relay({ stream, text }),
      bytes: (stream, given) => {
        const bytes = Buffer.from(given)
        const text = decoders[stream].write(bytes)
        if (bytes.equals(Buffer.from(text))) return relay({ stream, text })
        const base64 = bytes.toString('base64')
        if (text !== bytes.toString()) this.#cutPieces.set(base64, text)
        relay({ stream, text, base64 })
      },
      started: running => {
        this.#running = running
        if (running.pid !== undefined) this.started.resolve({ pid: running.pid })
      },
    })
    const forget = (): void => {
      this.#running = undefined
      this.#isInputOpen = false
    }
    exited.listen(forget, forget)
    return exited
  }

  #add(piece: Piece, resume: () => void): void {
    this.#unread.enqueue(piece)
    this.#unreadSize += piece.text.length
    this.started.resolve({})
    this.#wake?.()
    if (this.#unreadSize < MAX_UNREAD) resume()
    else this.#resume = resume
  }

  #take(as: FsReadAs): ChildPiece | undefined {
    for (let piece = this.#unread.dequeue(); piece; piece = this.#unread.dequeue()) {
      const { stream, text, base64 } = piece
      const isCut = base64 !== undefined && this.#cutPieces.get(base64) === text
      if (isCut && this.#unread.size === 0) this.#cutPieces.clear()
      this.#unreadSize -= text.length
      const resume = this.#resume
      this.#resume = undefined
      resume?.()
      if (as === 'bytes') return { stream, base64: isCut ? base64 : bytesOf(text, base64).toString('base64') }
      if (text !== '') return { stream, text }
    }
    return undefined
  }

  #end(outcome: { exit: ProcessSpawnResult } | { error: unknown }): void {
    this.#outcome ??= outcome
    if ('exit' in outcome) this.started.resolve({})
    else this.started.reject(outcome.error)
    this.#wake?.()
  }
}

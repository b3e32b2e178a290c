import { NOUNS, SIGNATURES, type Signature } from '../../api/guest-data.ts'
import type { Fields } from '../../api/methods.ts'
import { encode } from '../codec.ts'
import { type Parcel, pack } from '../parcel.ts'
import type { NounTable, Runtime, TimerKind } from '../protocol.ts'
import { type CallSite, takeCallSite } from './call-sites.ts'
import { HooksError, site } from './errors.ts'
import { compileWasm, wasmSourceOf } from './globals/wasm.ts'
import { newId, refuseFlood, send } from './outbox.ts'
import { ask, atFirstRead, cancelOn, expectAnswer, streamOf } from './requests.ts'
import { arm, clear } from './timers.ts'

type Method = (...args: unknown[]) => unknown

export interface DollarSetup {
  readonly runtime: Runtime
  readonly notesAllSites: boolean
  /** Methods that are answered inside the realm. */
  readonly local: Record<string, Method>
}

/** Turns a method's arguments into `e`, as its row says. */
function inputOf({ params = [], defaults }: Signature, args: unknown[]): { e: Fields; signal?: AbortSignal } {
  const e: Fields = {}
  let signal: AbortSignal | undefined
  params.forEach((param, index) => {
    const given = args[index]
    if (param === '...' || typeof param !== 'string') {
      if (typeof given !== 'object' || given === null) return
      const fields = given as Fields
      // `$.process.signal` takes the name of one under the same key.
      const isAbortSignal = typeof fields.signal !== 'string'
      if (isAbortSignal) signal ??= fields.signal as AbortSignal | undefined
      for (const key of param === '...' ? Object.keys(fields) : param)
        if (Object.hasOwn(fields, key) && !(key === 'signal' && isAbortSignal)) e[key] = fields[key]
    } else if (given !== undefined || (index < args.length && index === 0)) {
      e[param] = given
    }
  })
  for (const key in defaults) if (e[key] === undefined) e[key] = defaults[key]
  return { e, signal }
}

/** The mistakes that `e` no longer shows. */
function checkArguments(name: string, [first, options]: unknown[], signal: unknown): void {
  if (name === 'ui.view' && (typeof first !== 'object' || first === null))
    throw new Error('takes { agentId }, or {} for the main conversation')
  if (name === 'audio.play' && (options as Fields | undefined)?.shouldLoop && !signal)
    throw new Error('shouldLoop needs a signal, which is what ends the clip')
}

const textChunks = (result: unknown): unknown[] => {
  const text = (result as Fields | undefined)?.text
  return text ? [{ text }] : []
}

/** An aborted model call still resolves, with its reason. */
const abortedReply = (): Fields => ({
  isAnswered: false,
  reason: 'aborted',
  usage: { input_tokens: 0, output_tokens: 0, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 },
})

function locate(callSite: CallSite): string | undefined {
  callSite.site ??= site()
  return callSite.site
}

function timerMethod(name: TimerKind, { runtime }: DollarSetup): Method {
  return (ms, callback) => {
    const at = locate(takeCallSite())
    const refuse = (reason: string): Error => new HooksError(`${runtime.plugin.name}: $.${name}: ${reason}`)
    if (typeof ms !== 'number' || !Number.isFinite(ms) || ms < 0) {
      throw refuse(`the wait must be a number of milliseconds from 0 up, not ${String(ms)}`)
    }
    if (typeof callback !== 'function') throw refuse('the second argument must be a function')
    const id = arm(name, ms, callback as () => unknown, at)
    return Object.freeze({ cancel: () => clear(id) })
  }
}

function methodOf(name: string, row: Signature, setup: DollarSetup, isAdded = false): Method {
  const { kind, spends } = row
  const local = setup.local[name]
  if (local) {
    return argument => {
      takeCallSite()
      return local(argument)
    }
  }
  if (kind === 'timer') return timerMethod(name as TimerKind, setup)

  // A command can spend: /compact does. A binary's path is read from the file that makes the call.
  const notesSite = setup.notesAllSites || spends || name === 'command.run' || name === 'wasm.compile'
  const functions = name.startsWith('state.') || name.startsWith('store.') ? 'drop' : 'refuse'
  const takesNothing = !isAdded && row.params?.length === 0 && !row.defaults
  /** Comes first in each call, since reading the arguments can run the mod's code. */
  const siteNow = (): string | undefined => {
    const callSite = takeCallSite()
    return notesSite ? locate(callSite) : undefined
  }
  const post = (id: number, data: Parcel, at: string | undefined): void =>
    send({ op: 'call', id, name, data, isStreamed: kind === 'stream', site: at })

  /** Takes the arguments as they are now, and gives a way to make the call. */
  const prepare = (args: unknown[]): (() => [id: number, answered: Promise<unknown>]) => {
    const at = siteNow()
    const { e, signal } = isAdded ? { e: args[0] ?? {}, signal: (args[1] as Fields)?.signal } : inputOf(row, args)
    checkArguments(name, args, signal)
    const data = pack(e, functions)
    return () => {
      const id = newId()
      const answered = expectAnswer(id)
      const isAbortable = signal !== undefined && signal instanceof AbortSignal
      if (!isAbortable || !signal.aborted) post(id, data, at)
      if (isAbortable) cancelOn(signal, id, answered, answerAtAbort(name))
      return [id, answered]
    }
  }
  const call = (...args: unknown[]): Promise<unknown> => {
    try {
      if (!takesNothing) return prepare(args)()[1]
      const at = siteNow()
      const id = newId()
      const answered = expectAnswer(id)
      post(id, '{}', at)
      return answered
    } catch (error) {
      if (error instanceof RangeError) throw error
      return Promise.reject(new HooksError(`${setup.runtime.plugin.name}: $.${name}: ${(error as Error).message}`))
    }
  }

  if (name === 'wasm.compile') {
    return async source => {
      const at = siteNow()
      const id = newId()
      const data = encode(wasmSourceOf(source))
      const answered = expectAnswer(id)
      post(id, data, at)
      return compileWasm(await answered)
    }
  }
  if (name === 'session.waitUntil') {
    // The work cannot cross, so a request stands for it, and stays open as long as it does.
    return (work, options) => {
      const at = siteNow()
      post(0, encode({ ...(options as Fields) }), at)
      const [id, held] = ask('session.hold', '', false)
      const letGo = (): void => send({ op: 'cancel', id })
      Promise.resolve(work).then(letGo, letGo)
      held.catch(() => {})
    }
  }
  if (kind === 'notice') {
    return (...args) => {
      const at = siteNow()
      refuseFlood()
      post(0, pack(inputOf(row, args).e, 'drop'), at)
    }
  }
  if (kind === 'stream') {
    const options = { cancelsOnLeave: true, chunksOf: name === 'model.stream' ? textChunks : undefined }
    return (...args) => {
      const open = prepare(args)
      return atFirstRead(() => streamOf(...open(), options))
    }
  }
  if (kind === 'registration') {
    return async (...args) => {
      const registered = await call(...args)
      if (typeof registered !== 'object' || registered === null) return registered
      const dispose = async (): Promise<void> => void (await setup.runtime.ask(`${name}.dispose`, registered))
      return Object.defineProperty({ ...registered }, 'dispose', { value: dispose })
    }
  }
  return call
}

function buildNoun(noun: string, table: NounTable, setup: DollarSetup): object {
  const methods: Record<string, Method> = {}
  for (const [method, { isStream }] of Object.entries(table[noun]?.methods ?? {})) {
    methods[method] = methodOf(`${noun}.${method}`, isStream ? { kind: 'stream' } : {}, setup, true)
  }
  for (const name in SIGNATURES) {
    if (name.startsWith(`${noun}.`))
      methods[name.slice(noun.length + 1)] = methodOf(name, SIGNATURES[name] as Signature, setup)
  }
  return Object.freeze(methods)
}

/** `$` as `table` leaves it. A noun is built when it is first read, since a mod uses few. `onBuilt` gets each object. */
export function buildDollar(table: NounTable, setup: DollarSetup, onBuilt = (_: object): void => {}): Fields {
  const dollar: Fields = { plugin: setup.runtime.plugin }
  for (const noun of new Set([...NOUNS, ...Object.keys(table)])) {
    let built: object | undefined
    const get = (): object => {
      if (built) return built
      built = buildNoun(noun, table, setup)
      onBuilt(built)
      return built
    }
    Object.defineProperty(dollar, noun, { get, enumerable: true })
  }
  onBuilt(Object.freeze(dollar))
  return dollar
}

/** These resolve at an abort, where any other call rejects. */
function answerAtAbort(name: string): (() => Fields) | undefined {
  if (name === 'agent.call') return () => ({ deny: 'The call was cut short by its signal.' })
  return name.startsWith('model.') ? abortedReply : undefined
}

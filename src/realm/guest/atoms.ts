// The `claude-code` module: typed views of `$.state`.
import { deepFreeze } from '../codec.ts'
import { type CallSite, callingFrom, takeCallSite } from './call-sites.ts'

interface Address {
  readonly plugin: string
  readonly key: string
  readonly id?: string
}
interface Atom {
  readonly ref: Address
  readonly initial?: unknown
  readonly shape?: string
}
interface Derived {
  readonly sources: readonly Source[]
  readonly compute: (...values: unknown[]) => unknown
}
type Source = Atom | Address | Derived
interface Reading {
  readonly value: unknown
  readonly version: number | string
}
interface Dollar {
  readonly state: {
    get(ref: Address): Promise<Reading>
    set(ref: Address, value: unknown, options: object): Promise<{ isSet: boolean }>
  }
}

/** Concurrent updates each lose at most once to every other, so only a hook that refuses every write gets here. */
const UPDATE_ATTEMPTS = 1_000

const asAtom = (source: Atom | Address): Atom => ('ref' in source ? source : { ref: source })

export function atom(ref: Address, initial: unknown, options?: { shape?: string }): Atom {
  const shaped = options?.shape === undefined ? {} : { shape: options.shape }
  return deepFreeze({ ref: { ...ref }, initial, ...shaped })
}

export function memberOf(family: Atom | Address, e: { requestId?: string }): Atom | Address {
  const ref = { ...asAtom(family).ref, id: e.requestId }
  return deepFreeze('ref' in family ? { ...family, ref } : ref)
}

export function derive(sources: readonly Source[], compute: Derived['compute']): Derived {
  return Object.freeze({ sources: Object.freeze([...sources]), compute })
}

function valueIn({ initial, shape }: Atom, stored: unknown): unknown {
  if (shape === undefined) return stored === undefined ? initial : stored
  const shaped = stored as { shape?: string; value?: unknown } | undefined
  return shaped?.shape === shape ? shaped.value : initial
}

const computed = new WeakMap<Derived, Reading>()

async function readVersioned($: Dollar, source: Source, callSite: CallSite): Promise<Reading> {
  if ('compute' in source) {
    const readings = await Promise.all(source.sources.map(each => readVersioned($, each, callSite)))
    const version = readings.map(reading => reading.version).join()
    if (computed.get(source)?.version !== version) {
      computed.set(source, { version, value: source.compute(...readings.map(reading => reading.value)) })
    }
    return computed.get(source) as Reading
  }
  const atom = asAtom(source)
  callingFrom(callSite)
  const { value, version } = await $.state.get(atom.ref)
  return { value: valueIn(atom, value), version }
}

export async function read($: Dollar, source: Source): Promise<unknown> {
  if ('compute' in source) return (await readVersioned($, source, takeCallSite())).value
  const atom = asAtom(source)
  return valueIn(atom, (await $.state.get(atom.ref)).value)
}

export async function update(
  $: Dollar,
  target: Atom | Address,
  change: (value: unknown) => unknown,
  options?: object,
): Promise<unknown> {
  const callSite = takeCallSite()
  const { ref, shape } = asAtom(target)
  for (let attempt = 0; attempt < UPDATE_ATTEMPTS; attempt++) {
    const before = await readVersioned($, target, callSite)
    const value = change(before.value)
    const stored = shape === undefined ? value : { shape, value }
    callingFrom(callSite)
    if ((await $.state.set(ref, stored, { ...options, ifVersion: before.version })).isSet) return value
  }
  throw new Error(`update gave up on ${ref.plugin}.${ref.key}, which changed under it ${UPDATE_ATTEMPTS} times`)
}
